#include "contract/check.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <unordered_map>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "contract/expression.h"
#include "contract/verdict.h"
#include "store/snapshot.h"

namespace sheaf::contract {
namespace {

class FieldIndex {
 public:
  // `table` reads "the table", or is another's name.
  FieldIndex(const std::vector<Column>& columns, std::string table) : table_(std::move(table)) {
    for (const Column& column : columns) {
      by_key_.emplace(fold_case(column.name), Field{column, static_cast<int>(names_.size())});
      names_.push_back(column.name);
    }
  }

  const Field& at(const std::string& name) const {
    if (const auto found = by_key_.find(fold_case(trim(name))); found != by_key_.end()) return found->second;
    fail("unknown_column", fmt::format("{} has no column {}.", table_, in_quotes(name)),
         suggestion(name, names_) + "Put the column back, or change the rule.");
  }

 private:
  std::string table_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, Field> by_key_;
};

[[noreturn]] void fail_type(const Field& field) {
  fail("type_clash", fmt::format("the column is {}.", type_name(field.type)),
       "Correct the cells, list texts that mean no value in null_values, or change the rule.");
}

Datasource permitted_input(const Subject& subject, const std::string& name, const std::string& id) {
  std::optional<Datasource> other = subject.home.catalog().find_datasource_by_id(id);
  if (!other) {
    fail("unknown_datasource", fmt::format("the datasource {} has been removed.", in_quotes(name)),
         "Remove the rule, or save it again with a datasource that exists.");
  }
  subject.rights.require_view(id);
  return std::move(*other);
}

std::string input_path(const Subject& subject, const std::string& name, const std::string& id) {
  if (id.empty()) return subject.path;
  const Datasource other = permitted_input(subject, name, id);
  return Snapshot(subject.home, other, 0, subject.effort.stop).path();
}

KeyHashes referenced_keys(const Subject& subject, const Rule& rule) {
  const auto& [name, id] = *rule.inputs.begin();
  const TableFile other(input_path(subject, name, id));
  const Field target = FieldIndex(other.columns(), name).at(rule.target);
  KeyHashes keys(other.rows());
  other.read(0, other.rows(), {target.index}, [&](const std::shared_ptr<arrow::RecordBatch>& batch) {
    throw_if_cancelled(subject.effort.stop);
    keys.add(*batch->column(0), target.type);
  });
  return keys;
}

// Null for a rule that needs no rows.
std::unique_ptr<Scan> scan_for(const Subject& subject, const Rule& rule, const std::vector<Field>& fields) {
  if (fields.empty()) return nullptr;
  const Field& field = fields[0];
  switch (rule.kind) {
    case Kind::column:
      return rule.type == "int64" && field.type.id == TypeId::float64 ? scan_fractions(field) : nullptr;
    case Kind::not_null: return scan_nulls(field);
    case Kind::unique: return scan_repeats(fields);
    case Kind::pattern: return scan_mismatches(field, rule.regex);
    case Kind::references: return scan_strangers(field, referenced_keys(subject, rule));
    case Kind::accepted_values: {
      KeyHashes keys(std::ssize(rule.values));
      for (const std::string& value : rule.values) keys.add(key_of(value, field.type));
      return scan_strangers(field, std::move(keys));
    }
    case Kind::freshness:
      if (!is_dated(field.type) && field.type.id != TypeId::empty) fail_type(field);
      return scan_latest(field);
    default:
      if (auto scan = scan_outliers(field, rule.min, rule.max)) return scan;
      fail_type(field);
  }
}

void attempt(Trial& trial, const std::function<void()>& step) {
  try {
    step();
  } catch (const Error& error) {
    if (error.failure() == Failure::cancelled || error.failure() == Failure::try_later) throw;
    trial.obstacle = error.findings().front();
  }
}

void run_expression(const Subject& subject, Trial& trial) {
  std::vector<SqlInput> others;
  others.reserve(trial.rule.inputs.size());
  for (const auto& [name, id] : trial.rule.inputs) others.push_back({name, input_path(subject, name, id)});
  trial.offenders = rows_against(trial.rule.sql, subject.path, std::move(others), subject.effort);
}

// The fields with their places among `columns`, to which they are added.
std::vector<Field> among_columns(std::vector<Field> fields, std::vector<int>& columns) {
  for (Field& field : fields) {
    if (!std::ranges::contains(columns, field.index)) columns.push_back(field.index);
    field.index = static_cast<int>(std::ranges::find(columns, field.index) - columns.begin());
  }
  return fields;
}

void run_scans(const TableFile& table, const std::vector<int>& columns, std::vector<Trial*> trials,
               const std::stop_token& stop) {
  while (!trials.empty()) {
    std::int64_t first_row = 0;
    table.read(0, table.rows(), columns, [&](const std::shared_ptr<arrow::RecordBatch>& batch) {
      throw_if_cancelled(stop);
      for (Trial* trial : trials) trial->scan->add(*batch, first_row);
      first_row += batch->num_rows();
    });
    std::erase_if(trials, [](Trial* trial) {
      if (trial->scan->end_pass()) return false;
      trial->offenders = std::exchange(trial->scan, nullptr)->offenders;
      return true;
    });
  }
}

}  // namespace

std::optional<std::string> rule_fingerprint(const Subject& subject, const Rule& rule) {
  Digest digest;
  digest.add(json_line(rule.item));
  Trial trial{rule};
  attempt(trial, [&] {
    for (const auto& [name, id] : rule.inputs) {
      if (!id.empty()) digest.add(std::to_string(permitted_input(subject, name, id).version));
    }
  });
  return trial.obstacle ? std::nullopt : std::optional(digest.hex());
}

std::vector<Verdict> check_rules(const Subject& subject, const std::vector<Rule>& rules) {
  if (rules.empty()) return {};
  const FieldIndex index(subject.manifest.columns, "the table");
  std::vector<Trial> trials;
  trials.reserve(rules.size());
  std::vector<Trial*> expressions;
  for (const Rule& rule : rules) {
    Trial& trial = trials.emplace_back(rule);
    if (rule.kind != Kind::expression) continue;
    trial.fields = fields_in_expression(rule.sql, subject.manifest.columns);
    expressions.push_back(&trial);
  }
  // DuckDB loads and works while the other rules are checked.
  const bool in_parallel = subject.effort.threads > 1 && !expressions.empty();
  std::future<void> sql = std::async(in_parallel ? std::launch::async : std::launch::deferred, [&] {
    for (Trial* trial : expressions) attempt(*trial, [&] { run_expression(subject, *trial); });
  });

  std::vector<Trial*> scanned;
  std::vector<int> columns;  // Those that the scans read.
  for (Trial& trial : trials) {
    if (trial.rule.kind != Kind::expression) {
      attempt(trial, [&] {
        for (const std::string& name : trial.rule.columns) trial.fields.push_back(index.at(name));
        trial.scan = scan_for(subject, trial.rule, among_columns(trial.fields, columns));
      });
    }
    if (trial.scan) scanned.push_back(&trial);
  }
  const TableFile table(subject.path);
  run_scans(table, columns, std::move(scanned), subject.effort.stop);
  sql.get();
  // SQL that closes our parenthesis can put any number where the row's belongs.
  for (Trial* trial : expressions) {
    std::erase_if(trial->offenders.examples, [&](std::int64_t row) { return row < 0 || row >= table.rows(); });
  }

  std::vector<Verdict> verdicts;
  verdicts.reserve(trials.size());
  for (const Trial& trial : trials) verdicts.push_back(judge(subject, table, trial));
  return verdicts;
}

}  // namespace sheaf::contract
