#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "store/catalog.h"
#include "table/read_settings.h"

namespace sheaf {

enum class Mode { snapshot, append_by_key, append };

// A datasource's checked settings, in the form that a run uses.
struct RefreshSettings {
  // Without accept_findings, so that a manifest keeps all findings, and silencing one can be undone.
  ReadSettings reading;
  std::vector<AcceptedFinding> accepted;
  bool is_google = false;
  Mode mode = Mode::snapshot;
  std::vector<std::string> keys;
  std::int64_t keep_versions = 0;
  bool refuse_schema_changes = false;
  bool refuse_missing_files = false;
  Micros lookback = 0;
  Micros settle = 0;
  bool awaits_writers = true;  // Off only for settle_seconds: 0.
  std::string source;          // A hash of the connection's ID and the settings that only --repoint changes.
  Json shaping;                // The declared settings that decide which rows and columns a file gives.

  bool is_origin_column(std::string_view name) const;
  bool has_key(std::string_view name) const;
  // Whether no two files can bring the same key.
  bool is_keyed_by_file() const { return has_key("_file") || has_key("_file_id"); }
  // Whether rows of one sheet can differ in their key.
  bool has_data_key() const;
  // Differs whenever the same bytes at `path` could give other rows.
  std::string rules_for(std::string_view path) const;
};

RefreshSettings parse_refresh_settings(const Datasource& datasource);

// The value of a source setting, or its default.
std::string source_value(const Json& settings, const Setting& setting);

}  // namespace sheaf
