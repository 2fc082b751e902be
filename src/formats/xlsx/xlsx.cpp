#include "formats/xlsx/xlsx.h"

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/text.h"
#include "formats/containers/damage.h"
#include "formats/containers/index_budget.h"
#include "formats/containers/relationships.h"
#include "formats/containers/run_ahead.h"
#include "formats/containers/table_definition.h"
#include "formats/xlsx/shared_strings_xml.h"
#include "formats/xlsx/sheet_xml.h"
#include "formats/xlsx/styles.h"

namespace sheaf {
namespace {

class XlsxWorkbook : public Workbook {
 public:
  XlsxWorkbook(ZipArchive zip, const std::string& main_part, WorkbookXml book)
      : zip_(std::move(zip)), parts_(zip_, main_part), names_(std::move(book.names)) {
    context_.epoch = book.epoch;
    context_.recalculates_on_load = book.recalculates_on_load;
    std::set<std::string> seen;
    for (WorkbookXml::Sheet& sheet : book.sheets) {
      if (sheet.relationship.empty()) continue;  // A module of macros, listed as a sheet.
      const Relationship* part = parts_.with_id(sheet.relationship);
      if (part == nullptr) fail_damaged("the sheet " + in_quotes(sheet.info.name) + " is listed but missing");
      if (part->type != "worksheet") continue;
      // A part counts once towards the limit on inflated bytes, so it must not be read under a thousand names.
      if (!seen.insert(ascii_lower(part->target)).second) fail_damaged("two of its sheets are the same part");
      sheets_.push_back(std::move(sheet.info));
      sheet_parts_.push_back(part->target);
    }
  }

  const std::vector<SheetInfo>& sheets() const override { return sheets_; }

  std::vector<NamedRange> named_ranges() override {
    std::vector<NamedRange> ranges;
    std::map<std::string, std::size_t> sheet_by_name;
    for (std::size_t sheet = 0; sheet < sheets_.size(); ++sheet)
      sheet_by_name.emplace(fold_case(sheets_[sheet].name), sheet);
    for (const WorkbookXml::Name& name : names_) {
      const auto sheet = sheet_by_name.find(fold_case(name.sheet));
      if (sheet != sheet_by_name.end()) ranges.push_back({name.name, sheet->second, name.range});
    }
    for (std::size_t sheet = 0; sheet < sheets_.size(); ++sheet) {
      for (const TableDefinition& table : tables_of(sheet))
        ranges.push_back({table.name, sheet, table.without_totals()});
    }
    return ranges;
  }

  SheetNotes read(std::size_t sheet, const BlockSink& sink, const Effort& effort) override {
    if (!context_.strings) read_shared_parts(effort);
    const std::string& part = sheet_parts_.at(sheet);
    const auto read_into = [&](const BlockSink& blocks) {
      SheetXml handler(context_, blocks, effort.stop);
      scan_xml(*zip_.open(part), part, handler);
      return handler.finish();
    };
    SheetNotes notes = run_ahead(read_into, zip_.size_of(part), sink, effort);
    note_totals_rows(tables_of(sheet), notes);
    return notes;
  }

  SheetNotes survey(std::size_t sheet, const Effort& effort) override {
    if (!context_.strings) read_shared_parts(effort);
    const std::string& part = sheet_parts_.at(sheet);
    SheetXml handler(context_, [](const CellBlock&) { return true; }, effort.stop);
    handler.skip_rows();
    scan_xml(*zip_.open(part), part, handler);
    SheetNotes notes = handler.finish();
    notes.findings.clear();
    note_totals_rows(tables_of(sheet), notes);
    return notes;
  }

  void want_looks() override {
    const Relationship* part = parts_.of_type("styles");
    if (!context_.looks.empty() || part == nullptr || !zip_.contains(part->target)) return;
    context_.looks = read_xlsx_looks(*zip_.open_small(part->target), part->target);
  }

 private:
  // Both parts are optional. Some producers list one that they do not write; a cell that needs a text then says so.
  void read_shared_parts(const Effort& effort) {
    if (const Relationship* part = parts_.of_type("styles"); part != nullptr && zip_.contains(part->target)) {
      context_.formats = read_xlsx_styles(*zip_.open_small(part->target), part->target);
    }
    auto strings = std::make_shared<SharedStrings>();
    if (const Relationship* part = parts_.of_type("sharedStrings"); part != nullptr && zip_.contains(part->target)) {
      SharedStringsXml handler(*strings, effort.stop);
      scan_xml(*zip_.open(part->target), part->target, handler);
    }
    context_.strings = std::move(strings);
  }

  const std::vector<TableDefinition>& tables_of(std::size_t sheet) {
    if (const auto known = tables_.find(sheet); known != tables_.end()) return known->second;
    std::vector<TableDefinition> tables;
    const Relationships related(zip_, sheet_parts_[sheet]);
    for (const Relationship& part : related.all()) {
      if (part.type != "table" || !zip_.contains(part.target)) continue;
      if (table_parts_.insert(ascii_lower(part.target)).second) add_table(part.target, tables);
    }
    return tables_[sheet] = std::move(tables);
  }

  void add_table(const std::string& part, std::vector<TableDefinition>& tables) {
    const auto stream = zip_.open_small(part);
    visit_xml_elements(*stream, part, [&](std::string_view parent, std::string_view, const XmlAttributes& attributes) {
      const auto range = parent.empty() ? parse_range(attributes.text("ref")) : std::nullopt;
      if (!range) return;
      std::string name(attributes.find("displayName").value_or(attributes.text("name")));
      decode_escapes(name);
      table_budget_.spend(name.size());
      tables.push_back({std::move(name), *range, attributes.count("totalsRowCount").value_or(0)});
    });
  }

  ZipArchive zip_;
  Relationships parts_;
  std::vector<WorkbookXml::Name> names_;
  std::vector<SheetInfo> sheets_;
  std::vector<std::string> sheet_parts_;
  CellContext context_;
  std::map<std::size_t, std::vector<TableDefinition>> tables_;
  std::set<std::string> table_parts_;
  IndexBudget table_budget_;
};

}  // namespace

std::unique_ptr<Workbook> open_xlsx(ZipArchive zip, const std::string& main_part, WorkbookXml book) {
  return std::make_unique<XlsxWorkbook>(std::move(zip), main_part, std::move(book));
}

}  // namespace sheaf
