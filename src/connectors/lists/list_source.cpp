#include "connectors/lists/list_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/glob.h"
#include "base/limits.h"
#include "base/text.h"
#include "connectors/lists/list_values.h"
#include "connectors/lists/site_lists.h"
#include "connectors/survey.h"

namespace sheaf {
namespace {

constexpr int kPreviewedItems = 100;

std::vector<Column> table_columns(const std::vector<ListColumn>& columns) {
  return std::ranges::to<std::vector>(columns | std::views::transform(&ListColumn::column));
}

class ListSource final : public TableSource {
 public:
  explicit ListSource(const SourceSetup& setup) : setup_(setup), lists_(*setup.connection, setup.stop) {}

  Traits traits() const override { return {.activity = "reading the list"}; }

  SourceListing list(const std::string& last_id) override {
    list_ = lists_.choose(setup_.settings.value("list", ""), last_id);
    return {.files = {{.item = {.id = list_.id, .path = list_.title}}}};
  }

  ReadResult read(const FileRequest& /*request*/, PartSink& sink, const Effort& /*effort*/) override {
    const std::vector<ListColumn> columns = lists_.columns(list_);
    ListValues values(columns, list_.title, setup_.settings.value("site_timezone", ""));
    TypedRows rows(sink, table_columns(columns));
    std::int64_t cells = 0;
    lists_.read(list_, columns, setup_.is_preview ? std::optional(kPreviewedItems) : std::nullopt,
                [&](const Json& item) {
                  limits().cells.check(cells += std::ssize(columns), "the number of cells");
                  rows.add(values.row(item));
                });
    rows.finish(values.findings());
    return {};
  }

  SourceCells cells(const Place& /*place*/, const CellRange& /*window*/) override {
    fail("no_source_cells", "a SharePoint list has items, and no cells.", "Open the item with this ID in SharePoint.");
  }

 private:
  SourceSetup setup_;
  SiteLists lists_;
  ListEntry list_;
};

Browsed browse_lists(const ConnectionAccess& access, const std::string& /*place*/, const std::string& search,
                     const std::stop_token& stop) {
  Browsed browsed{{"list", "id", "modified"}};
  for (const ListEntry& list : SiteLists(access, stop).all()) {
    if (!fold_case(list.title).contains(fold_case(search))) continue;
    browsed.rows.push_back({list.title, list.id, to_the_second(list.modified_at)});
    browsed.entries.push_back({{"name", list.title},
                               {"kind", "list"},
                               {"id", list.id},
                               {"modified_at", format_utc_timestamp(list.modified_at)}});
  }
  return browsed;
}

Found find_lists(const Survey& survey, const ConnectionAccess& access, const std::stop_token& stop) {
  SiteLists site(access, stop);
  const std::vector<ListEntry> lists = site.all();
  Found found{.advice = "Check the site's address, the pattern, and the connection's access to the site's lists."};
  std::map<const ListEntry*, const ExistingTable*> readers;
  for (const ExistingTable& datasource : survey.datasources()) {
    if (const ListEntry* list = find_list(lists, datasource.settings.value("list", ""), datasource.last_id())) {
      readers.try_emplace(list, &datasource);
    } else if (survey.option("pattern").empty()) {
      found.stale.push_back(datasource.name);
    }
  }
  for (const ListEntry& list : lists) {
    if (!survey.option("pattern").empty() && !wildcard_match(survey.option("pattern"), list.title)) continue;
    found.tables.push_back({.name = table_name({list.title}),
                            .source = {{"list", list.title}},
                            .known = readers[&list],
                            .columns = table_columns(site.columns(list))});
  }
  return found;
}

Settings list_settings() {
  return {{.name = "list",
           .help = "A SharePoint list, by its name or its link. It is remembered by its ID, so a rename does no harm.",
           .source = true,
           .affects = Affects::reading,
           .form = {.shown = InForm::always, .picks = Picks::places}},
          {.name = "site_timezone",
           .help = "The time zone of the list's site, such as Pacific/Auckland. It tells which day a date is.",
           .fallback = "the one that the dates show",
           .form = {.label = "Time zone of the site"}}};
}

}  // namespace

const SourceType& list_source_type() {
  static const SourceType type{
      .name = "sharepoint_list",
      .label = "A SharePoint list",
      .words = "a SharePoint list, whose columns have their own names and types",
      .settings = list_settings(),
      .offers = {Needs::connection, Needs::polling},
      .check = [](const Json& settings, Micros /*now*/) { ListValues({}, "", settings.value("site_timezone", "")); },
      .open = [](const SourceSetup& setup) { return std::make_unique<ListSource>(setup); },
      .title = [](const Json& settings) { return settings.value("list", ""); },
      .dataset =
          [](const StoreAddress& address, const Item& list, const std::string& /*sheet*/) {
            return DatasetName{address.space, address.top + "/Lists/" + list.path};
          },
      .browse = browse_lists,
      .discover = find_lists};
  return type;
}

}  // namespace sheaf
