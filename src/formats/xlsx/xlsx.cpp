#include "formats/xlsx/xlsx.h"

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "base/text.h"
#include "formats/containers/run_ahead.h"
#include "formats/containers/sheet_parts.h"
#include "formats/xlsx/shared_strings_xml.h"
#include "formats/xlsx/sheet_xml.h"
#include "formats/xlsx/styles.h"

namespace sheaf {
namespace {

std::optional<TableDefinition> read_xlsx_table(ZipArchive& zip, const std::string& part) {
  std::optional<TableDefinition> table;
  const auto stream = zip.open_small(part);
  visit_xml_elements(*stream, part, [&](std::string_view parent, std::string_view, const XmlAttributes& attributes) {
    const auto range = parent.empty() ? parse_range(attributes.text("ref")) : std::nullopt;
    if (!range) return;
    std::string name(attributes.find("displayName").value_or(attributes.text("name")));
    decode_escapes(name);
    table = {std::move(name), *range, attributes.count("totalsRowCount").value_or(0)};
  });
  return table;
}

class XlsxWorkbook : public Workbook {
 public:
  XlsxWorkbook(ZipArchive zip, const std::string& main_part, WorkbookXml book)
      : zip_(std::move(zip)), parts_(zip_, main_part, read_xlsx_table), names_(std::move(book.names)) {
    context_.epoch = book.epoch;
    context_.recalculates_on_load = book.recalculates_on_load;
    for (WorkbookXml::Sheet& sheet : book.sheets) parts_.add_tab(std::move(sheet.info), sheet.relationship);
  }

  const std::vector<SheetInfo>& sheets() const override { return parts_.sheets(); }

  std::vector<NamedRange> named_ranges() override {
    std::vector<NamedRange> ranges;
    std::map<std::string, std::size_t> sheet_by_name;
    for (std::size_t sheet = 0; sheet < sheets().size(); ++sheet)
      sheet_by_name.emplace(fold_case(sheets()[sheet].name), sheet);
    for (const WorkbookXml::Name& name : names_) {
      const auto sheet = sheet_by_name.find(fold_case(name.sheet));
      if (sheet != sheet_by_name.end()) ranges.push_back({name.name, sheet->second, name.range});
    }
    parts_.add_table_ranges(ranges);
    return ranges;
  }

  SheetNotes read(std::size_t sheet, const BlockSink& sink, const Effort& effort) override {
    if (!context_.strings) read_shared_parts(effort);
    const std::string& part = parts_.part_of(sheet);
    const auto read_into = [&](const BlockSink& blocks) {
      SheetXml handler(context_, blocks, effort.stop);
      scan_xml(*zip_.open(part), part, handler);
      return handler.finish();
    };
    SheetNotes notes = run_ahead(read_into, zip_.size_of(part), sink, effort);
    note_totals_rows(parts_.tables_of(sheet), notes);
    return notes;
  }

  SheetNotes survey(std::size_t sheet, const Effort& effort) override {
    if (!context_.strings) read_shared_parts(effort);
    const std::string& part = parts_.part_of(sheet);
    SheetXml handler(context_, [](const CellBlock&) { return true; }, effort.stop);
    handler.skip_rows();
    scan_xml(*zip_.open(part), part, handler);
    SheetNotes notes = handler.finish();
    notes.findings.clear();
    note_totals_rows(parts_.tables_of(sheet), notes);
    return notes;
  }

  void want_looks() override {
    const auto part = parts_.shared_part("styles");
    if (part && context_.looks.empty()) context_.looks = read_xlsx_looks(*zip_.open_small(*part), *part);
  }

 private:
  // Both parts are optional. A cell that needs a missing one says so.
  void read_shared_parts(const Effort& effort) {
    if (const auto part = parts_.shared_part("styles"))
      context_.formats = read_xlsx_styles(*zip_.open_small(*part), *part);
    auto strings = std::make_shared<SharedStrings>();
    if (const auto part = parts_.shared_part("sharedStrings")) {
      SharedStringsXml handler(*strings, effort.stop);
      scan_xml(*zip_.open(*part), *part, handler);
    }
    context_.strings = std::move(strings);
  }

  ZipArchive zip_;
  SheetParts parts_;
  std::vector<WorkbookXml::Name> names_;
  CellContext context_;
};

}  // namespace

std::unique_ptr<Workbook> open_xlsx(ZipArchive zip, const std::string& main_part, WorkbookXml book) {
  return std::make_unique<XlsxWorkbook>(std::move(zip), main_part, std::move(book));
}

}  // namespace sheaf
