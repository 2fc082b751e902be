#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cells/workbook.h"
#include "formats/containers/index_budget.h"
#include "formats/containers/row_log.h"
#include "formats/containers/sum_formulas.h"
#include "formats/ods/styles.h"

namespace sheaf {

// Turns the columns, rows and cells of one sheet after another into rows of the log. Empty runs only move the position;
// what repeats of values add is counted against a limit before anything is written out.
class OdsSheetBuilder {
 public:
  OdsSheetBuilder(const OdsStyles& styles, RowLog& log) : styles_(styles), log_(log) {}

  void start_sheet(std::string_view name);
  void add_columns(const XmlAttributes& attributes);
  // `outline` counts the groups of rows around it.
  void start_row(const XmlAttributes& attributes, std::size_t outline);
  void start_cell(const XmlAttributes& attributes);
  void start_paragraph();
  void add_text(std::string_view piece);
  void add_spaces(std::uint32_t count);
  void end_cell();
  void end_row();
  LoggedSheet end_sheet();

 private:
  struct ColumnFormat {
    std::int64_t end;  // Past the last column that has it.
    OdsCellStyle style;
  };

  // What the start tag of the current cell said.
  struct OpenCell {
    std::int64_t repeats = 1;
    OdsCellStyle style;
    std::optional<SumPattern> sum;
    std::optional<Cell> value;
    bool text_is_set = false;  // So that the paragraphs, which show it rounded and in a locale, are left out.
    bool is_error = false;
    bool may_be_error = false;
    bool lacks_result = false;
    bool has_paragraph = false;
  };

  void read_value(const XmlAttributes& attributes);
  OdsCellStyle cell_style(const XmlAttributes& attributes) const;
  void add_merges(const XmlAttributes& attributes);
  void add_run(Cell cell);
  void count_repeated(std::int64_t bytes, std::int64_t times);
  Place place() const;

  const OdsStyles& styles_;
  RowLog& log_;
  IndexBudget budget_;
  std::int64_t repeated_bytes_ = 0;

  std::string name_;
  LoggedSheet sheet_;
  std::vector<ColumnFormat> column_formats_;

  std::int64_t row_number_ = 1;
  std::int64_t row_repeats_ = 1;
  std::int64_t row_bytes_ = 0;
  std::optional<OdsCellStyle> row_style_;
  LoggedRow row_;

  std::int64_t column_ = 0;
  OpenCell cell_;
  std::string text_;
};

}  // namespace sheaf
