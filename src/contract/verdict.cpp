#include "contract/verdict.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "connectors/files/moment.h"
#include "contract/trace.h"

namespace sheaf::contract {
namespace {

// Whether a column of this type keeps the rule `column`.
bool has_type(ColumnType type, const std::string& wanted) {
  // Inference gives the narrowest type that holds today's cells, and that is no fault of theirs.
  return wanted.empty() || type.id == TypeId::empty || type_name(type) == wanted ||
         (wanted == "decimal" && type.id == TypeId::decimal) || (wanted == "float64" && type.id == TypeId::int64) ||
         (wanted == "timestamp" && type.id == TypeId::date);
}

class Judge {
 public:
  Judge(const Subject& subject, const TableFile& table, const Trial& trial)
      : subject_(subject), table_(table), trial_(trial), rule_(trial.rule) {}

  Verdict run() && {
    if (trial_.obstacle) {
      judge_obstacle();
    } else if (rule_.kind == Kind::row_count) {
      judge_row_count();
    } else if (rule_.kind == Kind::freshness) {
      judge_freshness();
    } else if (rule_.kind == Kind::column) {
      judge_type();
    } else if (trial_.offenders.count > 0) {
      trace_offenders();
      blame(fmt::format("{} in {}", offence(), count_of(trial_.offenders.count, "row")), "Correct these cells");
    }
    return std::move(verdict_);
  }

 private:
  void find(std::string message, std::string remedy) {
    Place place = verdict_.examples.empty() ? Place() : verdict_.examples.front().place;
    place.column = !trial_.fields.empty() ? trial_.fields[0].name : rule_.columns.empty() ? "" : rule_.columns[0];
    verdict_.finding = {rule_.severity,    finding_code(rule_), std::move(message),
                        std::move(remedy), std::move(place),    trial_.offenders.count};
  }

  // `cure` is for whoever keeps the files, which a flow has none of.
  void blame(const std::string& cause, const std::string& cure) {
    const std::string examples = list_examples(verdict_.examples, trial_.offenders.count);
    find(fmt::format("{}{}{}.", cause, examples.empty() ? "" : ": ", examples),
         fmt::format("{}, or change the rule in the contract of {}.",
                     subject_.datasource.definition.has_sql() ? "Correct the flow's inputs or its SQL" : cure,
                     subject_.datasource.name));
  }

  void trace_offenders() {
    for (const std::int64_t row : trial_.offenders.examples) {
      verdict_.examples.push_back(example_at(table_, subject_.manifest, trial_.fields, row));
    }
  }

  std::string range_offence() const {
    const bool is_time = !is_numeric(trial_.fields[0].type);
    std::vector<std::string> sides;
    if (!rule_.min.empty())
      sides.push_back(rule_.min == "0" ? "negative" : (is_time ? "before " : "below ") + rule_.min);
    if (!rule_.max.empty()) sides.push_back((is_time ? "after " : "above ") + rule_.max);
    return join(sides, " or ");
  }

  std::string offence() const {
    const std::string columns = list_quoted(rule_.columns);
    switch (rule_.kind) {
      case Kind::not_null: return columns + " is empty";
      case Kind::unique: return columns + (rule_.columns.size() == 1 ? " is repeated" : " are repeated together");
      case Kind::accepted_values: return fmt::format("{} is none of {}", columns, list_quoted(rule_.values, 10));
      case Kind::range: return fmt::format("{} is {}", columns, range_offence());
      case Kind::pattern: return fmt::format("{} does not match {}", columns, rule_.regex);
      case Kind::references:
        return fmt::format("{} is not found in {} of {}", columns, in_quotes(rule_.target),
                           rule_.inputs.begin()->first);
      default: return describe(rule_) + " is false";
    }
  }

  void judge_obstacle() {
    const Finding& obstacle = *trial_.obstacle;
    verdict_.unchecked = rule_.kind != Kind::column;
    if (!verdict_.unchecked) return find(obstacle.message, obstacle.remedy);
    if ((rule_.kind == Kind::range || rule_.kind == Kind::freshness) && !trial_.fields.empty()) {
      point_at_types([](ColumnType type) { return type.id == TypeId::text; });
    }
    const std::string texts = list_examples(verdict_.examples, 0);
    find(fmt::format("the rule that {} cannot be checked: {}{}", describe(rule_), obstacle.message,
                     texts.empty() ? "" : fmt::format(" It holds {}.", texts)),
         obstacle.remedy);
  }

  // Each sheet has noted the value that best shows why its column has the type that it has.
  void point_at_types(const std::function<bool(ColumnType)>& is_wrong) {
    const std::string key = fold_case(trial_.fields[0].name);
    for (const StoredPart& stored : subject_.manifest.parts) {
      for (const PartColumn& column : stored.part.columns) {
        if (column.example_cell.empty() || !is_wrong(column.type) || fold_case(column.name) != key) continue;
        const std::string& file = subject_.manifest.files[stored.file].path;
        verdict_.examples.push_back(
            {column.example, {stored.part.path_in(file), stored.part.sheet, column.example_cell}});
        if (verdict_.examples.size() == kMostExamples) return;
      }
    }
  }

  void judge_type() {
    const Field& field = trial_.fields[0];
    if (has_type(field.type, rule_.type)) return;
    trace_offenders();
    if (verdict_.examples.empty()) point_at_types([&](ColumnType type) { return !has_type(type, rule_.type); });
    blame(fmt::format("{} is {}, and should be {}", in_quotes(field.name), type_name(field.type), rule_.type),
          "Correct the cells, declare the type in column_types");
  }

  void judge_row_count() {
    const std::int64_t rows = table_.rows();
    const std::int64_t before = subject_.rows_before;
    const std::string has = "the table has " + count_of(rows, "row");
    const std::string cure = "See that each file is there once, and whole";
    if (rows < parse_integer(rule_.min).value_or(0)) return blame(has + ", and needs at least " + rule_.min, cure);
    if (rows > parse_integer(rule_.max).value_or(rows)) return blame(has + ", and may have at most " + rule_.max, cure);
    if (!rule_.max_drop_percent || 100.0 * (before - rows) <= *rule_.max_drop_percent * before) return;
    find(fmt::format("{}, down from {}: a drop of {:.4g}%, where at most {}% is allowed.", has, with_thousands(before),
                     100.0 * (before - rows) / before, *rule_.max_drop_percent),
         "See that no file is missing or cut short.");
    if (subject_.accepts_drop) verdict_.finding->severity = Severity::warning;
    if (verdict_.finding->severity != Severity::error) return;
    verdict_.finding->remedy += " If the drop is right, accept it.";
    verdict_.finding->fixes = {accept_fix()};
  }

  void judge_freshness() {
    if (rule_.columns.empty()) {
      verdict_.finding = overdue(subject_.datasource, rule_, subject_.now);
      return;
    }
    const Field& field = trial_.fields[0];
    const std::string cure = "Bring the files up to date";
    if (trial_.offenders.count == 0) return blame(in_quotes(field.name) + " holds no date", cure);
    const ZonedCalendar calendar(subject_.datasource.definition.timezone);
    std::optional<Moment> latest = calendar.parse(text_in_row(table_, field, trial_.offenders.examples[0]));
    if (latest && latest->is_date) latest->value += kDay;  // A day is not old until it is over.
    if (latest && subject_.now - calendar.instant_of(*latest) <= std::llround(rule_.max_age_hours * kHour)) return;
    trace_offenders();
    blame(fmt::format("the latest {} is more than {} hours old", in_quotes(field.name), rule_.max_age_hours), cure);
  }

  const Subject& subject_;
  const TableFile& table_;
  const Trial& trial_;
  const Rule& rule_;
  Verdict verdict_;
};

}  // namespace

Verdict judge(const Subject& subject, const TableFile& table, const Trial& trial) {
  return Judge(subject, table, trial).run();
}

}  // namespace sheaf::contract
