#include "formats/xls/xls.h"

#include <string>
#include <utility>

#include "base/error.h"
#include "formats/containers/damage.h"
#include "formats/containers/index_budget.h"
#include "formats/containers/run_ahead.h"
#include "formats/xls/globals.h"
#include "formats/xls/sheet.h"

namespace sheaf {
namespace {

[[noreturn]] void refuse_other_document(const CompoundFile& container) {
  const char* kind = container.contains("worddocument")              ? "a Word document"
                     : container.contains("powerpoint document")     ? "a PowerPoint presentation"
                     : container.contains("__properties_version1.0") ? "an Outlook message"
                                                                     : "some other Office document";
  fail_file("not_a_workbook", std::string("the file is ") + kind + ", not a workbook.",
            "Leave it out, or copy its table into a workbook.");
}

CompoundStream find_workbook_stream(const File& file) {
  std::string signature(kCompoundSignature.size(), '\0');
  file.read_at(0, signature);
  if (signature != kCompoundSignature) {
    CompoundStream whole(file);
    whole.append(0, file.size());
    return whole;
  }
  const CompoundFile container(file);
  // The second is a sensitivity label's doing, and lies beside a workbook that only says so ([MS-OFFCRYPTO] 2.2.10).
  if (container.contains("encryptedpackage") || container.contains("\tdrmcontent")) fail_encrypted();
  // A file for both Excel 95 and 97 has both, and only the first holds all of it.
  if (container.contains("workbook")) return container.open("workbook");
  if (container.contains("book")) return container.open("book");
  refuse_other_document(container);
}

class XlsWorkbook : public Workbook {
 public:
  explicit XlsWorkbook(File file)
      : file_(std::move(file)), stream_(find_workbook_stream(file_)), globals_(read_xls_globals(stream_)) {}

  const std::vector<SheetInfo>& sheets() const override { return globals_.sheets; }

  std::vector<NamedRange> named_ranges() override {
    std::vector<NamedRange> ranges = globals_.names;
    IndexBudget budget;
    for (std::size_t sheet = 0; sheet < globals_.sheets.size(); ++sheet) {
      for (TableDefinition& table : read_xls_tables(stream_, globals_, sheet)) {
        budget.spend(table.name.size());
        ranges.push_back({table.name, sheet, table.without_totals()});
      }
    }
    return ranges;
  }

  SheetNotes read(std::size_t sheet, const BlockSink& sink, const Effort& effort) override {
    const XlsExtent extent = globals_.extents.at(sheet);
    const auto read_sheet = [&](const BlockSink& into) {
      return read_xls_sheet(stream_, globals_, sheet, into, effort);
    };
    return run_ahead(read_sheet, extent.end - extent.begin, sink, effort);
  }

  void want_looks() override { globals_.styles.want_looks(); }

 private:
  File file_;
  CompoundStream stream_;
  XlsGlobals globals_;
};

}  // namespace

// Bare records start with a BOF, whose type is 0x0009, 0x0209, 0x0409 or 0x0809 by version, and whose body is short.
bool starts_as_xls(std::string_view first_bytes) {
  if (first_bytes.starts_with(kCompoundSignature)) return true;
  if (first_bytes.size() < 4) return false;
  Fields head(first_bytes);
  const std::uint16_t type = head.u16();
  const std::uint16_t size = head.u16();
  return (type == 0x0009 || type == 0x0209 || type == 0x0409 || type == 0x0809) && size >= 4 && size <= 20;
}

std::unique_ptr<Workbook> open_xls(File file) { return std::make_unique<XlsWorkbook>(std::move(file)); }

}  // namespace sheaf
