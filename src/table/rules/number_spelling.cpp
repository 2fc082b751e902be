#include "table/rules/number_spelling.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/digits.h"
#include "base/text.h"

namespace sheaf {
namespace {

// Debit and credit, as banks and ledgers write them.
constexpr std::string_view kMarkPairs[][2] = {
    {"dr", "cr"},      {"db", "cr"},      {"d", "c"},    {"s", "h"},          {"d", "h"},
    {"d", "a"},        {"d", "k"},        {"af", "bij"}, {"debit", "credit"}, {"soll", "haben"},
    {"dare", "avere"}, {"debe", "haber"}, {"借", "贷"},  {"借", "貸"}};
constexpr std::string_view kMinusSigns[] = {"-", "\u2212"};
constexpr std::string_view kGroupMarks[] = {" ", "\u00A0", "\u202F", "\u2009", "'", "\u2019"};
constexpr std::size_t kLongestNumber = 100;

// What stands around the digits.
struct Dress {
  std::string_view body;
  bool negative = false;
  bool plus = false;
  bool percent = false;
  std::uint8_t currency = 0;
  bool marked = false;             // With a word that gives its sign, such as DR.
  std::optional<Trait> unsettled;  // Trait::debit or credit, if negative_marks does not have that word.
};

// The digits under one decimal separator.
struct Digits {
  std::string whole;
  std::string_view decimals;
  std::optional<int> exponent;
  bool has_decimal_mark = false;
  bool grouped = false;
};

bool take_affix(std::string_view& text, std::string_view affix, bool front) {
  if (!(front ? text.starts_with(affix) : text.ends_with(affix))) return false;
  text = trim(front ? text.substr(affix.size()) : text.substr(0, text.size() - affix.size()));
  return true;
}

// What stands before the first digit or after the last, up to a space or a sign.
std::string_view outer_word(std::string_view text, bool front) {
  const auto ends_word = [](char c) {
    return is_digit(c) || c == ' ' || c == '(' || c == ')' || c == '-' || c == '+' || c == '%';
  };
  std::string_view word =
      front ? std::string_view(text.begin(), std::ranges::find_if(text, ends_word))
            : std::string_view(std::find_if(text.rbegin(), text.rend(), ends_word).base(), text.end());
  if (front && word.ends_with(kMinusSigns[1])) word.remove_suffix(kMinusSigns[1].size());
  return word.size() > 16 ? "" : trim(word);
}

// Takes a word that stands apart from the digits. One that touches them counts only beside decimals or groups, since
// EUR100 and 32D are more likely articles.
bool take_word(Dress& dress, std::string_view word, bool front) {
  std::string_view rest = dress.body;
  if (!take_affix(rest, word, front)) return false;
  const bool letters = std::ranges::all_of(word, [](char c) { return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z'; });
  if (letters && rest.size() + word.size() == dress.body.size() && !rest.contains('.') && !rest.contains(','))
    return false;
  dress.body = rest;
  return true;
}

bool take_currency(Dress& dress, std::string_view word, bool front) {
  if (dress.currency != 0 || word.size() > kLongestCurrency) return false;
  std::uint8_t currency = currency_id(word);
  if (currency == 0 && front && (word.ends_with('.') || word.ends_with(','))) {  // $.50
    word.remove_suffix(1);
    currency = currency_id(word);
  }
  if (currency == 0 || !take_word(dress, word, front)) return false;
  dress.currency = currency;
  return true;
}

bool take_mark(Dress& dress, std::string_view word, bool front, NegativeMarks marks) {
  if (dress.marked || word.empty()) return false;
  const std::string_view bare = word.ends_with('.') ? word.substr(0, word.size() - 1) : word;
  const int sign = sign_of_mark(bare, marks);
  const bool debit = bare.size() == 2 && equals_ascii_case(bare, "dr");
  const bool known = debit || (bare.size() == 2 && equals_ascii_case(bare, "cr"));
  // Before digits, and without the setting, "Dr" and "CR" are more often a title or a code.
  if ((sign == 0 && (!known || (front && !dress.body.substr(word.size()).contains('.')))) ||
      !take_word(dress, word, front)) {
    return false;
  }
  if (dress.negative || dress.plus) dress.body = "";  // "-5 DR" could mean either sign.
  dress.marked = true;
  dress.negative = sign < 0;
  if (sign == 0) dress.unsettled = debit ? Trait::debit : Trait::credit;
  return true;
}

bool take_sign(Dress& dress, bool front) {
  if (dress.negative || dress.plus || dress.marked) return false;
  if (dress.body.starts_with('(') && dress.body.ends_with(')')) {
    dress.body = trim(dress.body.substr(1, dress.body.size() - 2));
    return dress.negative = true;
  }
  for (const std::string_view minus : kMinusSigns) {
    if (take_affix(dress.body, minus, front)) return dress.negative = true;
  }
  return dress.plus = front && take_affix(dress.body, "+", true);
}

Dress undress(std::string_view text, NegativeMarks marks) {
  Dress dress{.body = text};
  const auto take_percent = [&] { return !dress.percent && (dress.percent = take_affix(dress.body, "%", false)); };
  const auto take_outer_word = [&](bool front) {
    const std::string_view word = outer_word(dress.body, front);
    return take_mark(dress, word, front, marks) || take_currency(dress, word, front);
  };
  for (bool taken = true; taken && !dress.body.empty();) {
    taken = (!is_digit(dress.body.front()) && (take_sign(dress, true) || take_outer_word(true))) ||
            (!is_digit(dress.body.back()) && (take_percent() || take_sign(dress, false) || take_outer_word(false)));
  }
  return dress;
}

std::string_view take_digit_run(std::string_view& text) {
  const std::string_view run = text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(run.size());
  return run;
}

// Groups of three, after a first of one to three; or the Indian 12,34,567.
bool take_groups(std::string_view& text, char decimal_separator, Digits& digits) {
  std::string_view mark = decimal_separator == '.' ? "," : ".";
  for (const std::string_view other : kGroupMarks) {
    if (text.starts_with(other)) mark = other;
  }
  if (!text.starts_with(mark)) return true;
  const std::size_t first = digits.whole.size();
  if (first == 0 || first > 3 || digits.whole[0] == '0') return false;
  std::size_t inner = 0;
  std::size_t last = 0;
  while (text.starts_with(mark)) {
    if (inner != 0 && last != inner) return false;
    inner = last;
    text.remove_prefix(mark.size());
    const std::string_view group = take_digit_run(text);
    if (group.empty()) return false;
    digits.whole += group;
    last = group.size();
  }
  digits.grouped = true;
  return last == 3 && (inner == 0 || inner == 3 || (inner == 2 && first < 3 && mark == ","));
}

std::optional<Digits> read_digits(std::string_view text, char decimal_separator) {
  Digits digits{.whole = std::string(take_digit_run(text))};
  if (!take_groups(text, decimal_separator, digits)) return std::nullopt;
  if (text.starts_with(decimal_separator)) {
    text.remove_prefix(1);
    digits.has_decimal_mark = true;
    digits.decimals = take_digit_run(text);
    if (digits.decimals.empty()) return std::nullopt;
  }
  if (digits.whole.empty() && !digits.has_decimal_mark) return std::nullopt;
  if (text.empty()) return digits;
  if (ascii_lower(text[0]) != 'e' || digits.grouped) return std::nullopt;
  text.remove_prefix(text.substr(1).starts_with('+') ? 2 : 1);
  const auto exponent = parse_integer(text);
  if (!exponent || *exponent < -400 || *exponent > 400) return std::nullopt;
  digits.exponent = static_cast<int>(*exponent);
  return digits;
}

std::string exact_text(const Dress& dress, const Digits& digits) {
  std::string text = dress.negative ? "-" : "";
  text += digits.whole.empty() ? "0" : digits.whole;
  if (digits.has_decimal_mark) text.append(".").append(digits.decimals);
  const int exponent = digits.exponent.value_or(0) - (dress.percent ? 2 : 0);
  if (exponent != 0) text.append("e").append(std::to_string(exponent));
  return text;
}

// Up to 17 digits are a double as programs print it. More, or a large amount's cents, must really be in the double.
bool float_holds(const Digits& digits, double number) {
  std::string written = digits.whole + std::string(digits.decimals);
  written.erase(0, written.find_first_not_of('0'));
  written.erase(written.find_last_not_of('0') + 1);
  if (written.size() <= 15 || (written.size() <= 17 && digits.whole.size() < 13)) return true;
  std::string held = fmt::format("{:.{}e}", std::abs(number), written.size() - 1);
  held.erase(1, 1);
  return held.starts_with(written);
}

// Excel's General format keeps six digits of a number that has twelve or more, and that is what goes into a CSV file.
bool is_shortened(const Dress& dress, const Digits& digits) {
  return dress.body.contains("E+") && digits.exponent >= 11 && digits.whole.size() == 1 && digits.decimals.size() <= 5;
}

Value digits_value(const Dress& dress, const Digits& digits) {
  const bool whole = !digits.has_decimal_mark && !digits.exponent && !dress.percent;
  const bool telephone = dress.plus && whole && dress.currency == 0;
  if (telephone || (digits.whole.size() > 1 && digits.whole[0] == '0')) return Value::of(Shape::code);
  const std::string text = exact_text(dress, digits);
  Value value;
  if (whole) {
    const auto integer = parse_integer(text);
    if (!integer) return Value::of(Shape::code);
    value = Value::of(Shape::integer, *integer);
    if (*integer > kLargestExactInteger || *integer < -kLargestExactInteger) value.add(Trait::beyond_float);
  } else {
    value.shape = Shape::real;
    const bool in_range = fast_float::from_chars(text.data(), text.data() + text.size(), value.real).ec == std::errc();
    const bool bare =
        digits.exponent && !digits.has_decimal_mark && !dress.body.contains('+') && !dress.body.contains('-');
    if (!in_range || !float_holds(digits, value.real)) return Value::of(bare ? Shape::code : Shape::overlong);
    if (bare) value.add(Trait::bare_exponent);
    if (is_shortened(dress, digits)) value.add(Trait::shortened);
  }
  return value;
}

// 192.168.100.200 would pass for a number with points between its groups.
bool is_network_address(std::string_view text) {
  if (std::ranges::count(text, '.') != 3) return false;
  return std::ranges::all_of(split(text, '.'), [](const std::string& group) {
    return !group.starts_with('0') && parse_integer(group).value_or(256) < 256;
  });
}

}  // namespace

bool read_plain_number(std::string_view text, char decimal_separator, Value& value) {
  const bool negative = text[0] == '-' && text.size() > 1;
  text.remove_prefix(negative ? 1 : 0);
  const auto [digits, whole, decimals] = plain_digits(text);
  if (whole == 0 || whole > 12) return false;
  const bool starts_with_zero = text[0] == '0';
  if (decimals == 0) {
    if (negative && digits == 0) return false;
    const auto integer = static_cast<std::int64_t>(digits);
    value = starts_with_zero && whole > 1 ? Value::of(Shape::code)
                                          : Value::of(Shape::integer, negative ? -integer : integer);
    return true;
  }

  const char mark = text[whole];
  if (decimal_separator != 0 ? mark != decimal_separator : mark != '.' && mark != ',') return false;
  if ((starts_with_zero && whole > 1) || digits >= 100'000'000'000'000'000) return false;
  if (decimal_separator == 0 && decimals == 3 && whole <= 3 && !starts_with_zero) {
    value = Value::of(mark == '.' ? Shape::point_or_group : Shape::comma_or_group);
    return true;
  }
  double size = 0;
  [[clang::always_inline]] size = fast_float::integer_times_pow10(digits, -decimals);
  value = Value::of_real(Shape::real, negative ? -size : size);
  if (decimal_separator == 0) value.add(mark == '.' ? Trait::proves_point : Trait::proves_comma);
  return true;
}

bool may_start_number(std::string_view text) {
  const char first = ascii_lower(text[0]);
  if (first < 'a' || first > 'z') return true;
  // A currency of two or three letters is followed by a space, a dollar sign or a full stop, or by digits with
  // decimals.
  const auto ends_currency = [&](std::size_t at) { return text[at] == ' ' || text[at] == '$' || text[at] == '\xC2'; };
  if (text.size() < 3) return false;
  if (ends_currency(1) || ends_currency(2) || text[2] == '.') return true;
  if (text.size() < 5) return false;
  const char before_cents = text[text.size() - 3];
  return ends_currency(3) || (is_digit(text[3]) && (before_cents == '.' || before_cents == ','));
}

int sign_of_mark(std::string_view word, NegativeMarks marks) {
  int sign = 0;
  for (const std::string& mark : marks) {
    if (equals_ascii_case(word, mark)) return -1;
    for (const auto& [debit, credit] : kMarkPairs) {
      if (equals_ascii_case(mark, debit) && equals_ascii_case(word, credit)) sign = 1;
      if (equals_ascii_case(mark, credit) && equals_ascii_case(word, debit)) sign = 1;
    }
  }
  return sign;
}

Value read_number(std::string_view text, char decimal_separator, NegativeMarks marks) {
  if (text.size() > kLongestNumber) return Value::of(std::ranges::all_of(text, is_digit) ? Shape::code : Shape::word);
  const Dress dress = undress(text, marks);
  if (dress.body.empty() || !is_digit(dress.body.back())) return {};
  const auto by_point = decimal_separator != ',' ? read_digits(dress.body, '.') : std::nullopt;
  const auto by_comma = decimal_separator != '.' ? read_digits(dress.body, ',') : std::nullopt;
  if ((!by_point && !by_comma) || (decimal_separator == 0 && is_network_address(text))) return {};

  Value value;
  if (by_point && by_comma && by_point->has_decimal_mark != by_comma->has_decimal_mark) {
    if (dress.plus) return Value::of(Shape::code);  // As it is under one of its readings.
    value = Value::of(by_point->has_decimal_mark ? Shape::point_or_group : Shape::comma_or_group);
  } else {
    value = digits_value(dress, by_point ? *by_point : *by_comma);
    if (family_of(value.shape) != Family::number) return value;
    if (decimal_separator == 0 && !(by_point && by_comma))
      value.add(by_point ? Trait::proves_point : Trait::proves_comma);
    if (value.shape == Shape::integer && std::to_string(value.integer) != text) value.add(Trait::dressed);
  }
  if (dress.percent) value.add(Trait::percent);
  if (dress.unsettled) value.add(*dress.unsettled);
  value.currency = dress.currency;
  return value;
}

std::optional<std::string> exact_number(std::string_view text, char decimal_separator, NegativeMarks marks) {
  if (text.size() > kLongestNumber) return std::nullopt;
  const Dress dress = undress(text, marks);
  std::optional<std::string> found;
  for (const char separator : {'.', ','}) {
    if (decimal_separator != 0 && separator != decimal_separator) continue;
    const auto digits = read_digits(dress.body, separator);
    if (!digits) continue;
    if (found && *found != exact_text(dress, *digits)) return std::nullopt;
    found = exact_text(dress, *digits);
  }
  return found;
}

}  // namespace sheaf
