#include "table/rules/column_plan.h"

#include <algorithm>

namespace sheaf {
namespace {

// What cells that can be read only one way say of a convention that is one of two.
struct Proof {
  bool first = false;
  bool second = false;

  bool conflicts() const { return first && second; }
  bool empty() const { return !first && !second; }
  template <class Convention>
  Convention choose(const Convention& if_first, const Convention& if_second) const {
    if (first == second) return Convention();
    return first ? if_first : if_second;
  }
};

struct Proofs {
  Proof separator;
  Proof order;
  bool hints_at_comma = false;  // A column that is text for a few odd cells has amounts with decimal commas.
};

Proofs own_proofs(const Evidence& evidence) {
  const auto seen = [&](Trait trait) { return evidence.of(trait).count > 0; };
  return {{seen(Trait::proves_point), seen(Trait::proves_comma)}, {seen(Trait::proves_dmy), seen(Trait::proves_mdy)}};
}

// Amounts among "-" or "NA" are a column of amounts, however few they are.
bool words_are_placeholders(const Evidence& evidence) {
  const Tally& words = evidence.of(Shape::word);
  return words && std::ranges::all_of(words.examples, &Example::placeholder);
}

// A "1,5" in a column of text says nothing of how the file writes its numbers.
Proofs file_proofs(const Layout& layout, const std::vector<Evidence>& columns, const std::vector<CodeKind>& codes,
                   const SheetRules& rules) {
  Proofs all;
  const auto unite = [](Proof& into, Proof more) { into = {into.first || more.first, into.second || more.second}; };
  for (std::size_t index = 0; index < codes.size(); ++index) {
    const LayoutColumn& column = layout.columns[index];
    const Evidence& evidence = columns[index];
    const Proofs own = own_proofs(evidence);
    if (holds_numbers(column, evidence, rules)) {
      if (codes[index] == CodeKind::none) unite(all.separator, own.separator);
    } else if (!column.declared && own.separator.second) {
      all.hints_at_comma |= column.hint.quantity || words_are_placeholders(evidence) ||
                            (2 * evidence.count(Family::number) > evidence.values() && evidence.signs.measured());
    }
    if (2 * evidence.count(Family::date) > evidence.values()) unite(all.order, own.order);
  }
  return all;
}

// $450.000 beside $990. A program that writes three decimals writes them for every number.
bool points_look_like_groups(const Evidence& evidence, bool file_has_points) {
  const SpellingSigns& signs = evidence.signs;
  if (!evidence.of(Shape::point_or_group) || signs.has(Sign::large_integer)) return false;
  const bool money = !evidence.currencies.empty();
  const bool beside_whole = signs.has(Sign::small_integer);
  if (file_has_points) return money && beside_whole && signs.has(Sign::round_group);
  return beside_whole ? money || signs.has(Sign::round_group) : money && signs.has(Sign::rounder_group);
}

void prove_conventions(const Evidence& evidence, const Proofs& file, const SheetRules& rules, ColumnPlan& plan) {
  const Proofs own = own_proofs(evidence);
  Conventions& found = plan.conventions;
  found = set_conventions(rules.settings);
  if (found.decimal_separator == 0 && !own.separator.empty()) {
    found.decimal_separator = own.separator.choose('.', ',');
  } else if (found.decimal_separator == 0) {
    const bool by_default =
        file.separator.empty() && !file.hints_at_comma && rules.delimiter == "," && !evidence.of(Shape::comma_or_group);
    found.decimal_separator = by_default ? '.' : file.separator.choose('.', ',');
    if (found.decimal_separator == '.' && points_look_like_groups(evidence, !by_default)) found.decimal_separator = 0;
    plan.assumes_point = by_default && found.decimal_separator != 0 && evidence.of(Shape::point_or_group);
  }
  if (found.date_order == DateOrder::unknown) {
    found.date_order = (own.order.empty() ? file.order : own.order).choose(DateOrder::dmy, DateOrder::mdy);
  }
  if (found.languages == kAllLanguages) found.languages = evidence.languages(kAllLanguages);
}

void plan_numbers(const Evidence& evidence, bool csv, ColumnPlan& plan) {
  const char separator = plan.conventions.decimal_separator;
  const std::int64_t percents = evidence.of(Trait::percent).count;
  const bool decimals = evidence.of(Shape::real) || evidence.of(Trait::percent) ||
                        evidence.of(separator == '.' ? Shape::point_or_group : Shape::comma_or_group);
  if (own_proofs(evidence).separator.conflicts()) {
    plan.trouble = Trouble::both_separators;
  } else if (evidence.has_several_currencies()) {
    plan.trouble = Trouble::several_currencies;
  } else if (evidence.has_unsettled_marks()) {
    plan.trouble = Trouble::unsettled_marks;
  } else if (percents > 0 && percents + evidence.plain_zeros < evidence.values()) {
    plan.trouble = Trouble::some_percent;
  } else if (evidence.of(Trait::shortened) && !evidence.signs.has(Sign::exponent)) {
    plan.trouble = Trouble::shortened;
  } else if (evidence.has_ambiguous_numbers() && separator == 0) {
    plan.trouble = Trouble::ambiguous_numbers;
  } else if (decimals && evidence.of(Trait::beyond_float)) {
    plan.trouble = Trouble::too_precise;
  } else {
    plan.type = {decimals ? TypeId::float64 : TypeId::int64};
    const bool may_be_codes = csv || evidence.of(Trait::padding_format).count == evidence.values();
    plan.digits = may_be_codes && !decimals && !evidence.of(Trait::dressed) && !evidence.has_ambiguous_numbers();
  }
}

bool has_uncertain_months(const Evidence& evidence, Languages languages) {
  return evidence.of(Trait::uncertain_month) && std::ranges::any_of(evidence.month_names, [&](std::uint16_t id) {
           return meanings_in(month_name(id), languages).size() > 1;
         });
}

void plan_dates(const Evidence& evidence, ColumnPlan& plan) {
  // One such year among many is a slip of the finger, and the history of Europe has dates in 1447 too.
  if (20 * evidence.of(Trait::buddhist_year).count >= evidence.values() ||
      evidence.of(Trait::distant_year).count == evidence.values()) {
    plan.trouble = Trouble::other_calendar;
  } else if (has_uncertain_months(evidence, plan.conventions.languages)) {
    plan.trouble = Trouble::uncertain_month;
  } else if (own_proofs(evidence).order.conflicts()) {
    plan.trouble = Trouble::both_orders;
  } else if (evidence.has_ambiguous_dates() && plan.conventions.date_order == DateOrder::unknown) {
    plan.trouble = Trouble::ambiguous_dates;
  } else {
    const bool timed = evidence.of(Shape::timestamp) || evidence.of(Shape::unordered_timestamp);
    plan.type = {timed ? TypeId::timestamp : TypeId::date};
  }
}

void plan_times(const Evidence& evidence, NameHint hint, ColumnPlan& plan) {
  const bool in_doubt = evidence.of(hint.minutes ? Trait::two_part_clock : Trait::past_a_day).count > 0;
  if (in_doubt && !hint.hours && evidence.typed_cells == 0) {
    plan.trouble = Trouble::minutes_or_hours;
  } else {
    plan.type = {evidence.of(Shape::duration) ? TypeId::duration : TypeId::time};
  }
}

// 00123 under the format 00000, perhaps beside the text 00456.
bool is_shown_with_zeros(const Evidence& evidence) {
  return evidence.of(Trait::padded) && evidence.of(Trait::padding_format).count == evidence.typed_cells;
}

void plan_text(const Evidence& evidence, bool csv, ColumnPlan& plan) {
  const std::int64_t values = evidence.values();
  const std::int64_t words = evidence.of(Shape::word).count;
  const std::int64_t codes = evidence.of(Shape::code).count + evidence.of(Trait::bare_exponent).count;
  const std::int64_t integers = evidence.of(Shape::integer).count;
  const std::int64_t typed = values - evidence.count(Family::text);
  if (csv && codes > 0 && words + codes + integers == values && (words == 0 || 4 * integers < 3 * values)) {
    plan.digits = true;
  } else if (evidence.of(Shape::overlong) && words + codes == 0) {
    plan.trouble = Trouble::too_precise;
  } else if (2 * evidence.of(Shape::short_year).count > words + codes) {
    plan.trouble = Trouble::short_years;
  } else if (typed > 0 && (!csv || words == 0 || 4 * typed >= values || words_are_placeholders(evidence))) {
    // In CSV, a few remarks or article numbers that happen to read as numbers make no mixture: all stay as written.
    plan.trouble = Trouble::mixture;
  }
}

void infer_type(const Evidence& evidence, NameHint hint, bool csv, ColumnPlan& plan) {
  const std::int64_t values = evidence.values();
  if (values == 0) return;
  plan.type = {TypeId::text};
  const auto all = [&](Family family) { return evidence.count(family) == values; };
  if (!csv && evidence.typed_cells == 0) {
    if (all(Family::number) || all(Family::date)) plan.trouble = Trouble::stored_as_text;
  } else if (plan.codes != CodeKind::none) {
    plan.trouble = Trouble::codes;
    plan.digits = true;
  } else if (is_shown_with_zeros(evidence)) {
    plan.digits = true;
  } else if (all(Family::number)) {
    plan_numbers(evidence, csv, plan);
  } else if (all(Family::date)) {
    plan_dates(evidence, plan);
  } else if (all(Family::utc_timestamp)) {
    plan.type = {TypeId::utc_timestamp};
  } else if (all(Family::time)) {
    plan_times(evidence, hint, plan);
  } else if (all(Family::boolean)) {
    plan.type = {TypeId::boolean};
  } else {
    plan_text(evidence, csv, plan);
  }
}

ColumnType declared_type(ColumnType declared, const Evidence& evidence) {
  const bool all_have_offsets = evidence.of(Shape::utc_timestamp) && evidence.count(Family::date) == 0;
  return declared.id == TypeId::timestamp && all_have_offsets ? ColumnType{TypeId::utc_timestamp} : declared;
}

bool plan_agrees(const ColumnPlan& trusted, const ColumnPlan& proved, const Evidence& evidence) {
  if (trusted.type != proved.type || trusted.digits != proved.digits || trusted.fits_float != proved.fits_float) {
    return false;
  }
  if (trusted.type.id == TypeId::text) return trusted.shows_marks == proved.shows_marks;
  if (evidence.of(Trait::uncertain_month) && trusted.conventions.languages != proved.conventions.languages)
    return false;
  // Codes and overlong numbers prove nothing, yet a declared type reads them under the separator.
  const bool by_separator = evidence.has_ambiguous_numbers() || evidence.count(Family::text) > 0;
  return (!by_separator || trusted.conventions.decimal_separator == proved.conventions.decimal_separator) &&
         (!evidence.has_ambiguous_dates() || trusted.conventions.date_order == proved.conventions.date_order);
}

}  // namespace

Conventions set_conventions(const SheetSettings& settings) {
  Conventions conventions{settings.decimal_separator, settings.date_order};
  if (settings.date_language.empty()) return conventions;
  const auto languages = date_languages();
  const auto found = std::ranges::find(languages, settings.date_language, &DateLanguage::code);
  conventions.languages = Languages{1} << (found - languages.begin());
  return conventions;
}

Plans plan_columns(const Layout& layout, const std::vector<Evidence>& evidence, const SheetRules& rules) {
  const std::vector<CodeKind> codes = find_code_columns(layout, evidence, rules);
  const Proofs file = file_proofs(layout, evidence, codes, rules);
  Plans plans(layout.columns.size());
  for (std::size_t index = 0; index < plans.size(); ++index) {
    const LayoutColumn& column = layout.columns[index];
    ColumnPlan& plan = plans[index];
    plan.codes = codes[index];
    plan.wants_date = column.wants_date();
    plan.date_pattern = column.date_pattern;
    prove_conventions(evidence[index], file, rules, plan);
    if (column.declared) {
      plan.type = declared_type(*column.declared, evidence[index]);
    } else {
      infer_type(evidence[index], column.hint, rules.untyped, plan);
    }
    plan.shows_marks = evidence[index].typed_cells > 0 &&
                       (evidence[index].has_several_currencies() || evidence[index].has_unsettled_marks());
    plan.fits_float = plan.type.id != TypeId::int64 || !evidence[index].of(Trait::beyond_float);
  }
  return plans;
}

Spelling proved_spelling(const Layout& layout, const Plans& plans, const std::vector<Evidence>& evidence,
                         const SheetRules& rules) {
  const Proofs file = file_proofs(layout, evidence, find_code_columns(layout, evidence, rules), rules);
  const auto chosen = [](Proof proof, const char* first, const char* second) {
    return proof.choose<std::string>(first, second);
  };
  Spelling spelling{chosen(file.separator, ".", ","), chosen(file.order, "dmy", "mdy"), rules.delimiter == ","};
  spelling.separator_fits_all = !file.separator.conflicts();
  spelling.order_fits_all = !file.order.conflicts();
  for (std::size_t index = 0; index < plans.size(); ++index) {
    const ColumnPlan& plan = plans[index];
    if (plan.assumes_point && plan.type.id != TypeId::text && spelling.assumed_column.empty())
      spelling.assumed_column = layout.columns[index].name;
    // Under a setting, codes with the other separator would become words, and doubtful numbers would be settled.
    const Proof own = own_proofs(evidence[index]).separator;
    const bool differs = spelling.decimal_separator == "." ? own.second : own.first;
    if (!spelling.decimal_separator.empty() && (differs || plan.trouble == Trouble::ambiguous_numbers))
      spelling.separator_fits_all = false;
  }
  return spelling;
}

bool plans_agree(const Plans& trusted, const Plans& proved, const std::vector<Evidence>& evidence) {
  for (std::size_t index = 0; index < trusted.size(); ++index) {
    if (!plan_agrees(trusted[index], proved[index], evidence[index])) return false;
  }
  return true;
}

Family usual_family(const Evidence& evidence) {
  Family most = Family::number;
  for (const Family family : {Family::date, Family::utc_timestamp, Family::time, Family::boolean}) {
    if (evidence.count(family) > evidence.count(most)) most = family;
  }
  return 4 * evidence.count(most) >= evidence.values() || words_are_placeholders(evidence) ? most : Family::text;
}

}  // namespace sheaf
