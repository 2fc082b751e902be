// The reading settings that turn a report into a table. docs/reference/layouts.md describes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "base/setting.h"

namespace sheaf {

// A column that takes the value of one cell.
struct TitleCell {
  enum class Way { address, right_of, below };

  std::string name;
  Way way = Way::address;
  std::string label;
  std::uint32_t row = 0;  // Of an address, as the user sees the sheet.
  std::uint32_t column = 0;
};

struct Unpivot {
  // Among `names`, the level whose texts name the value columns.
  static constexpr std::string_view kValueLevel = ".value";

  std::vector<std::string> keep;
  std::vector<std::string> columns;
  std::vector<std::string> names;
  std::string split;
  std::string value;
};

struct LayoutSettings {
  bool transpose = false;
  std::string header_at;
  std::uint32_t header_rows = 1;
  std::string stop_at;
  bool stop_at_gap = false;
  std::vector<TitleCell> cells;
  std::vector<std::string> sections;
  std::optional<Unpivot> unpivot;
  std::vector<std::string> total_labels;
  std::vector<std::string> skip_labels;

  // Whether these settings say where the header is, so that it is not looked for.
  bool places_header() const { return !header_at.empty() || header_rows > 1; }
  bool ends_table() const { return !stop_at.empty() || stop_at_gap; }
  // Whether the sheet is read as a report, whose rows and columns are not the table's.
  bool reshapes() const { return transpose || !sections.empty() || unpivot || !total_labels.empty(); }
};

// `others`, and after them the declarations of the layout settings.
Settings with_layout_settings(Settings others);

// `checked` has been through check_settings(). A bad value is a usage error.
LayoutSettings parse_layout_settings(const Json& checked);

}  // namespace sheaf
