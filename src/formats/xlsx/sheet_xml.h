#pragma once

#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "cells/workbook.h"
#include "formats/containers/index_budget.h"
#include "formats/containers/xml.h"
#include "formats/xlsx/rich_text.h"
#include "formats/xlsx/sheet_cells.h"

namespace sheaf {

// Reads a worksheet part. Its events (sheet_xml.cpp) take any XML; its scanner (sheet_scanner.cpp) takes the rows that
// real producers write, about ten times as fast.
class SheetXml : public XmlRecordHandler {
 public:
  SheetXml(const CellContext& context, BlockSink sink, std::stop_token stop);

  void start(std::string_view name, const XmlAttributes& attributes) override;
  void end(std::string_view name) override;
  void text(std::string_view piece) override;
  bool wanted() override;

  std::string_view record_ending() const override { return "row>"; }
  bool between_records() const override { return open_.back() == Element::sheet_data; }
  const char* scan(const char* at) override;

  // For a caller that wants only the notes.
  void skip_rows() { skips_rows_ = true; }
  SheetNotes finish();

 private:
  // `rich` is anything within an inline string, and `other` anything that holds no values.
  enum class Element {
    document,
    worksheet,
    sheet_data,
    row,
    cell,
    value,
    formula,
    inline_string,
    rich,
    columns,
    merges,
    other
  };

  Element enter(std::string_view name, const XmlAttributes& attributes);
  Element enter_within_cell(std::string_view name, const XmlAttributes& attributes);
  void start_cell(const XmlAttributes& attributes);
  void end_cell();
  void add_merge(std::string_view reference);
  void add_columns(const XmlAttributes& attributes);

  template <bool Prefixed>
  const char* scan_rows(const char* at);

  SheetCells cells_;
  std::stop_token stop_;
  bool skips_rows_ = false;
  SheetNotes notes_;
  IndexBudget budget_;
  std::vector<Element> open_{Element::document};
  XmlCell cell_;
  std::string value_;
  std::string formula_;
  RichText inline_string_;
  bool has_inline_string_ = false;
  std::vector<XmlCell> scanned_cells_;
  std::vector<std::pair<XmlRow, std::size_t>> scanned_rows_;  // With the end of its cells.
};

}  // namespace sheaf
