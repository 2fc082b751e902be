#include "formats/xlsx/workbook_xml.h"

#include <utility>

#include "base/text.h"
#include "cells/a1.h"
#include "formats/containers/damage.h"
#include "formats/containers/xml.h"
#include "formats/xlsx/rich_text.h"

namespace sheaf {
namespace {

std::string decoded_name(std::string_view escaped) {
  std::string name(escaped);
  decode_escapes(name);
  return name;
}

class WorkbookHandler : public XmlHandler {
 public:
  void start(std::string_view name, const XmlAttributes& attributes) override {
    if (++depth_ == 1 && name != "workbook") other_document_ = true;
    // Extensions, which lie deeper, have a workbookPr of their own.
    if (depth_ == 2 && name == "workbookPr" && attributes.flag("date1904")) book_.epoch = Epoch::excel_1904;
    if (depth_ == 2 && name == "calcPr") book_.recalculates_on_load = attributes.flag("fullCalcOnLoad");
    if (depth_ == 3 && name == "sheet") {
      if (!attributes.find("id")) fail_damaged("it lists a sheet without saying where that is");
      const std::string_view state = attributes.text("state");
      book_.sheets.push_back({{decoded_name(attributes.text("name")), state == "hidden" || state == "veryHidden"},
                              std::string(attributes.text("id"))});
    }
    if (depth_ == 3 && name == "definedName") name_ = decoded_name(attributes.text("name"));
    formula_.clear();
  }

  void end(std::string_view name) override {
    if (depth_-- == 3 && name == "definedName" && !name_.starts_with("_xlnm.")) add_name();
  }

  void text(std::string_view piece) override { formula_ += piece; }
  bool wanted() override { return !other_document_; }

  std::optional<WorkbookXml> take() { return other_document_ ? std::nullopt : std::optional(std::move(book_)); }

 private:
  void add_name() {
    decode_escapes(formula_);
    const std::string_view formula = trim(formula_);
    const std::size_t mark = formula.rfind('!');
    if (mark == std::string_view::npos) return;
    if (const auto range = parse_range(formula.substr(mark + 1))) {
      // Anything more than a sheet's name, such as a first range before a comma, matches no sheet.
      book_.names.push_back({name_, unquoted_sheet(formula.substr(0, mark)), *range});
    }
  }

  WorkbookXml book_;
  int depth_ = 0;
  bool other_document_ = false;
  std::string name_;
  std::string formula_;
};

}  // namespace

std::optional<WorkbookXml> read_workbook_xml(ByteStream& stream, std::string_view part) {
  WorkbookHandler handler;
  parse_xml(stream, part, handler);
  return handler.take();
}

}  // namespace sheaf
