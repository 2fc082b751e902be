#include "connectors/google/google_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/glob.h"
#include "base/text.h"
#include "connectors/google/google_client.h"
#include "connectors/sample.h"

namespace sheaf {
namespace {

class GoogleTables {
 public:
  GoogleTables(const Survey& survey, const ConnectionAccess& access, const std::stop_token& stop)
      : survey_(survey), access_(access), stop_(stop) {}

  Found find() {
    const std::vector<std::string> ids = spreadsheet_ids();
    for (std::size_t i = 0; i < ids.size(); ++i) {
      survey_.show(i, ids.size());
      examine(ids[i]);
    }
    if (!survey_.option("path").empty() || !survey_.option("pattern").empty()) return std::move(found_);
    for (const ExistingTable& datasource : survey_.datasources()) {
      const std::string id = link_of(datasource).id;
      if (!std::ranges::contains(ids, id) && !can_open(id)) found_.stale.push_back(datasource.name);
    }
    return std::move(found_);
  }

 private:
  static SpreadsheetLink link_of(const ExistingTable& datasource) {
    return parse_spreadsheet_link(datasource.settings.value("spreadsheet", ""));
  }

  // A tab is remembered by its ID, so one that the link names may since have been renamed.
  static const TabEntry* tab_of(const ExistingTable& datasource, const std::vector<TabEntry>& tabs) {
    const std::optional<std::int64_t> id = link_of(datasource).tab_id;
    const std::string title = fold_case(datasource.settings.value("tab", ""));
    auto tab = std::ranges::find_if(tabs, [&](const TabEntry& one) { return fold_case(one.title) == title; });
    if (tab == tabs.end() && id) tab = std::ranges::find(tabs, *id, &TabEntry::id);
    if (title.empty() && !id) tab = tabs.begin();
    return tab == tabs.end() ? nullptr : &*tab;
  }

  std::vector<std::string> spreadsheet_ids() const {
    if (!survey_.option("path").empty()) return {parse_spreadsheet_link(survey_.option("path")).id};
    const std::string pattern = survey_.option("pattern");
    std::vector<std::string> ids;
    for (const SpreadsheetEntry& entry : GoogleClient(access_).list_spreadsheets(stop_)) {
      if (pattern.empty() || wildcard_match(pattern, entry.name)) ids.push_back(entry.id);
    }
    return ids;
  }

  // Drive does not list a spreadsheet that is open to anyone with its link.
  bool can_open(const std::string& id) const {
    try {
      list_tabs(access_, id, stop_);
      return true;
    } catch (const Error& error) {
      if (error.failure() != Failure::failed) throw;
      return false;
    }
  }

  void examine(const std::string& id) {
    const std::vector<TabEntry> tabs = list_tabs(access_, id, stop_);
    std::map<std::int64_t, const ExistingTable*> readers;
    for (const ExistingTable& datasource : survey_.datasources()) {
      if (link_of(datasource).id != id) continue;
      const TabEntry* tab = tab_of(datasource, tabs);
      if (tab == nullptr) {
        found_.stale.push_back(datasource.name);
      } else if (datasource.settings.value("range", "") == survey_.option("range")) {
        readers.try_emplace(tab->id, &datasource);
      }
    }
    for (const TabEntry& tab : tabs) sample_tab(id, tab, readers[tab.id]);
  }

  void sample_tab(const std::string& id, const TabEntry& entry, const ExistingTable* known) {
    const std::string link = fmt::format("https://docs.google.com/spreadsheets/d/{}/edit#gid={}", id, entry.id);
    FoundTable table{.source = {{"spreadsheet", link}, {"tab", entry.title}}, .known = known};
    std::string title = id;
    try {
      const GoogleTab tab = read_google_tab(access_,
                                            {.spreadsheet = id,
                                             .tab_id = entry.id,
                                             .range = survey_.option("range"),
                                             .spool_folder = temporary_folder(),
                                             .first_page_only = true},
                                            stop_);
      title = tab.spreadsheet_title;
      const Sample sample = survey_.sample(table, [&](const ReadSettings& settings) {
        return sample_sheet(*tab.workbook, title, settings.common, survey_.sample_rows(), stop_);
      });
      table.name = table_name({table_name({title}) + " " + entry.title});
      found_.add_sheet(std::move(table), sample);
    } catch (const Error& error) {
      found_.findings.push_back(unreadable_warning(error, title));
    }
  }

  const Survey& survey_;
  const ConnectionAccess& access_;
  const std::stop_token& stop_;
  Found found_{.advice = "Share spreadsheets with the connection's account, or give one's link as path."};
};

}  // namespace

Found find_google_tables(const Survey& survey, const ConnectionAccess& access, const std::stop_token& stop) {
  return GoogleTables(survey, access, stop).find();
}

}  // namespace sheaf
