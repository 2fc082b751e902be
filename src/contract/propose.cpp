// The first rows suggest rules, and those that the whole table keeps are proposed.
#include "contract/propose.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "contract/scans/value_key.h"
#include "table/table_file.h"

namespace sheaf::contract {
namespace {

constexpr std::int64_t kSampleRows = 2'000;
constexpr std::size_t kMostCategories = 10;
constexpr std::size_t kMostCategoryBytes = 60;
// With fewer rows for each value, a short list is an accident.
constexpr std::int64_t kRowsPerCategory = 3;
constexpr int kDropPercent = 50;

Json warning(const char* kind, const Json& parts) {
  Json rule = {{"rule", kind}};
  rule.update(parts);
  rule["severity"] = "warning";
  return rule;
}

// Codes are of one length, and hold digits.
std::optional<std::string> code_pattern(const std::set<std::string>& values) {
  const std::size_t length = values.begin()->size();
  const auto all_are = [&](const char* characters) {
    return std::ranges::all_of(values, [&](const std::string& value) {
      return value.size() == length && value.find_first_not_of(characters) == std::string::npos &&
             std::ranges::any_of(value, is_digit);
    });
  };
  if (all_are("0123456789")) return fmt::format("[0-9]{{{}}}", length);
  if (all_are("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-")) return fmt::format("[A-Z0-9-]{{{}}}", length);
  return std::nullopt;
}

std::optional<Json> guess_from_texts(const std::string& column, const std::set<std::string>& seen, std::int64_t rows) {
  if (seen.empty()) return std::nullopt;
  if (const auto regex = code_pattern(seen)) return warning("pattern", {{"column", column}, {"regex", *regex}});
  if (seen.size() > kMostCategories || std::ssize(seen) * kRowsPerCategory > rows ||
      std::ranges::any_of(seen, [](const std::string& value) { return value.size() > kMostCategoryBytes; })) {
    return std::nullopt;
  }
  return warning("accepted_values", {{"column", column}, {"values", seen}});
}

void guess_values(const TableFile& table, const std::vector<Field>& fields, std::vector<Json>& guesses) {
  std::vector<std::set<std::string>> texts(fields.size());
  std::vector<std::int64_t> filled(fields.size());
  table.read(0, kSampleRows, [&](const std::shared_ptr<arrow::RecordBatch>& batch) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].type.id != TypeId::text) continue;
      for (const auto text : arrow::StringArray(batch->column_data(fields[i].index))) {
        if (!text) continue;
        texts[i].emplace(*text);
        ++filled[i];
      }
    }
  });
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::string& name = fields[i].name;
    guesses.push_back(warning("not_null", {{"column", name}}));
    if (is_numeric(fields[i].type)) guesses.push_back(warning("range", {{"column", name}, {"min", 0}}));
    if (auto guess = guess_from_texts(name, texts[i], filled[i])) guesses.push_back(std::move(*guess));
  }
}

// The likeliest first. Sheets usually start with what identifies a row.
std::vector<std::vector<std::string>> guess_keys(const Subject& subject, const std::vector<Field>& fields) {
  const auto can_identify = [&](std::size_t i) {
    return i < fields.size() &&
           (fields[i].type.id == TypeId::text || fields[i].type.id == TypeId::int64 || is_dated(fields[i].type));
  };
  std::vector<std::vector<std::string>> keys;
  const auto declared = subject.datasource.definition.keys;
  if (!declared.empty()) keys.push_back(declared);
  if (!can_identify(0)) return keys;
  const bool has_files = std::ranges::contains(subject.manifest.origin_columns, "_file");
  keys.push_back({fields[0].name});
  if (has_files) keys.push_back({fields[0].name, "_file"});
  if (can_identify(1) && fields[1].type.id != TypeId::int64) keys.push_back({fields[0].name, fields[1].name});
  return keys;
}

}  // namespace

Json propose(const Subject& subject) {
  const Manifest& manifest = subject.manifest;
  Json proposal = Json::array();
  std::vector<Field> fields;
  for (int index = 0; index < std::ssize(manifest.columns); ++index) {
    const Column& column = manifest.columns[index];
    if (std::ranges::contains(manifest.origin_columns, column.name)) continue;
    fields.push_back({column, index});
    proposal.push_back({{"rule", "column"}, {"column", column.name}});
    if (column.type.id != TypeId::empty) proposal.back()["type"] = type_name(column.type);
  }
  const TableFile table(subject.path);
  if (table.rows() == 0) return proposal;

  std::vector<Json> guesses;
  for (const auto& key : guess_keys(subject, fields)) guesses.push_back(warning("unique", {{"columns", key}}));
  guess_values(table, fields, guesses);
  guesses.push_back(warning("row_count", {{"max_drop_percent", kDropPercent}}));
  std::vector<Rule> rules(guesses.size());
  std::ranges::transform(guesses, rules.begin(), read_rule);
  const std::vector<Verdict> verdicts = check_rules(subject, rules);
  bool has_key = false;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (verdicts[i].finding || (rules[i].kind == Kind::unique && std::exchange(has_key, true))) continue;
    proposal.push_back(std::move(guesses[i]));
  }
  return proposal;
}

}  // namespace sheaf::contract
