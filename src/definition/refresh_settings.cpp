#include "definition/refresh_settings.h"

#include <algorithm>
#include <utility>

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"
#include "definition/declaration.h"

namespace sheaf {
namespace {

Json shaping_settings(const Json& settings) {
  Json shaping = Json::object();
  for (const Setting& setting : datasource_settings()) {
    const std::string name(setting.name);
    if (settings.contains(name) && setting.affects == Affects::rows) shaping[name] = settings[name];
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

bool RefreshSettings::is_origin_column(std::string_view name) const {
  return std::ranges::contains(reading.origin_columns, fold_case(name), fold_case);
}

bool RefreshSettings::has_data_key() const {
  return std::ranges::any_of(keys, [&](const std::string& key) { return !is_origin_column(key); });
}

// The extension can decide the delimiter.
std::string RefreshSettings::rules_for(std::string_view path) const {
  const SheetSettings& own = reading.for_file(path);
  Digest digest;
  digest.add(own.fingerprint).add(type->has(Needs::file) ? file_extension(path) : "");
  // These also apply to the files within an archive.
  if (own.unpack || file_extension(path) == "zip") {
    for (const std::string& glob : reading.exclude) digest.add(glob);
    for (const auto& [glob, settings] : reading.overrides) digest.add(glob).add(settings.fingerprint);
  }
  return digest.hex();
}

std::string source_value(const Json& settings, const Setting& setting) {
  return settings.value(std::string(setting.name), std::string(setting.fallback));
}

RefreshSettings parse_refresh_settings(const Datasource& datasource) {
  const Json& given = datasource.settings;
  RefreshSettings settings{datasource.definition, &source_type_of(datasource)};
  settings.reading = parse_read_settings(given, settings.type->audience, settings.variables);
  settings.accepted = std::exchange(settings.reading.accept_findings, {});
  // A sheet without rows may be a mistake of its sender's. A query that finds none has given its answer.
  if (!settings.type->has(Needs::cells)) settings.reading.allow_empty = true;
  settings.source = source_hash(datasource);
  settings.shaping = shaping_settings(given);
  return settings;
}

}  // namespace sheaf
