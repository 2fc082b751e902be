#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/finding.h"
#include "base/setting.h"
#include "formats/open.h"
#include "table/column_type.h"
#include "table/date_pattern.h"
#include "table/layout_settings.h"

namespace sheaf {

enum class HeaderRule { row, automatic, none };
enum class DateOrder { unknown, dmy, mdy };
enum class TotalsRule { warn, drop, keep };

struct AcceptedFinding {
  std::string code;
  std::string file;  // A glob; empty for any.
  std::string column;

  bool matches(std::string_view finding_code, const Place& place) const;
};

// Whom the table is read for. That decides the defaults, and which origin columns it gets.
enum class Audience {
  one_off,    // `sheaf read`: header auto, the first visible sheet, only the origin columns asked for.
  files,      // A datasource over files: strict, and always ends with _file and _file_modified_at.
  one_table,  // A source that is one table, such as a Google tab: strict, with only the origin columns asked for.
  upload,     // Finds its table as one_off does, and ends with the origin columns of files.
};

// How one file becomes rows and columns.
struct SheetSettings {
  Format format = Format::automatic;
  bool unpack = false;  // Also look into an archive whose name does not say that it is one.
  CsvOptions csv;       // Its skip_header_lines and skip_footer_lines apply to workbooks too.
  std::string sheet;
  bool first_visible_sheet = false;  // Without `sheet`, pass over hidden sheets.
  std::string range;
  HeaderRule header = HeaderRule::row;
  std::uint32_t header_row = 1;
  // Whether a header that `header` names may be questioned. Next month's file can differ from the one that the setting
  // was chosen for; a file that is read once cannot.
  bool questions_header = true;
  bool names_first_column = false;  // If it has values and no name.
  bool row_names = false;
  LayoutSettings layout;
  std::vector<std::string> null_values;
  char decimal_separator = 0;  // 0 proves it from the cells.
  DateOrder date_order = DateOrder::unknown;
  std::string date_language;  // A code of date_languages(); empty for any.
  std::vector<std::pair<std::string, DatePattern>> date_formats;
  std::vector<std::string> negative_marks;
  bool round = false;
  bool all_text = false;  // Unless declared.
  std::vector<Column> column_types;
  std::vector<std::string> columns;
  std::vector<std::pair<std::string, std::string>> rename;
  TotalsRule totals_row = TotalsRule::drop;
  bool skip_hidden = false;
  std::vector<AcceptedFinding> accepted_doubts;
  std::vector<std::string> fill_down;
  // The columns that Sheaf adds and a file may not have: _file, _file_modified_at and the _param_ ones.
  std::vector<std::string> reserved_names;

  // Changes whenever a file could be read differently under these settings, or by this release of the rules.
  std::string fingerprint;
  // What these were parsed from, as JSON text. A layout that is proposed for a refused file must keep to it.
  std::string written;
  Audience audience = Audience::one_off;
};

// The reading settings of a whole table.
struct ReadSettings {
  SheetSettings common;
  std::vector<std::pair<std::string, SheetSettings>> overrides;  // By glob; the last that matches applies.
  std::vector<std::string> exclude;
  std::vector<std::string> origin_columns;  // All that the table ends with, in order, the _param_ ones too.
  std::vector<AcceptedFinding> accept_findings;
  bool allow_empty = false;
  bool skip_bad_files = false;

  const SheetSettings& for_file(std::string_view path) const;
  bool excludes(std::string_view path) const;
  // Takes out the doubts, warnings and notices that accept_findings names.
  void drop_accepted(Findings& findings) const;
};

const Settings& reading_settings();
// What one item of `overrides` takes, and one of `accept_findings`.
Settings override_settings();
Settings accepted_finding_settings();

// Those of `given` that reading_settings() declares, checked.
Json given_reading_settings(const Json& given);

// Takes the keys of `given` that reading_settings() declares, and ignores the rest. A bad value is a usage error.
// `variables` are the names for which the table gets a _param_ column.
ReadSettings parse_read_settings(const Json& given, Audience audience, const std::vector<std::string>& variables = {});

}  // namespace sheaf
