#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "connectors/table_source.h"
#include "store/catalog.h"
#include "table/read_settings.h"

namespace sheaf {

// A datasource's definition, and all else that a run needs of its settings.
struct RefreshSettings : Definition {
  const SourceType* type = nullptr;
  // Without accept_findings, so that a manifest keeps all findings, and silencing one can be undone.
  ReadSettings reading;
  std::vector<AcceptedFinding> accepted;
  std::string source;  // A hash of the connection's ID and the settings that only --repoint changes.
  Json shaping;        // The declared settings that decide which rows and columns a file gives.

  bool is_origin_column(std::string_view name) const;
  // Whether no two files can bring the same key.
  bool is_keyed_by_file() const { return has_key("_file") || has_key("_file_id"); }
  // Whether rows of one sheet can differ in their key.
  bool has_data_key() const;
  // Removes the warnings and notices that accept_findings names.
  void drop_accepted(Findings& findings) const { ReadSettings{.accept_findings = accepted}.drop_accepted(findings); }
  // Differs whenever the same bytes at `path` could give other rows.
  std::string rules_for(std::string_view path) const;
};

RefreshSettings parse_refresh_settings(const Datasource& datasource);

// The value of a source setting, or its default.
std::string source_value(const Json& settings, const Setting& setting);

}  // namespace sheaf
