#include "connectors/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "table/proposal/shape_refusal.h"
#include "table/stacking/column_union.h"
#include "writers/terminal_text.h"

namespace sheaf {
namespace {

constexpr std::size_t kLongestTableName = 200;

// Letters of any script, digits and underscores stay. Each run of anything else becomes one underscore.
std::string name_part(const std::string& text) {
  std::string part;
  bool gap = false;
  for (const char c : printable(trim(text))) {
    const auto byte = static_cast<unsigned char>(c);
    const bool stays = byte >= 0x80 || c == '_' || std::isalnum(byte) != 0;
    if (stays && gap && c != '_' && !part.empty() && !part.ends_with('_')) part += '_';
    if (stays) part += c;
    gap = !stays;
  }
  return part.empty() ? "table" : part;
}

}  // namespace

void Found::add(Found more) {
  tables.append_range(std::move(more.tables));
  stale.append_range(std::move(more.stale));
  append(findings, std::move(more.findings));
}

void Found::add_sheet(FoundTable table, const Sample& sample) {
  describe_table(table, {sample});
  if (!sample.has_rows && table.known != nullptr) stale.push_back(table.known->name);
  if (sample.has_rows) tables.push_back(std::move(table));
}

Survey::Survey(const SourceType& type, Json options, std::vector<ExistingTable> datasources, SurveyProgress progress)
    : type_(type), progress_(std::move(progress)), options_(std::move(options)), datasources_(std::move(datasources)) {
  for (const auto& [name, value] : options_.items()) {
    const Setting* setting = find_setting(reading_settings(), name);
    if (setting == nullptr) continue;
    if (!type.takes(*setting)) fail_setting(name, fmt::format("does not apply to {}.", type.words), "Leave it out.");
    given_[name] = value;
  }
  for (const ExistingTable& one : datasources_) by_path_.emplace(one.settings.value("path", ""), &one);
}

void Survey::show(std::size_t done, std::size_t total) const {
  if (progress_) progress_(static_cast<std::int64_t>(done), static_cast<std::int64_t>(total));
}

std::vector<const ExistingTable*> Survey::datasources_at(const std::string& path) const {
  std::vector<const ExistingTable*> found;
  for (auto [entry, end] = by_path_.equal_range(path); entry != end; ++entry) found.push_back(entry->second);
  return found;
}

const ExistingTable* Survey::reader_of(const Json& source) const {
  for (const ExistingTable* one : datasources_at(source.value("path", ""))) {
    const bool same_sheet = fold_case(one->settings.value("sheet", "")) == fold_case(source.value("sheet", ""));
    if (same_sheet && one->settings.value("range", "") == option("range")) return one;
  }
  return nullptr;
}

Json Survey::settings_of(const FoundTable& table) const {
  Json settings = table.known != nullptr ? table.known->settings : table.source;
  const Json earlier_origins = settings.value("origin_columns", Json::array());
  for (const auto& [name, value] : given_.items()) {
    const bool is_fixed = table.known != nullptr ? require_setting(reading_settings(), name).source : name == "sheet";
    if (!is_fixed) settings[name] = value;
  }
  settings.update(table.reading, true);
  if (!type_.has(Needs::file)) return settings;
  for (const char* column : {"_file_name", "_file_id"}) {
    const auto lists_it = [&](const Json& columns) { return std::ranges::contains(columns, Json(column)); };
    if (table.known != nullptr && !lists_it(earlier_origins)) continue;
    if (!lists_it(settings["origin_columns"])) settings["origin_columns"].push_back(column);
  }
  return settings;
}

ReadSettings Survey::reading_of(const FoundTable& table) const {
  return parse_read_settings(settings_of(table), type_.audience);
}

Sample Survey::sample(FoundTable& table, const std::function<Sample(const ReadSettings&)>& read) const {
  try {
    return read(reading_of(table));
  } catch (const Error& error) {
    const Fix* layout = offered_layout(error.findings());
    const bool is_reserved = std::ranges::contains(error.findings(), "reserved_name", &Finding::code);
    if (table.known != nullptr || !table.reading.empty() || (layout == nullptr && !is_reserved)) throw;
    if (layout != nullptr) table.reading = layout->settings;
    for (const Finding& finding : error.findings()) {
      const std::string name = fold_case(finding.place.column);
      if (finding.code == "reserved_name") table.reading["rename"][name] = "source" + name;
    }
  }
  return read(reading_of(table));
}

void describe_table(FoundTable& table, const std::vector<Sample>& samples) {
  ColumnUnion united;
  std::vector<Spelling> spellings;
  spellings.reserve(samples.size());
  for (const Sample& sample : samples) {
    united.add(sample.columns, {});
    spellings.push_back(sample.spelling);
  }
  table.columns = united.columns();
  if (table.known == nullptr) table.reading.update(proved_settings(spellings));
}

std::string table_name(const std::vector<std::string>& parts) {
  std::string name;
  for (const std::string& part : parts) name += (name.empty() ? "" : "__") + name_part(part);
  return std::string(whole_characters(name, kLongestTableName));
}

}  // namespace sheaf
