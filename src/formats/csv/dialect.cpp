#include "formats/csv/dialect.h"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "base/utf8.h"
#include "formats/csv/marks.h"

namespace sheaf {
namespace {

constexpr std::string_view kCandidates = ",;\t|";
constexpr std::array kCandidateNames{"commas", "semicolons", "tabs", "bars"};
constexpr std::size_t kSampleRecords = 1000;

constexpr std::size_t kComma = 0;

// How often each candidate stands outside quotes in one record.
struct CandidateCounts : std::array<int, kCandidates.size()> {
  int commas_between_digits = 0;

  // As in `nut;1,5`.
  bool has_only_decimal_commas() const {
    return commas_between_digits > 0 && commas_between_digits == (*this)[kComma] &&
           std::ranges::count(*this, 0) + 1 < std::ssize(*this);
  }
};

std::size_t past_closing_quote(std::string_view text, std::size_t at, std::string_view quote) {
  do {
    at = text.find(quote, at + quote.size());
    if (at == std::string_view::npos) return text.size();
    at += quote.size();
  } while (text.substr(at).starts_with(quote));
  return at;
}

// For each record that has any text.
std::vector<CandidateCounts> count_candidates(std::string_view sample, std::string_view quote) {
  std::vector<CandidateCounts> records;
  bool record_start = true;
  bool field_start = true;
  for (std::size_t at = 0; at < sample.size() && records.size() <= kSampleRecords;) {
    const char c = sample[at];
    if (is_line_end(c) || c == ' ') {
      if (c != ' ') record_start = field_start = true;
      ++at;
      continue;
    }
    if (record_start) records.emplace_back();
    const bool quoted = field_start && sample.substr(at).starts_with(quote);
    const std::size_t candidate = quoted ? std::string_view::npos : kCandidates.find(c);
    record_start = false;
    field_start = candidate != std::string_view::npos;
    if (field_start) ++records.back()[candidate];
    if (candidate == kComma && at > 0 && at + 1 < sample.size() && is_digit(sample[at - 1]) &&
        is_digit(sample[at + 1])) {
      ++records.back().commas_between_digits;
    }
    at = quoted ? past_closing_quote(sample, at, quote) : at + 1;
  }
  if (records.size() > kSampleRecords) records.pop_back();
  return records;
}

// A delimiter is in the header and in every row below it, the same number of times. A decimal comma misses the header,
// and punctuation in a title misses the rows.
struct Fit {
  int longest_run = 0;  // Of records that hold it.
  int agreeing = 0;     // Records that hold it the commonest number of times.

  auto operator<=>(const Fit&) const = default;
};

Fit fit_of(const std::vector<CandidateCounts>& records, std::size_t candidate) {
  Fit fit;
  std::map<int, int> records_by_count;
  int run = 0;
  int holding = 0;
  int since_first = 0;
  for (const CandidateCounts& record : records) {
    const int count = record[candidate];
    run = count > 0 ? run + 1 : 0;
    if (count > 0) {
      ++holding;
      fit = {std::max(fit.longest_run, run), std::max(fit.agreeing, ++records_by_count[count])};
    }
    if (holding > 0) ++since_first;
  }
  // Below a first line that lacks it, it must divide a table, and not just turn up in a single column's values.
  const bool in_first = !records.empty() && records.front()[candidate] > 0;
  const bool divides_table = 2 * holding > since_first && (holding > 1 || records.size() == 2);
  return in_first || divides_table ? fit : Fit{};
}

}  // namespace

std::size_t escaped_size(std::string_view after, const CsvDialect& dialect) {
  if (after.starts_with("\r\n")) return 2;
  if (after.starts_with(dialect.quote)) return dialect.quote.size();
  if (after.starts_with(dialect.delimiter)) return dialect.delimiter.size();
  return !after.empty() && (after[0] == dialect.escape || is_line_end(after[0])) ? 1 : 0;
}

bool is_one_character(std::string_view text) {
  return !text.empty() && is_utf8(text) && std::ranges::all_of(text.substr(1), continues_character) &&
         !is_line_end(text[0]) && text[0] != '\0';
}

std::optional<std::string> declared_delimiter(std::string_view line) {
  if (line.size() > 2 && line.starts_with('"') && line.ends_with('"')) line = line.substr(1, line.size() - 2);
  if (!equals_ascii_case(line.substr(0, 4), "sep=")) return std::nullopt;
  line.remove_prefix(4);
  // Saved again by a program that took it for a row, the line has a delimiter for each column.
  while (line.size() > 1 && (line.back() == line.front() || line.back() == ' ')) line.remove_suffix(1);
  return is_one_character(line) ? std::optional(std::string(line)) : std::nullopt;
}

std::string detect_delimiter(std::string_view sample, std::string_view quote) {
  // The punctuation of comments says nothing. The last of them is kept, since a header may start with # too.
  while (sample.starts_with('#')) {
    const std::size_t next = sample.find_first_not_of("\r\n", sample.find_first_of("\r\n"));
    if (next == std::string_view::npos || sample[next] != '#' || !sample.substr(next).contains('\n')) break;
    sample.remove_prefix(next);
  }
  const std::vector<CandidateCounts> records = count_candidates(sample, quote);
  std::array<Fit, kCandidates.size()> fits;
  for (std::size_t candidate = 0; candidate < fits.size(); ++candidate) fits[candidate] = fit_of(records, candidate);
  const auto best = std::ranges::max_element(fits);
  // Commas in a title or footer can add to a column of decimal commas, and so outdo the true delimiter.
  const bool doubtful_comma =
      best == fits.begin() + kComma &&
      2 * std::ranges::count_if(records, &CandidateCounts::has_only_decimal_commas) >= best->longest_run;
  std::vector<std::string> names;
  for (std::size_t candidate = 0; candidate < fits.size(); ++candidate) {
    if (fits[candidate] != Fit{} && (fits[candidate] == *best || doubtful_comma))
      names.emplace_back(kCandidateNames[candidate]);
  }
  if (names.size() > 1) {
    fail_file("ambiguous_delimiter", list_some(names, names.size()) + " each divide the lines into columns.",
              "Set delimiter to the one that separates the columns, for example delimiter: \";\".");
  }
  return std::string(kCandidates.substr(best - fits.begin(), 1));
}

}  // namespace sheaf
