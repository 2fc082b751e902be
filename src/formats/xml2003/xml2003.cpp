#include "formats/xml2003/xml2003.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "formats/containers/damage.h"
#include "formats/containers/index_budget.h"
#include "formats/containers/markup_text.h"
#include "formats/containers/row_log.h"
#include "formats/containers/sum_formulas.h"
#include "formats/containers/xml.h"
#include "formats/xml2003/values.h"

namespace sheaf {
namespace {

class Xml2003Handler : public XmlHandler {
 public:
  void start(std::string_view name, const XmlAttributes& attributes) override {
    open_.push_back(enter(open_.back(), name, attributes));
  }

  void end(std::string_view /*name*/) override {
    const Within closed = open_.back();
    open_.pop_back();
    if (closed == Within::cell) end_cell();
    if (closed == Within::row) end_row();
    if (closed == Within::visibility) book_.infos.back().hidden = text_.ends_with("Hidden");
    if (closed == Within::sheet) book_.sheets.back().end = book_.log.size();
  }

  void text(std::string_view piece) override {
    if (open_.back() != Within::data && open_.back() != Within::visibility) return;
    text_ += piece;
    limits().cell_bytes.check(std::ssize(text_), "the size of a cell");
  }

  LoggedBook finish() {
    std::map<std::string, std::size_t> by_name;
    for (const SheetInfo& sheet : book_.infos) by_name.emplace(fold_case(sheet.name), &sheet - book_.infos.data());
    for (const auto& [name, address] : names_) {
      const auto sheet = by_name.find(fold_case(address.sheet));
      if (sheet != by_name.end()) book_.names.push_back({name, sheet->second, address.range});
    }
    return std::move(book_);
  }

 private:
  enum class Within { document, book, options, styles, style, names, sheet, visibility, table, row, cell, data, other };
  struct Style {
    NumberFormat format;
    CellLook look;
  };
  struct ColumnStyle {
    std::int64_t end;  // The first column after those that it is for.
    std::optional<Style> style;
  };
  struct OpenCell {
    Style style;
    std::int64_t columns = 1;
    std::string type;
    bool has_formula = false;
    std::optional<SumPattern> sum;
  };

  Within enter(Within parent, std::string_view name, const XmlAttributes& attributes) {
    switch (parent) {
      case Within::document: return Within::book;
      case Within::book: return enter_book(name, attributes);
      case Within::options:
        if (name == "Date1904") epoch_ = Epoch::excel_1904;
        if (name != "Visible" || open_[open_.size() - 2] != Within::sheet) break;
        text_.clear();
        return Within::visibility;
      case Within::styles: start_style(attributes); return Within::style;
      case Within::style: add_to_style(name, attributes); break;
      case Within::names: add_name(attributes); break;
      case Within::sheet:
        if (name == "Names") return Within::names;
        if (name == "WorksheetOptions") return Within::options;
        return name == "Table" ? Within::table : Within::other;
      case Within::table:
        if (name == "Column") add_columns(attributes);
        if (name != "Row") break;
        start_row(attributes);
        return Within::row;
      case Within::row:
        if (name != "Cell") break;
        start_cell(attributes);
        return Within::cell;
      case Within::cell:  // A comment has a Data element of its own, one level down.
        if (name != "Data") break;
        cell_.type = attributes.text("Type");
        return Within::data;
      case Within::data: return Within::data;  // Rich text.
      default: break;
    }
    return Within::other;
  }

  Within enter_book(std::string_view name, const XmlAttributes& attributes) {
    if (name == "ExcelWorkbook") return Within::options;
    if (name == "Styles") return Within::styles;
    if (name == "Names") return Within::names;
    if (name != "Worksheet") return Within::other;
    budget_.spend(sizeof(LoggedSheet) + attributes.text("Name").size());
    book_.infos.push_back({std::string(attributes.text("Name"))});
    book_.sheets.push_back({.begin = book_.log.size()});
    column_styles_.clear();
    row_number_ = 1;
    return Within::sheet;
  }

  std::optional<Style> style_named(std::string_view id) const {
    const auto found = styles_.find(id);
    return found == styles_.end() ? std::nullopt : std::optional(found->second);
  }

  void start_style(const XmlAttributes& attributes) {
    budget_.spend(attributes.text("ID").size());
    const Style parent = style_named(attributes.text("Parent")).value_or(Style{});
    style_ = &(styles_[std::string(attributes.text("ID"))] = parent);
  }

  void add_to_style(std::string_view name, const XmlAttributes& attributes) {
    if (name == "NumberFormat") style_->format = xml2003_format(attributes.text("Format"));
    if (name == "Font") style_->look.bold = attributes.flag("Bold");
    if (name == "Alignment")
      style_->look.indent =
          static_cast<std::uint8_t>(std::min(lenient_count(attributes.text("Indent")).value_or(0), 15U));
  }

  void add_name(const XmlAttributes& attributes) {
    auto address = xml2003_address(attributes.text("RefersTo"));
    if (!address) return;
    budget_.spend(attributes.text("Name").size() + address->sheet.size());
    names_.emplace_back(attributes.text("Name"), std::move(*address));
  }

  // Index, which counts from 1, may only skip ahead.
  static std::int64_t indexed(const XmlAttributes& attributes, std::int64_t next, const char* what) {
    const std::int64_t index = attributes.count("Index").value_or(next);
    if (index < next) fail_damaged(std::string("its ") + what + " are out of order");
    return index;
  }

  void add_columns(const XmlAttributes& attributes) {
    const std::int64_t next = column_styles_.empty() ? 0 : column_styles_.back().end;
    const std::int64_t first = indexed(attributes, next + 1, "columns") - 1;
    if (first >= limits().columns.value) return;
    const std::int64_t end = std::min(first + 1 + attributes.count("Span").value_or(0), limits().columns.value);
    if (first > next) column_styles_.push_back({first, std::nullopt});
    column_styles_.push_back({end, style_named(attributes.text("StyleID"))});
    if (!attributes.flag("Hidden")) return;
    budget_.spend();
    book_.sheets.back().notes.hidden_columns.push_back(
        {.first_column = static_cast<std::uint32_t>(first), .last_column = static_cast<std::uint32_t>(end - 1)});
  }

  void start_row(const XmlAttributes& attributes) {
    row_number_ = indexed(attributes, row_number_, "rows");
    if (row_number_ > 1 << 30) fail_damaged("it has a row numbered " + with_thousands(row_number_));
    row_.clear();
    row_.number = static_cast<std::uint32_t>(row_number_);
    row_.repeats = 1;
    row_.hidden = attributes.flag("Hidden");
    row_style_ = style_named(attributes.text("StyleID"));
    row_number_ += 1 + std::int64_t{attributes.count("Span").value_or(0)};
    column_ = 0;
  }

  void end_row() {
    if (!row_.runs.empty()) book_.log.append(row_);
  }

  void start_cell(const XmlAttributes& attributes) {
    column_ = indexed(attributes, column_ + 1, "cells") - 1;
    const std::uint32_t across = attributes.count("MergeAcross").value_or(0);
    const std::uint32_t down = std::min(attributes.count("MergeDown").value_or(0), 1U << 30);
    limits().columns.check(column_ + across + 1, "the number of columns");
    const auto column = static_cast<std::uint32_t>(column_);
    const auto columns = std::ranges::upper_bound(column_styles_, column_, {}, &ColumnStyle::end);
    auto style = style_named(attributes.text("StyleID")).or_else([&] { return row_style_; });
    if (!style && columns != column_styles_.end()) style = columns->style;
    const auto formula = attributes.find("Formula");
    cell_ = {style.value_or(Style{}), across + 1, "", formula.has_value(),
             formula ? parse_sum(*formula, row_.number, column) : std::nullopt};
    text_.clear();
    if (across == 0 && down == 0) return;
    budget_.spend();
    book_.sheets.back().notes.merges.push_back({row_.number, row_.number + down, column, column + across});
  }

  void end_cell() {
    const auto column = static_cast<std::uint32_t>(std::exchange(column_, column_ + cell_.columns));
    Cell cell = xml2003_cell(cell_.type, text_, cell_.style.format, epoch_);
    if ((cell.kind == CellKind::text || cell.kind == CellKind::error) && cell.size == 0) {
      if (!cell_.has_formula || cell_.type == "String") return;
      cell = Cell::of_integer(0, CellKind::uncached);
    }
    cell.set_look(cell_.style.look);
    row_.add(column, cell);
    limits().row_bytes.check(std::ssize(row_.text), "the size of a row");
    if (const auto sum = cell_.sum ? cell_.sum->at(row_.number, column) : std::nullopt) row_.sums.push_back(*sum);
  }

  LoggedBook book_;
  IndexBudget budget_;
  std::vector<Within> open_{Within::document};
  std::map<std::string, Style, std::less<>> styles_;
  Style* style_ = nullptr;
  std::vector<std::pair<std::string, Xml2003Address>> names_;
  Epoch epoch_ = Epoch::excel_1900;
  std::vector<ColumnStyle> column_styles_;
  LoggedRow row_;
  std::optional<Style> row_style_;
  std::int64_t row_number_ = 1;  // Of the next row.
  std::int64_t column_ = 0;
  OpenCell cell_;
  std::string text_;
};

}  // namespace

std::unique_ptr<Workbook> open_xml2003(const File& file, const std::string& encoding) {
  MarkupText text(file, encoding);
  Xml2003Handler handler;
  parse_xml(text, "Workbook", handler);
  return open_logged(handler.finish());
}

}  // namespace sheaf
