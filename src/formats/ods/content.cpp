#include "formats/ods/content.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "formats/containers/xml.h"
#include "formats/ods/sheet.h"
#include "formats/ods/values.h"

namespace sheaf {
namespace {

// Follows the nesting of the document. Whatever is not known to lead to cells is skipped with all that it holds, since
// comments, drawings, tracked changes and linked data have paragraphs and tables of their own.
class OdsContentHandler : public XmlHandler {
 public:
  OdsContentHandler(OdsStyles& styles, LoggedBook& content)
      : styles_(styles), content_(content), sheet_(styles, content.log) {}

  void start(std::string_view name, const XmlAttributes& attributes) override {
    open_.push_back(enter(name, attributes));
  }

  void end(std::string_view /*name*/) override {
    if (open_.back() == Within::cell) sheet_.end_cell();
    if (open_.back() == Within::row) sheet_.end_row();
    if (open_.back() == Within::sheet) content_.sheets.push_back(sheet_.end_sheet());
    open_.pop_back();
  }

  void text(std::string_view piece) override {
    if (open_.back() == Within::paragraph) sheet_.add_text(piece);
    if (open_.back() == Within::styles) styles_.add_text(piece);
  }

  void finish() {
    if (!is_spreadsheet_) {
      fail_file("not_a_workbook", "the file is an OpenDocument text, presentation or drawing, not a workbook.",
                "Leave it out, or copy its table into a workbook.");
    }
    std::map<std::string_view, std::size_t> by_name;
    for (const SheetInfo& sheet : content_.infos) by_name.emplace(sheet.name, &sheet - content_.infos.data());
    for (auto& [name, address] : names_) {
      const auto sheet = by_name.find(address.sheet);
      if (sheet != by_name.end()) content_.names.push_back({std::move(name), sheet->second, address.range});
    }
  }

 private:
  enum class Within {
    document,
    styles,
    spreadsheet,
    names,
    sheet,
    group,
    row_group,
    row,
    cell,
    list,
    paragraph,
    skipped
  };

  Within enter(std::string_view name, const XmlAttributes& attributes) {
    switch (open_.back()) {
      case Within::document: return enter_document(name);
      case Within::styles: styles_.add(name, attributes); return Within::styles;
      case Within::spreadsheet: return enter_spreadsheet(name, attributes);
      case Within::names: add_name(attributes); return Within::skipped;
      case Within::sheet:
      case Within::row_group:
      case Within::group: return enter_sheet(name, attributes);
      case Within::row: return enter_row(name, attributes);
      case Within::cell:
      case Within::list: return enter_cell(name);
      case Within::paragraph: return enter_paragraph(name, attributes);
      default: return Within::skipped;
    }
  }

  Within enter_document(std::string_view name) {
    if (open_.size() == 1 || name == "body") return Within::document;
    if (name == "automatic-styles") return Within::styles;
    if (name != "spreadsheet") return Within::skipped;
    is_spreadsheet_ = true;
    return Within::spreadsheet;
  }

  Within enter_spreadsheet(std::string_view name, const XmlAttributes& attributes) {
    if (name == "named-expressions" || name == "database-ranges") return Within::names;
    if (name != "table") return Within::skipped;
    const std::string_view title = attributes.text("name");
    // LibreOffice keeps the cells that formulas take from other files in tables named 'file:///a.ods'#Sheet1.
    if (title.starts_with('\'') && title.contains("'#")) return Within::skipped;
    budget_.spend(sizeof(LoggedSheet) + title.size());
    content_.infos.push_back({std::string(title), styles_.hides(attributes.text("style-name"))});
    sheet_.start_sheet(title);
    return Within::sheet;
  }

  Within enter_sheet(std::string_view name, const XmlAttributes& attributes) {
    if (name == "table-row") {
      sheet_.start_row(attributes, std::ranges::count(open_, Within::row_group));
      return Within::row;
    }
    if (name == "table-column") sheet_.add_columns(attributes);
    if (name == "named-expressions") return Within::names;
    if (name == "table-row-group") return Within::row_group;
    const bool groups = name.ends_with("-rows") || name.ends_with("-columns") || name.ends_with("-group");
    return groups && name.starts_with("table-") ? Within::group : Within::skipped;
  }

  Within enter_row(std::string_view name, const XmlAttributes& attributes) {
    if (name != "table-cell" && name != "covered-table-cell") return Within::skipped;
    sheet_.start_cell(attributes);
    return Within::cell;
  }

  Within enter_cell(std::string_view name) {
    if (name == "list" || name == "list-item") return Within::list;
    if (name != "p" && name != "h") return Within::skipped;
    sheet_.start_paragraph();
    return Within::paragraph;
  }

  // Spans, links and fields hold part of the text.
  Within enter_paragraph(std::string_view name, const XmlAttributes& attributes) {
    if (name == "s") sheet_.add_spaces(attributes.count("c").value_or(1));
    if (name == "tab") sheet_.add_text("\t");
    if (name == "line-break") sheet_.add_text("\n");
    const bool aside = name == "annotation" || name == "note" || name == "ruby-text" || name == "frame" || name == "p";
    return aside ? Within::skipped : Within::paragraph;
  }

  // A database range is what LibreOffice has for a table. A filter makes one with a name that nobody sees.
  void add_name(const XmlAttributes& attributes) {
    const std::string_view name = attributes.text("name");
    auto address = ods_address(attributes.find("cell-range-address").value_or(attributes.text("target-range-address")));
    if (!address || name.empty() || name.starts_with("__Anonymous_Sheet_DB__")) return;
    budget_.spend(sizeof(OdsAddress) + name.size() + address->sheet.size());
    names_.emplace_back(name, std::move(*address));
  }

  OdsStyles& styles_;
  LoggedBook& content_;
  OdsSheetBuilder sheet_;
  IndexBudget budget_;
  std::vector<Within> open_{Within::document};
  std::vector<std::pair<std::string, OdsAddress>> names_;
  bool is_spreadsheet_ = false;
};

}  // namespace

LoggedBook read_ods_content(ByteStream& stream, OdsStyles& styles) {
  LoggedBook content;
  OdsContentHandler handler(styles, content);
  parse_xml(stream, "content.xml", handler);
  handler.finish();
  return content;
}

}  // namespace sheaf
