// One tab of a Google spreadsheet, as a TableSource. Google gives it no tag, so listing it means fetching its cells.
#include <fmt/format.h>

#include "base/text.h"
#include "connectors/google/google_client.h"
#include "connectors/google/google_sheets.h"
#include "connectors/google/google_tables.h"
#include "table/reading/read_table.h"

namespace sheaf {
namespace {

constexpr std::string_view kSpreadsheetAddress = "https://docs.google.com/spreadsheets/d/";
constexpr std::string_view kTabMark = "#gid=";  // A tab's ID is the spreadsheet's, this, and its own number.

class TabSource final : public TableSource {
 public:
  explicit TabSource(SourceSetup setup) : setup_(std::move(setup)) {}

  Traits traits() const override { return {.activity = "reading the spreadsheet"}; }

  SourceListing list(const std::string& last_id) override {
    TabRequest request = tab_request();
    if (const std::size_t mark = last_id.find(kTabMark); mark != std::string::npos) {
      request.tab_id = parse_integer(last_id.substr(mark + kTabMark.size()));
    }
    if (setup_.is_preview) {
      for (const TabEntry& tab : list_tabs(*setup_.connection, request.spreadsheet, setup_.stop)) {
        tabs_.push_back({tab.title, tab.hidden});
      }
    }
    tab_ = read_google_tab(*setup_.connection, request, setup_.stop);
    const std::string id = fmt::format("{}{}{}", tab_.spreadsheet_id, kTabMark, tab_.tab_id);
    return {.files = {{.item = {.id = id, .path = tab_.spreadsheet_title, .tag = tab_.digest}}}};
  }

  ReadResult read(const FileRequest& request, PartSink& sink, const Effort& effort) override {
    read_workbook(*tab_.workbook, request.item.path, setup_.reading.common, sink, effort);
    return {.digest = tab_.digest};
  }

  std::vector<SheetInfo> sheets() const override { return tabs_; }

  SourceCells cells(const Place& place, const CellRange& window) override {
    TabRequest request = tab_request();
    if (!place.sheet.empty()) request.tab = place.sheet;
    request.first_page_only = request.looks = window == CellRange();
    request.range = request.looks ? "" : range_name(window);
    GoogleTab tab = read_google_tab(*setup_.connection, request, setup_.stop);
    return {std::move(tab.workbook), fmt::format("{}{}/edit{}{}{}", kSpreadsheetAddress, tab.spreadsheet_id, kTabMark,
                                                 tab.tab_id, parse_range(place.cell) ? "&range=" + place.cell : "")};
  }

 private:
  TabRequest tab_request() const {
    return {.spreadsheet = setup_.settings.value("spreadsheet", ""),
            .tab = setup_.settings.value("tab", ""),
            .range = setup_.reading.common.range,
            .spool_folder = setup_.scratch_folder,
            .first_page_only = setup_.is_preview,
            .looks = !setup_.reading.common.layout.sections.empty()};
  }

  SourceSetup setup_;
  GoogleTab tab_;
  std::vector<SheetInfo> tabs_;
};

// The account's spreadsheets, or the tabs of the one whose link or ID is `place`.
Browsed browse_spreadsheets(const ConnectionAccess& access, const std::string& place, const std::string& search,
                            const std::stop_token& stop) {
  if (place.empty()) {
    Browsed browsed{{"spreadsheet", "id", "modified"}};
    for (const auto& [id, name, modified_at] : GoogleClient(access).list_spreadsheets(stop)) {
      // Drive's own search matches only the starts of words.
      if (!fold_case(name).contains(fold_case(search))) continue;
      browsed.rows.push_back({name, id, to_the_second(modified_at)});
      browsed.entries.push_back(
          {{"name", name}, {"kind", "spreadsheet"}, {"id", id}, {"modified_at", format_utc_timestamp(modified_at)}});
    }
    return browsed;
  }
  Browsed browsed{{"tab", "gid", "grid"}};
  for (const TabEntry& tab : list_tabs(access, place, stop)) {
    if (!fold_case(tab.title).contains(fold_case(search))) continue;
    browsed.rows.push_back({tab.title + (tab.hidden ? " (hidden)" : ""), std::to_string(tab.id),
                            fmt::format("{} x {}", with_thousands(tab.rows), with_thousands(tab.columns))});
    browsed.entries.push_back({{"name", tab.title},
                               {"kind", "tab"},
                               {"id", tab.id},
                               {"hidden", tab.hidden},
                               {"rows", tab.rows},
                               {"columns", tab.columns}});
  }
  return browsed;
}

Settings spreadsheet_settings() {
  return {{.name = "spreadsheet",
           .help = "The link to a Google spreadsheet, or its ID.",
           .source = true,
           .affects = Affects::reading,
           .form = {.shown = InForm::always,
                    .help = "Paste its link, or browse those that are shared with the account.",
                    .picks = Picks::places}},
          {.name = "tab",
           .help = "The tab to read. It is remembered by its ID, so a rename does no harm.",
           .fallback = "the link's tab, else the first",
           .source = true,
           .affects = Affects::reading,
           .form = {.shown = InForm::always, .picks = Picks::tabs}}};
}

}  // namespace

const SourceType& google_tab_source_type() {
  static const SourceType type{
      .name = "google_sheet",
      .label = "A Google Sheet",
      .words = "a Google Sheet, which is chosen by spreadsheet and tab",
      .settings = spreadsheet_settings(),
      .offers = {Needs::cells, Needs::connection, Needs::polling},
      .check = [](const Json& settings, Micros /*now*/) { parse_spreadsheet_link(settings.value("spreadsheet", "")); },
      .open = [](const SourceSetup& setup) { return std::make_unique<TabSource>(setup); },
      .title = [](const Json& settings) { return settings.value("tab", "Google spreadsheet"); },
      .dataset =
          [](const StoreAddress& /*address*/, const Item& tab, const std::string& sheet) {
            return DatasetName{fmt::format("{}{}", kSpreadsheetAddress, tab.id.substr(0, tab.id.find(kTabMark))),
                               sheet};
          },
      .browse = browse_spreadsheets,
      .discover = find_google_tables};
  return type;
}

}  // namespace sheaf
