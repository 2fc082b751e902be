#include "table/sheet/column_findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cells/a1.h"
#include "cells/currency.h"
#include "table/doubts.h"

namespace sheaf {
namespace {

const char* family_name(Family family) {
  switch (family) {
    case Family::number: return "numbers";
    case Family::date: return "dates";
    case Family::utc_timestamp: return "date-times with an offset";
    case Family::time: return "times";
    case Family::boolean: return "TRUE and FALSE";
    default: return "text";
  }
}

Tally both_tallies(Tally first, const Tally& second) {
  first.add(second);
  return first;
}

class ColumnReport {
 public:
  ColumnReport(const LayoutColumn& column, const ColumnPlan& plan, const Evidence& evidence, Findings& findings)
      : column_(column), plan_(plan), evidence_(evidence), findings_(findings), name_(in_quotes(column.name)) {}

  void write() {
    if (evidence_.of(Trait::misfit)) report_misfits();
    if (plan_.trouble != Trouble::none) report_trouble();
    if (column_.declared && plan_.type.id != TypeId::text) {
      if (evidence_.has_several_currencies()) report_currencies("");
      if (evidence_.has_unsettled_marks())
        report_marks(Severity::error, "cell_type", "cannot be " + type_name(plan_.type));
    }
    report_nulls();
    report_formats();
  }

 private:
  void add(Severity severity, const char* code, const Tally& cells, const std::string& message, std::string remedy) {
    findings_.push_back({severity, code, fmt::format("column {} {}.", name_, message), std::move(remedy),
                         Place{.cell = cells.first_cell(column_), .column = column_.name}, cells.count});
  }
  // Adds a fix to the last finding.
  void offer(std::string label, const char* setting, const Json& value) {
    findings_.back().fixes.push_back({std::move(label), {{setting, value}}});
  }
  void offer_type(const std::string& label, const char* type) { offer(label, "column_types", {{column_.name, type}}); }
  void offer_text() { offer_type(fmt::format("Keep {} as text", name_), "text"); }
  void offer_separators() {
    offer("Decimals follow a point (1,234.5)", "decimal_separator", ".");
    offer("Decimals follow a comma (1.234,5)", "decimal_separator", ",");
  }
  void offer_orders() {
    offer("Read the day first (31/12)", "date_order", "dmy");
    offer("Read the month first (12/31)", "date_order", "mdy");
  }
  void offer_languages() {
    const Languages possible = evidence_.languages(kAllLanguages);
    for (std::size_t index = 0; index < date_languages().size(); ++index) {
      const DateLanguage& language = date_languages()[index];
      if ((possible >> index & 1) != 0)
        offer(fmt::format("The dates are in {}", language.name), "date_language", language.code);
    }
  }

  std::string show(const Tally& cells) const { return cells.describe(column_); }
  std::string show_first(const Tally& cells) const {
    return cells.first_cell(column_) + " " + cells.examples[0].quoted;
  }
  Tally ambiguous_numbers() const {
    return both_tallies(evidence_.of(Shape::point_or_group), evidence_.of(Shape::comma_or_group));
  }
  Tally ambiguous_dates() const {
    return both_tallies(evidence_.of(Shape::unordered_date), evidence_.of(Shape::unordered_timestamp));
  }

  void report_misfits() {
    const Tally& cells = evidence_.of(Trait::misfit);
    std::string remedy = "Correct the cells, list texts that mean no value in null_values, or change column_types.";
    const bool needs_separator = evidence_.has_ambiguous_numbers() && plan_.conventions.decimal_separator == 0;
    const bool needs_order = evidence_.has_ambiguous_dates() && plan_.conventions.date_order == DateOrder::unknown;
    const Tally& months = evidence_.of(Trait::uncertain_month);
    const bool may_round =
        plan_.type.id == TypeId::decimal && !needs_separator && evidence_.count(Family::number) == evidence_.values();
    if (needs_separator) {
      remedy = fmt::format("Set decimal_separator, since {} can be read two ways. {}", show_first(ambiguous_numbers()),
                           remedy);
    } else if (needs_order) {
      remedy = fmt::format("Set date_order, since {} can be read two ways. {}", show_first(ambiguous_dates()), remedy);
    } else if (months) {
      remedy =
          fmt::format("Set date_language, since languages differ on the month in {}. {}", show_first(months), remedy);
    } else if (column_.wants_date()) {
      remedy += column_.date_pattern.empty() ? " For dates in another form, give their pattern in date_formats."
                                             : fmt::format(" Its pattern in date_formats is {}.", column_.date_pattern);
    } else if (may_round) {
      remedy += " If they only have too many decimals, round: true rounds them.";
    }
    add(Severity::error, "cell_type", cells,
        fmt::format("is set to {}, which {} cannot be without a change", type_name(plan_.type), show(cells)), remedy);
    if (needs_separator) offer_separators();
    if (needs_order) offer_orders();
    if (months) offer_languages();
    if (may_round) offer("Round them", "round", true);
  }

  void warn_as_text(const char* code, const Tally& cells, const std::string& cause, std::string remedy) {
    add(Severity::warning, code, cells, "stays text, because " + cause, std::move(remedy));
  }

  void report_conflict(const char* code, Trait first, Trait second, const char* what) {
    const bool first_is_rarer = evidence_.of(first).count < evidence_.of(second).count;
    warn_as_text(code, evidence_.of(first_is_rarer ? first : second),
                 fmt::format("its cells differ in their {}: {} against {}", what, show_first(evidence_.of(first)),
                             show_first(evidence_.of(second))),
                 "Write them all the same way.");
  }

  void report_currencies(const char* outcome) {
    std::vector<std::string> cells;
    const Tally* rarest = nullptr;
    for (const auto& [currency, tally] : evidence_.currencies) {
      cells.push_back(show_first(tally));
      if (rarest == nullptr || tally.count <= rarest->count) rarest = &tally;
    }
    add(Severity::warning, "mixed_currencies", *rarest,
        fmt::format("{}has amounts in several currencies: {}", outcome, list_some(cells)),
        "Put the currency in a column of its own.");
  }

  void report_trouble() {
    switch (plan_.trouble) {
      case Trouble::ambiguous_numbers:
        warn_as_text("ambiguous_number", ambiguous_numbers(),
                     fmt::format("nothing shows whether {} has decimals or thousands", show_first(ambiguous_numbers())),
                     R"(Set decimal_separator to "." or ",".)");
        return offer_separators();
      case Trouble::ambiguous_dates:
        warn_as_text(
            "ambiguous_date", ambiguous_dates(),
            fmt::format("nothing shows whether the day or the month comes first in {}", show_first(ambiguous_dates())),
            "Set date_order to dmy or mdy.");
        return offer_orders();
      case Trouble::both_separators:
        return report_conflict("mixed_separators", Trait::proves_point, Trait::proves_comma, "decimal separator");
      case Trouble::both_orders:
        return report_conflict("mixed_date_orders", Trait::proves_dmy, Trait::proves_mdy, "order of day and month");
      case Trouble::several_currencies: return report_currencies("stays text, because it ");
      case Trouble::too_precise: {
        const Tally cells = both_tallies(evidence_.of(Shape::overlong), evidence_.of(Trait::beyond_float));
        return warn_as_text("too_many_digits", cells, fmt::format("{} would lose digits", show(cells)),
                            "For numbers, give the column a type such as decimal(38,10) in column_types.");
      }
      case Trouble::short_years:
        warn_as_text(
            "two_digit_year", evidence_.of(Shape::short_year),
            fmt::format("a year of two digits could be of any century: {}", show(evidence_.of(Shape::short_year))),
            "Set the column to date in column_types, which reads 00 to 68 as 2000 to 2068 and 69 to 99 as 1969 to "
            "1999. Or save the file with years of four digits.");
        return offer_type("Read them as dates from 1969 to 2068", "date");
      case Trouble::stored_as_text: return report_stored_as_text();
      case Trouble::codes: return report_codes();
      case Trouble::some_percent:
        warn_as_text(
            "mixed_percent", evidence_.of(Trait::percent),
            fmt::format("only some of its numbers have a percent sign: {}", show(evidence_.of(Trait::percent))),
            "Write them all the same way. If 50% means 0.5 and 50 means 50, set the column to float64 in "
            "column_types.");
        return offer_type("Read 50% as 0.5, and 50 as 50", "float64");
      case Trouble::unsettled_marks: return report_marks(Severity::warning, "debit_credit", "stays text");
      case Trouble::shortened: return report_shortened();
      case Trouble::minutes_or_hours: return report_clocks();
      case Trouble::other_calendar: {
        const Tally cells = both_tallies(evidence_.of(Trait::buddhist_year), evidence_.of(Trait::distant_year));
        warn_as_text("other_calendar", cells, fmt::format("its years seem to be of another calendar: {}", show(cells)),
                     "Export the dates in the Gregorian calendar, or convert them in a flow. If these are Gregorian "
                     "years, set the column to date in column_types.");
        return offer_text();
      }
      case Trouble::uncertain_month:
        warn_as_text(
            "ambiguous_month", evidence_.of(Trait::uncertain_month),
            fmt::format("languages differ on the month in {}", show_first(evidence_.of(Trait::uncertain_month))),
            "Set date_language.");
        return offer_languages();
      default: return report_mixture();
    }
  }

  void report_codes() {
    const Tally& exponents = evidence_.of(Trait::bare_exponent);
    const Tally& reals = evidence_.of(Shape::real);
    const Tally cells = exponents ? exponents : (reals ? reals : evidence_.values_outside(Family::none));
    const char* kind = "codes";
    if (plan_.codes == CodeKind::period) kind = "months with their years";
    if (plan_.codes == CodeKind::list) kind = "lists or codes";
    add(Severity::notice, "read_as_codes", cells,
        fmt::format("is read as text, because its values seem to be {}, and not quantities: {}", kind, show(cells)),
        "If they are numbers, set the column to float64 in column_types.");
    offer_type(fmt::format("Read {} as numbers", name_), "float64");
  }

  void report_marks(Severity severity, const char* code, const std::string& outcome) {
    std::vector<std::string> shown;
    for (const Trait mark : {Trait::debit, Trait::credit}) {
      if (evidence_.of(mark)) shown.push_back(show_first(evidence_.of(mark)));
    }
    add(severity, code, both_tallies(evidence_.of(Trait::debit), evidence_.of(Trait::credit)),
        fmt::format("{}, because nothing says whether Dr or Cr makes an amount negative: {}", outcome,
                    list_some(shown)),
        "Set negative_marks to DR or to CR.");
    offer("Dr is negative", "negative_marks", Json::array({"DR"}));
    offer("Cr is negative", "negative_marks", Json::array({"CR"}));
  }

  void add_shortened(Severity severity, const char* outcome) {
    const Tally& cells = evidence_.of(Trait::shortened);
    add(severity, "shortened_number", cells,
        fmt::format("{}has long numbers or codes that Excel seems to have cut to six digits: {}", outcome, show(cells)),
        "Read the workbook itself, or format the column as text before saving it as CSV. If the numbers are "
        "meant so, set the column to float64 in column_types.");
  }

  void report_shortened() {
    add_shortened(Severity::warning, "stays text, because it ");
    offer_type("Read them as numbers", "float64");
  }

  void report_clocks() {
    const Tally& long_ones = evidence_.of(Trait::past_a_day);
    const Tally& cells = long_ones ? long_ones : evidence_.of(Trait::two_part_clock);
    warn_as_text("ambiguous_time", cells,
                 fmt::format("{} could be minutes and seconds, or hours and minutes", show_first(cells)),
                 "For minutes, give the column the pattern mm:ss in date_formats. For hours, set it to float64 in "
                 "column_types, which counts in days.");
    offer("Read them as minutes and seconds", "date_formats", {{column_.name, "mm:ss"}});
    offer_type("Read them as hours and minutes, counted in days", "float64");
  }

  void report_stored_as_text() {
    const Family spelt = usual_family(evidence_);
    const Tally cells = evidence_.values_outside(Family::none);
    add(Severity::notice, "stored_as_text", cells,
        fmt::format("stays text, because all its {} are stored as text: {}", family_name(spelt), show(cells)),
        fmt::format("To convert them, set the column to {} in column_types.",
                    spelt == Family::date ? "date or timestamp" : "int64 or float64"));
    if (spelt == Family::number) return offer_type(fmt::format("Read {} as numbers", name_), "float64");
    const bool timed = evidence_.of(Shape::timestamp) || evidence_.of(Shape::unordered_timestamp);
    offer_type(fmt::format("Read {} as dates", name_), timed ? "timestamp" : "date");
  }

  void report_mixture() {
    const Family usual = usual_family(evidence_);
    const Tally odd = evidence_.values_outside(usual);
    add(Severity::warning, "mixed_types", odd,
        fmt::format("is read as text, because it mixes {} with other values: {}", family_name(usual), show(odd)),
        "Correct those cells, list texts that mean no value in null_values, or set the column to text in "
        "column_types.");
    offer_text();
  }

  void report_nulls() {
    for (const auto& [kind, cells] : evidence_.errors) {
      add(Severity::notice, "error_cells", cells,
          fmt::format("has {} with {}, read as null", count_of(cells.count, "cell"), kind),
          "Correct the formulas there.");
    }
    if (const Tally& cells = evidence_.of(Shape::null_value)) {
      add(Severity::notice, "null_values", cells,
          fmt::format("has {} listed in null_values, read as null", count_of(cells.count, "cell")),
          "Nothing needs doing.");
    }
  }

  void report_formats() {
    if (const Tally& cells = evidence_.of(Trait::bad_date)) {
      add(Severity::warning, "bad_date", cells,
          fmt::format("has numbers that are formatted as dates but are none, and stay numbers: {}", show(cells)),
          "Correct the dates, or give the cells a number format.");
    }
    if (evidence_.of(Trait::shortened) && plan_.trouble != Trouble::shortened && plan_.type.id != TypeId::float64) {
      // As text they stay as they are written, and as whole numbers they would end in zeros that they never had.
      add_shortened(plan_.type.id == TypeId::text ? Severity::warning : Severity::error, "");
    }
    if (const Tally& cells = evidence_.of(Trait::padded);
        cells && plan_.type.id != TypeId::text && !column_.wants_date()) {
      add(Severity::notice, "padded_number", cells,
          fmt::format("has numbers that are shown with leading zeros, and are read without: {}", show(cells)),
          "To keep the zeros, set the column to text in column_types.");
      offer_text();
    }
  }

  const LayoutColumn& column_;
  const ColumnPlan& plan_;
  const Evidence& evidence_;
  Findings& findings_;
  std::string name_;
};

void report_unnamed(const Layout& layout, const Observations& seen, Findings& findings) {
  if (seen.unnamed.empty()) return;
  std::vector<std::string> letters;
  std::int64_t count = 0;
  for (const auto& [position, cells] : seen.unnamed) {
    letters.push_back(column_letters(position));
    count += cells.count;
  }
  const auto& [position, cells] = *seen.unnamed.begin();
  Finding finding =
      make_error("missing_name",
                 letters.size() == 1 ? fmt::format("column {} has no name in the header, but holds {}.", letters[0],
                                                   cells.describe({.position = position}))
                                     : fmt::format("columns {} have no name in the header, but hold values such as {}.",
                                                   list_some(letters), cells.describe({.position = position})),
                 "Give each column a name or clear it, or leave it out with columns or range.",
                 {.cell = cells.first_cell({.position = position})}, count);
  std::vector<std::string> named;
  named.reserve(layout.columns.size());
  for (const LayoutColumn& column : layout.columns) named.push_back(column.name);
  if (letters.size() == 1 && !named.empty() && position + 1 == layout.columns[0].position) {
    finding.remedy += " With header: auto, a first column without a name is given one.";
    finding.fixes.push_back({"Give the first column a name", {{"header", "auto"}}});
  }
  finding.fixes.push_back({"Read only the columns that have a name", {{"columns", named}}});
  findings.push_back(std::move(finding));
}

// One doubt stands for all the columns that `cells_of` gives formulas for.
template <class CellsOf>
void report_formulas(const Layout& layout, const SheetRules& rules, const char* code, const char* cause,
                     const char* acceptance, CellsOf cells_of, Findings& findings) {
  std::vector<std::string> names;
  Place place;
  std::int64_t count = 0;
  for (std::size_t slot = 0; slot < layout.columns.size(); ++slot) {
    const LayoutColumn& column = layout.columns[slot];
    const Tally cells = cells_of(slot);
    if (!cells || rules.accepts(code, column.name)) continue;
    if (names.empty()) place = {.cell = cells.first_cell(column), .column = column.name};
    names.push_back(column.name);
    count += cells.count;
  }
  if (names.empty()) return;
  Finding finding = make_error(
      code,
      fmt::format("{} {} {} {} {}.", names.size() == 1 ? "column" : "columns", list_quoted(names, 3),
                  names.size() == 1 ? "has" : "have", count_of(count, "formula"), cause),
      fmt::format("Open the workbook in Excel or LibreOffice, let it calculate, and save it. To take the cells as they "
                  "are, add {} to accept_findings.",
                  code),
      place, count);
  finding.fixes.push_back(accepting(acceptance, code));
  findings.push_back(std::move(finding));
}

}  // namespace

Findings column_findings(const Layout& layout, const Plans& plans, const Observations& seen, const SheetRules& rules) {
  Findings findings;
  report_unnamed(layout, seen, findings);
  const auto uncached = [&](std::size_t slot) { return seen.columns[slot].of(Shape::uncached); };
  report_formulas(layout, rules, "uncached_formula", "saved without a result", "Read them as null", uncached, findings);
  const auto zeros = [&](std::size_t slot) {
    const auto found = seen.unsure.find(static_cast<std::int32_t>(slot));
    return found != seen.unsure.end() && found->second.others == 0 ? found->second.zeros : Tally();
  };
  report_formulas(layout, rules, "placeholder_formulas",
                  "saved with the result 0, by a program that seems not to calculate", "Read them as 0", zeros,
                  findings);
  for (std::size_t index = 0; index < plans.size(); ++index) {
    ColumnReport(layout.columns[index], plans[index], seen.columns[index], findings).write();
  }
  return findings;
}

std::vector<PartColumn> part_columns(const Layout& layout, const Plans& plans, const Observations& seen) {
  std::vector<PartColumn> columns;
  for (std::size_t index = 0; index < plans.size(); ++index) {
    const LayoutColumn& source = layout.columns[index];
    const ColumnPlan& plan = plans[index];
    const Evidence& evidence = seen.columns[index];
    PartColumn& column = columns.emplace_back(
        PartColumn{source.name, source.source_name, source.position, plan.type, plan.digits, plan.fits_float});
    if (source.cells) column.cells = *source.cells;
    if (plan.type.id != TypeId::text && !evidence.currencies.empty() && !evidence.has_several_currencies()) {
      column.currency = currency_sign(evidence.currencies.begin()->first);
    }
    Tally shown = evidence.of(Trait::beyond_float);
    if (plan.trouble == Trouble::mixture) shown = evidence.values_outside(usual_family(evidence));
    if (!shown) shown = evidence.values_outside(Family::none);
    if (!shown) continue;
    column.example_cell = shown.first_cell(source);
    column.example = shown.examples[0].quoted;
  }
  return columns;
}

}  // namespace sheaf
