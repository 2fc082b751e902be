#include "connectors/drive/drive_spreadsheet.h"

#include <map>

#include "base/digest.h"
#include "connectors/google/google_client.h"
#include "connectors/google/spreadsheet.h"

namespace sheaf {
namespace {

class DriveSpreadsheet final : public Workbook {
 public:
  DriveSpreadsheet(const ConnectionAccess& access, TabRequest request, const std::stop_token& stop)
      : access_(access), request_(std::move(request)) {
    GoogleClient client(access);
    for (SpreadsheetTab& tab : open_spreadsheet(client, request_.spreadsheet, stop).tabs) {
      if (!tab.holds_cells) continue;
      for (NamedRange& named : tab.named_ranges) named_ranges_.push_back({named.name, sheets_.size(), named.range});
      sheets_.push_back({tab.entry.title, tab.entry.hidden});
      tab_ids_.push_back(tab.entry.id);
    }
  }

  const std::vector<SheetInfo>& sheets() const override { return sheets_; }
  std::vector<NamedRange> named_ranges() override { return named_ranges_; }
  SheetNotes read(std::size_t sheet, const BlockSink& sink, const Effort& effort) override {
    return tab(sheet, effort).read(0, sink, effort);
  }
  SheetNotes survey(std::size_t sheet, const Effort& effort) override { return tab(sheet, effort).survey(0, effort); }

  std::string digest() const {
    Digest digest;
    for (const auto& [sheet, tab] : fetched_) digest.add(sheets_[sheet].name).add(tab.digest);
    return digest.hex();
  }

 private:
  Workbook& tab(std::size_t sheet, const Effort& effort) {
    request_.tab_id = tab_ids_.at(sheet);
    if (!fetched_.contains(sheet)) fetched_[sheet] = read_google_tab(access_, request_, effort.stop);
    return *fetched_[sheet].workbook;
  }

  const ConnectionAccess& access_;
  TabRequest request_;
  std::vector<SheetInfo> sheets_;
  std::vector<std::int64_t> tab_ids_;
  std::vector<NamedRange> named_ranges_;
  std::map<std::size_t, GoogleTab> fetched_;
};

}  // namespace

Document open_drive_spreadsheet(const ConnectionAccess& access, const std::string& id, const std::string& spool_folder,
                                const std::stop_token& stop) {
  // With the looks from the start, since a layout may ask for them after a sheet has been fetched.
  auto workbook = std::make_unique<DriveSpreadsheet>(
      access, TabRequest{.spreadsheet = id, .spool_folder = spool_folder, .looks = true}, stop);
  const DriveSpreadsheet* opened = workbook.get();
  return {std::move(workbook), [opened] { return opened->digest(); }};
}

}  // namespace sheaf
