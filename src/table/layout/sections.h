// Which rows are headings, and under which headings each row stands.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/finding.h"
#include "table/column_cells.h"
#include "table/layout/held_cell.h"
#include "table/rules/layout.h"

namespace sheaf {

// How far a row's label is set in, by its outline level, its indent or its leading spaces. Only the order counts.
std::uint32_t indent_of(const RowView& row, const Cell& label);

struct OutlineRow {
  enum class Kind {
    figures,
    label_only,
    banner,       // A lone text over the values, such as "percent".
    total_above,  // A proved total of the rows after it, up to `last_row`.
    total_below,
  };

  HeldCell label;
  Kind kind = Kind::figures;
  std::uint32_t indent = 0;
  bool has_one_label = true;  // So that rows whose labels start in a later column stand under it.
  std::uint32_t last_row = 0;
};

// The headings in force from a row on, outermost first.
struct SectionStart {
  std::uint32_t first_row = 0;
  std::vector<HeldCell> headings;
};

struct Sections {
  std::vector<SectionStart> starts;         // By rising row, from 0.
  std::vector<std::uint32_t> heading_rows;  // Those without figures, which give no row of the table.
  std::optional<Finding> too_deep;          // For the first row under more headings than there are levels.
};

class Outline {
 public:
  Outline(const std::vector<std::string>& levels, const Orientation& orientation);

  // Takes the table's rows in order.
  void add(OutlineRow row);
  Sections finish();

 private:
  struct Open {
    OutlineRow row;
    bool has_rows = false;
    bool has_deeper_rows = false;  // Then a row that is no deeper than the heading ends it.
  };

  void judge(const OutlineRow& row, const OutlineRow* next);
  bool is_empty_item(const OutlineRow& row, const OutlineRow* next) const;
  void close_deeper(const OutlineRow& row);
  void close_by_total(const OutlineRow& row);
  void open_heading(const OutlineRow& row);
  void open_banner(const OutlineRow& row);
  void place_row(const OutlineRow& row);
  Finding too_many_levels(const OutlineRow& row, const std::vector<HeldCell>& headings) const;

  const std::vector<std::string>& levels_;
  Orientation orientation_;
  std::optional<OutlineRow> waiting_;
  std::vector<Open> open_;
  std::optional<HeldCell> banner_;
  bool banners_are_outermost_ = false;
  Sections sections_;
};

}  // namespace sheaf
