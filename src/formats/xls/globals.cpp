#include "formats/xls/globals.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/error.h"
#include "formats/biff/areas.h"
#include "formats/containers/damage.h"
#include "formats/containers/index_budget.h"
#include "formats/xls/text.h"

namespace sheaf {
namespace {

// [MS-XLS] 2.4.21.
constexpr std::uint16_t kBiff8Version = 0x0600;
constexpr std::uint16_t kWorksheetStream = 0x0010;

// A dialog is listed as a worksheet, and only a flag among its first records tells it apart ([MS-XLS] 2.4.351).
bool is_xls_dialog(const CompoundStream& stream, XlsExtent extent) {
  constexpr std::uint8_t kDialog = 0x10;
  XlsRecords records(stream, extent, 1 << 10);
  if (records.next() != XlsRecord::bof) fail_damaged("one of its sheets is not where its list of sheets says");
  for (;;) {
    const XlsRecord type = records.next();
    if (type == XlsRecord::sheet_options) return (records.body().u8() & kDialog) != 0;
    if (type == XlsRecord::dimensions || type == XlsRecord::eof) return false;
  }
}

// [MS-XLS] 2.5.198.28 in its BIFF5 form, which names the tabs itself; `link` is then the tab.
std::optional<LinkedArea> biff5_area(Fields formula) {
  constexpr std::uint16_t kRelative = 0xC000;
  const bool is_area = formula.size() == 21;
  if ((!is_area && formula.size() != 18) || (formula.u8() & 0x1F) != (is_area ? 0x1B : 0x1A)) return std::nullopt;
  const bool own_book = static_cast<std::int16_t>(formula.u16()) < 0;
  const std::uint16_t tab = formula.skip(8).u16();
  if (!own_book || formula.u16() != tab) return std::nullopt;
  const std::uint16_t top = formula.u16();
  const std::uint16_t bottom = is_area ? formula.u16() : top;
  const std::uint8_t left = formula.u8();
  if (((top | bottom) & kRelative) != 0) return std::nullopt;
  return LinkedArea{tab, biff_area(top, bottom, left, is_area ? formula.u8() : left)};
}

class XlsGlobalsReader {
 public:
  explicit XlsGlobalsReader(const CompoundStream& stream) : stream_(stream), records_(stream, {0, stream.size()}) {}

  XlsGlobals read() && {
    const bool lone_sheet = read_start();
    for (XlsRecord type = records_.next(); type != XlsRecord::eof; type = records_.next()) read_record(type);
    globals_.styles.finish();
    // Web applications export one sheet with no workbook around it.
    if (lone_sheet) tabs_ = {{.info = {.name = "Sheet1"}, .offset = 0, .worksheet = true}};
    list_sheets();
    list_names();
    return std::move(globals_);
  }

 private:
  struct Tab {
    SheetInfo info;
    std::int64_t offset = 0;
    bool worksheet = false;
    std::size_t sheet = 0;
  };

  bool read_start() {
    const XlsRecord type = records_.next();
    if (type != XlsRecord::bof) {
      if ((std::to_underlying(type) & 0xF9FF) == 0x0009) refuse_old_xls();
      fail_damaged("it does not start as a workbook does");
    }
    const std::uint16_t version = records_.body().u16();
    if (version >= 0x0200 && version < 0x0500) refuse_old_xls();
    globals_.unicode = version == kBiff8Version;
    text_ = XlsText(globals_.unicode, std::nullopt);
    return records_.body().u16() == kWorksheetStream;
  }

  void read_record(XlsRecord type) {
    Fields& body = records_.body();
    switch (type) {
      case XlsRecord::file_pass: fail_encrypted();
      case XlsRecord::code_page: return read_code_page(body.u16());
      case XlsRecord::date_1904: return globals_.styles.use_1904(body.u16() != 0);
      case XlsRecord::format: {
        const std::uint16_t id = body.u16();
        return globals_.styles.add_format(id, text_.take(records_, globals_.unicode ? 2 : 1));
      }
      case XlsRecord::font: return read_font(body);
      case XlsRecord::style: return read_style(body);
      case XlsRecord::sheet_entry: return read_tab();
      case XlsRecord::shared_strings: return read_shared_strings();
      case XlsRecord::linked_book:
        budget_.spend();
        return links_.add_book(body.size() == 4 && body.skip(2).u16() == 0x0401);
      case XlsRecord::extern_sheet: return read_links();
      case XlsRecord::name: return read_name();
      default: return;
    }
  }

  // [MS-XLS] 2.5.129: no font has the index 4.
  void read_font(Fields& body) {
    budget_.spend();
    if (++fonts_ == 5) globals_.styles.add_font(0);
    globals_.styles.add_font(body.size() >= 8 ? body.skip(6).u16() : 0);
  }

  // [MS-XLS] 2.4.353. Excel 95 has no indents.
  void read_style(Fields& body) {
    budget_.spend();
    const std::uint16_t font = body.u16();
    const std::uint16_t format = body.u16();
    globals_.styles.add_style(format, font, globals_.unicode && body.size() > 4 ? body.skip(4).u8() & 0x0F : 0);
  }

  void read_code_page(std::uint16_t code_page) {
    constexpr std::uint16_t kUtf16 = 1200;  // Says nothing of strings of bytes.
    if (code_page == 0 || code_page == kUtf16) return;
    globals_.code_page = code_page;
    text_ = XlsText(globals_.unicode, code_page);
  }

  // [MS-XLS] 2.4.28.
  void read_tab() {
    Tab tab{.offset = records_.body().u32()};
    tab.info.hidden = (records_.body().u8() & 3) != 0;
    tab.worksheet = records_.body().u8() == 0;
    tab.info.name = text_.take(records_, 1);
    budget_.spend(sizeof tab + tab.info.name.size());
    tabs_.push_back(std::move(tab));
  }

  // [MS-XLS] 2.4.265. Its two counts are often wrong, so the strings that are there are read.
  void read_shared_strings() {
    const std::uint32_t declared = records_.body().skip(4).u32();
    while (records_.more()) {
      std::string_view text;
      try {
        text = text_.take(records_, 2);
      } catch (const Error&) {
        if (globals_.strings->size() < declared) throw;
        return;  // Padding after the last string.
      }
      globals_.strings->add(text);
    }
  }

  // [MS-XLS] 2.4.106.
  void read_links() {
    if (!globals_.unicode) return;
    for (std::uint32_t left = records_.continued_integer(2); left > 0 && records_.more(); --left) {
      const std::uint32_t book = records_.continued_integer(2);
      const std::uint32_t first_tab = records_.continued_integer(2);
      budget_.spend();
      links_.add_link(book, first_tab, records_.continued_integer(2));
    }
  }

  // [MS-XLS] 2.4.150.
  void read_name() {
    constexpr std::uint16_t kBuiltIn = 0x20;  // Such as the print area.
    Fields& body = records_.body();
    if ((body.u16() & kBuiltIn) != 0) return;
    const std::uint8_t length = body.skip(1).u8();
    const std::uint16_t formula_bytes = body.u16();
    body.skip(8);
    std::string name(text_.take_characters(records_, length));
    if (formula_bytes > body.size()) return;
    const Fields formula(body.bytes(formula_bytes));
    if (const auto area = globals_.unicode ? linked_area(formula, Biff::xls) : biff5_area(formula)) {
      budget_.spend(name.size());
      names_.emplace_back(std::move(name), *area);
    }
  }

  // A sheet ends where the next begins, so no bytes are read for two of them.
  void list_sheets() {
    std::vector<std::int64_t> starts{stream_.size()};
    for (const Tab& tab : tabs_) {
      if (!tab.worksheet) continue;
      if (tab.offset >= stream_.size()) fail_truncated();
      starts.push_back(tab.offset);
    }
    std::ranges::sort(starts);
    if (std::ranges::adjacent_find(starts) != starts.end()) fail_damaged("two of its sheets are stored in one place");
    for (Tab& tab : tabs_) {
      if (!tab.worksheet) continue;
      const XlsExtent extent{tab.offset, *std::ranges::upper_bound(starts, tab.offset)};
      tab.worksheet = !is_xls_dialog(stream_, extent);
      if (!tab.worksheet) continue;
      tab.sheet = globals_.sheets.size();
      globals_.sheets.push_back(std::move(tab.info));
      globals_.extents.push_back(extent);
    }
  }

  void list_names() {
    for (auto& [name, area] : names_) {
      const std::optional<std::uint32_t> tab = globals_.unicode ? links_.tab(area.link) : area.link;
      if (!tab || *tab >= tabs_.size() || !tabs_[*tab].worksheet) continue;
      globals_.names.push_back({std::move(name), tabs_[*tab].sheet, area.range});
    }
  }

  const CompoundStream& stream_;
  XlsRecords records_;
  XlsText text_{false, std::nullopt};
  XlsGlobals globals_;
  IndexBudget budget_;
  std::size_t fonts_ = 0;
  std::vector<Tab> tabs_;
  SheetLinks links_;
  std::vector<std::pair<std::string, LinkedArea>> names_;
};

}  // namespace

XlsGlobals read_xls_globals(const CompoundStream& stream) { return XlsGlobalsReader(stream).read(); }

void refuse_old_xls() {
  fail_file("unsupported_format", "the file is in the format of Excel 4 or older (BIFF2 to BIFF4), which is not read.",
            "Open it in a spreadsheet program and save it as xlsx.");
}

}  // namespace sheaf
