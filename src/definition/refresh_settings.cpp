#include "definition/refresh_settings.h"

#include <algorithm>
#include <utility>

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"
#include "definition/declaration.h"
#include "connectors/files/path_template.h"

namespace sheaf {
namespace {

bool holds_name(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::contains(names, fold_case(name), fold_case);
}

Json shaping_settings(const Json& settings) {
  constexpr std::string_view kOthers[] = {"format",      "exclude",  "origin_columns",
                                          "allow_empty", "on_error", "accept_findings"};
  Json shaping = Json::object();
  for (const Setting& setting : reading_settings()) {
    const std::string name(setting.name);
    if (settings.contains(name) && !std::ranges::contains(kOthers, name)) shaping[name] = settings[name];
  }
  return shaping;
}

std::string source_hash(const Datasource& datasource) {
  Digest digest;
  digest.add(datasource.connection_id);
  for (const Setting& setting : datasource_settings()) {
    if (setting.source) digest.add(source_value(datasource.settings, setting));
  }
  return digest.hex();
}

}  // namespace

bool RefreshSettings::is_origin_column(std::string_view name) const { return holds_name(reading.origin_columns, name); }

bool RefreshSettings::has_key(std::string_view name) const { return holds_name(keys, name); }

bool RefreshSettings::has_data_key() const {
  return std::ranges::any_of(keys, [&](const std::string& key) { return !is_origin_column(key); });
}

// The extension can decide the delimiter.
std::string RefreshSettings::rules_for(std::string_view path) const {
  return Digest().add(reading.for_file(path).fingerprint).add(is_google ? "" : file_extension(path)).hex();
}

std::string source_value(const Json& settings, const Setting& setting) {
  return settings.value(std::string(setting.name), std::string(setting.fallback));
}

RefreshSettings parse_refresh_settings(const Datasource& datasource) {
  const Json& given = datasource.settings;
  RefreshSettings settings;
  settings.is_google = given.contains("spreadsheet");
  settings.reading = settings.is_google ? parse_read_settings(given, Audience::google_sheet)
                                        : parse_read_settings(given, Audience::files, variable_names(given));
  settings.accepted = std::exchange(settings.reading.accept_findings, {});
  const std::string mode = given.value("mode", "snapshot");
  settings.mode = mode == "snapshot" ? Mode::snapshot : mode == "append" ? Mode::append : Mode::append_by_key;
  for (const Json& key : given.value("keys", Json::array())) settings.keys.emplace_back(trim(key.get<std::string>()));
  settings.keep_versions = given.value("keep_versions", 10);
  settings.refuse_schema_changes = given.value("schema_changes", "") == "fail";
  settings.refuse_missing_files = given.value("missing_files", "") == "fail";
  settings.lookback = given.value("lookback_seconds", 0) * kSecond;
  settings.settle = given.value("settle_seconds", 0) * kSecond;
  settings.awaits_writers = given.value("settle_seconds", 1) != 0;
  settings.source = source_hash(datasource);
  settings.shaping = shaping_settings(given);
  return settings;
}

}  // namespace sheaf
