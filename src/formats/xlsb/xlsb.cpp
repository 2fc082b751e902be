#include "formats/xlsb/xlsb.h"

#include <optional>
#include <utility>

#include "formats/biff/areas.h"
#include "formats/containers/index_budget.h"
#include "formats/containers/run_ahead.h"
#include "formats/containers/sheet_parts.h"
#include "formats/xlsb/sheet.h"

namespace sheaf {
namespace {

// Named styles and the styles of cells are records of one type, and a cell's index counts only the latter.
void read_xlsb_styles(XlsbRecords records, BiffStyles& styles) {
  bool of_cells = false;
  while (records.next()) {
    Fields body = records.body();
    if (records.type() == XlsbRecord::format) {
      const std::uint16_t id = body.u16();
      styles.add_format(id, records.take_text(body));
    } else if (records.type() == XlsbRecord::begin_cell_styles || records.type() == XlsbRecord::end_cell_styles) {
      of_cells = records.type() == XlsbRecord::begin_cell_styles;
    } else if (records.type() == XlsbRecord::style && of_cells) {
      const std::uint16_t format = body.skip(2).u16();
      const std::uint16_t font = body.size() >= 8 ? body.u16() : 0;
      styles.add_style(format, font, body.size() >= 6 ? body.skip(5).u8() : 0);
    } else if (records.type() == XlsbRecord::font) {
      styles.add_font(body.size() >= 6 ? body.skip(4).u16() : 0);
    }
  }
  styles.finish();
}

// [MS-XLSB] 2.5.121: flags, the whole text, then its formatting and phonetic guide.
void read_xlsb_strings(XlsbRecords records, SharedStrings& strings) {
  while (records.next()) {
    Fields body = records.body();
    if (records.type() == XlsbRecord::string_item) strings.add(records.take_text(body.skip(1)));
  }
}

// BrtBeginList in [MS-XLSB].
std::optional<TableDefinition> read_xlsb_table(ZipArchive& zip, const std::string& part) {
  for (XlsbRecords records(zip.open_small(part)); records.next();) {
    if (records.type() != XlsbRecord::table) continue;
    Fields body = records.body();
    const CellRange area = take_area(body, Biff::xlsb);
    const std::uint32_t totals_rows = body.skip(12).u32();
    const std::string name(records.take_text(body.skip(32)));
    const std::string display_name(records.take_text(body));
    return TableDefinition{display_name.empty() ? name : display_name, area, totals_rows};
  }
  return std::nullopt;
}

class XlsbWorkbook : public Workbook {
 public:
  XlsbWorkbook(ZipArchive zip, const std::string& workbook_part)
      : zip_(std::move(zip)), parts_(zip_, workbook_part, read_xlsb_table) {
    for (XlsbRecords records(zip_.open_small(workbook_part)); records.next();) read_record(records);
    if (const auto part = parts_.shared_part("styles")) {
      read_xlsb_styles(XlsbRecords(zip_.open_small(*part)), styles_);
    }
  }

  const std::vector<SheetInfo>& sheets() const override { return parts_.sheets(); }

  std::vector<NamedRange> named_ranges() override {
    std::vector<NamedRange> ranges;
    for (const auto& [name, area] : names_) {
      const auto tab = links_.tab(area.link);
      if (tab && *tab < tabs_.size() && tabs_[*tab]) ranges.push_back({name, *tabs_[*tab], area.range});
    }
    parts_.add_table_ranges(ranges);
    return ranges;
  }

  SheetNotes read(std::size_t sheet, const BlockSink& sink, const Effort& effort) override {
    if (!strings_) {
      auto strings = std::make_shared<SharedStrings>();
      if (const auto part = parts_.shared_part("sharedStrings")) {
        read_xlsb_strings(XlsbRecords(zip_.open(*part)), *strings);
      }
      strings_ = std::move(strings);
    }
    const std::string& part = parts_.part_of(sheet);
    const auto read_sheet = [&](const BlockSink& into) {
      return read_xlsb_sheet(XlsbRecords(zip_.open(part)), styles_, strings_, recalculates_, into, effort);
    };
    SheetNotes notes = run_ahead(read_sheet, zip_.size_of(part), sink, effort);
    note_totals_rows(parts_.tables_of(sheet), notes);
    return notes;
  }

  void want_looks() override { styles_.want_looks(); }

 private:
  void read_record(XlsbRecords& records) {
    Fields body = records.body();
    switch (records.type()) {
      case XlsbRecord::book_properties: return styles_.use_1904((body.u8() & 1) != 0);
      case XlsbRecord::calculation: recalculates_ = body.size() > 24 && (body.skip(24).u8() & 1) != 0; return;
      case XlsbRecord::sheet_entry: return read_tab(records, body);
      case XlsbRecord::own_book: return links_.add_book(true);
      case XlsbRecord::other_book:
      case XlsbRecord::same_sheet_book:
      case XlsbRecord::add_in_book: return links_.add_book(false);
      case XlsbRecord::extern_sheet: return read_links(body);
      case XlsbRecord::name: return read_name(records, body);
      default: return;
    }
  }

  // BrtBundleSh in [MS-XLSB].
  void read_tab(XlsbRecords& records, Fields body) {
    const bool hidden = body.u32() != 0;
    const std::string id(records.take_text(body.skip(4)));
    std::string name(records.take_text(body));
    budget_.spend(name.size());
    tabs_.emplace_back();
    if (parts_.add_tab({std::move(name), hidden}, id)) tabs_.back() = parts_.sheets().size() - 1;
  }

  void read_links(Fields body) {
    for (body.skip(4); body.size() >= 12;) {
      const std::uint32_t book = body.u32();
      const std::uint32_t first_tab = body.u32();
      links_.add_link(book, first_tab, body.u32());
    }
  }

  // BrtName in [MS-XLSB].
  void read_name(XlsbRecords& records, Fields body) {
    constexpr std::uint32_t kBuiltIn = 0x20;  // Such as the print area.
    if ((body.u32() & kBuiltIn) != 0) return;
    std::string name(records.take_text(body.skip(5)));
    const std::uint32_t formula_bytes = body.u32();
    if (const auto area = linked_area(Fields(body.bytes(formula_bytes)), Biff::xlsb)) {
      budget_.spend(name.size());
      names_.emplace_back(std::move(name), *area);
    }
  }

  ZipArchive zip_;
  SheetParts parts_;
  IndexBudget budget_;
  std::vector<std::optional<std::size_t>> tabs_;  // For each tab that is a worksheet, its place among the sheets.
  SheetLinks links_;
  std::vector<std::pair<std::string, LinkedArea>> names_;
  bool recalculates_ = false;
  BiffStyles styles_;
  std::shared_ptr<const SharedStrings> strings_;
};

}  // namespace

std::unique_ptr<Workbook> open_xlsb(ZipArchive zip, const std::string& workbook_part) {
  return std::make_unique<XlsbWorkbook>(std::move(zip), workbook_part);
}

}  // namespace sheaf
