#include "connectors/lists/site_lists.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "base/error.h"
#include "base/ordered_jobs.h"
#include "base/text.h"
#include "connectors/json_reply.h"
#include "connectors/sharepoint/location.h"

namespace sheaf {
namespace {

// Graph takes 12 lookups in one request. A listing drops those past the list's twelfth, even if they are asked for
// alone, and they then look empty. Created By and Modified By may count among them.
constexpr std::size_t kLookupsInRequest = 12;
constexpr std::size_t kLookupsSafeInListing = 10;

std::string subject_of(const ListEntry& list) { return "the list " + in_quotes(list.title); }

[[noreturn]] void fail_list_gone(const ListEntry& list) {
  fail_later("list_not_found", fmt::format("{} was deleted while it was being read.", subject_of(list)), "Try again.");
}

bool lacks_lookup_text(const Json& item, const std::vector<ListColumn>& columns) {
  const Json& fields = member(item, "fields");
  return std::ranges::any_of(columns, [&](const ListColumn& column) {
    return column.is_lookup && fields.contains(column.field + "LookupId") && !fields.contains(column.field);
  });
}

}  // namespace

SiteLists::SiteLists(const ConnectionAccess& access, std::stop_token stop)
    : graph_(std::make_shared<Graph>(access)), stop_(std::move(stop)) {
  Locator locator(graph_, access.settings, stop_);
  locator.find_site();
  site_ = locator.whole_site().value_or("");
  if (site_.empty())
    fail_setting("url", "is a library or a folder, and lists belong to a site.", "Give the site's own address.");
}

std::string SiteLists::resource(const ListEntry& list) const { return site_ + "/lists/" + percent_encode(list.id); }

std::vector<ListEntry> SiteLists::all() {
  std::vector<ListEntry> lists;
  const auto take = [&](const Json& entry) {
    const Json& facet = member(entry, "list");
    if (member(facet, "hidden") == true || text_member(facet, "template").ends_with("Library")) return;
    lists.push_back({text_member(entry, "id"), text_member(entry, "displayName"), text_member(entry, "name"),
                     time_member(entry, "lastModifiedDateTime")});
  };
  if (!graph_->for_each(site_ + "/lists?$select=id,name,displayName,lastModifiedDateTime,list", "the site's lists",
                        take, stop_)) {
    fail_bad_reply(Graph::kName, "no lists for a site that is there");
  }
  std::ranges::sort(lists, path_less, &ListEntry::title);
  return lists;
}

const ListEntry* find_list(const std::vector<ListEntry>& lists, const std::string& wanted, const std::string& last_id) {
  if (const auto same = std::ranges::find(lists, last_id, &ListEntry::id); same != lists.end()) return &*same;
  std::string key = fold_case(trim(wanted));
  constexpr std::string_view kInLink = "/lists/";
  if (const std::size_t start = key.find(kInLink); start != std::string::npos && key.starts_with("https://")) {
    key.erase(0, start + kInLink.size());
    key = fold_case(percent_decode(key.substr(0, key.find_first_of("/?"))));
  }
  for (const auto name : {&ListEntry::title, &ListEntry::segment, &ListEntry::id}) {
    for (const ListEntry& list : lists) {
      if (fold_case(list.*name) == key) return &list;
    }
  }
  return nullptr;
}

ListEntry SiteLists::choose(const std::string& wanted, const std::string& last_id) {
  const std::vector<ListEntry> lists = all();
  if (const ListEntry* found = find_list(lists, wanted, last_id)) return *found;
  const auto titles = std::ranges::to<std::vector>(lists | std::views::transform(&ListEntry::title));
  fail("list_not_found", fmt::format("the connection sees no list {} on {}.", in_quotes(wanted), graph_->site().url()),
       titles.empty()
           ? "Check the site's address, and the connection's access to its lists."
           : fmt::format("{}The lists that it sees are {}.", suggestion(wanted, titles), list_quoted(titles, 50)));
}

std::vector<ListColumn> SiteLists::columns(const ListEntry& list) {
  std::vector<Json> definitions;
  const auto take = [&](const Json& definition) { definitions.push_back(definition); };
  if (!graph_->for_each(resource(list) + "/columns", subject_of(list), take, stop_)) fail_list_gone(list);
  return list_columns(definitions);
}

// Null if the item has been deleted meanwhile.
Json SiteLists::with_lookups(Json item, const ListEntry& list, const std::vector<std::string>& selections) {
  for (const std::string& selection : selections) {
    const auto single = graph_->get(fmt::format("{}/items/{}?$expand=fields($select={})", resource(list),
                                                percent_encode(text_member(item, "id")), selection),
                                    subject_of(list), stop_);
    if (!single) return {};
    if (!member(*single, "fields").is_object()) fail_bad_reply(Graph::kName, "an item without its fields");
    item["fields"].update((*single)["fields"]);
  }
  return item;
}

void SiteLists::read(const ListEntry& list, const std::vector<ListColumn>& columns, std::optional<int> most,
                     const std::function<void(const Json&)>& take) {
  std::vector<std::string> listed{"id"};
  std::vector<std::string> lookups;
  for (const ListColumn& column : columns) {
    const std::string name = percent_encode(column.field);
    if (column.is_lookup) lookups.push_back(fmt::format("{0},{0}LookupId", name));
    if (!column.is_lookup && column.origin == ListColumn::Origin::field) listed.push_back(name);
  }
  std::vector<std::string> selections;
  for (const auto& some : lookups | std::views::chunk(kLookupsInRequest))
    selections.push_back(join({some.begin(), some.end()}, ","));
  const bool asks_singly = lookups.size() > kLookupsSafeInListing;
  if (!asks_singly) listed.append_range(lookups);

  OrderedJobs<Json> jobs(http_concurrency(), [&](const Json& item) {
    if (!item.is_null()) take(item);
  });
  std::unordered_set<std::string> seen;
  const auto consider = [&](const Json& item) {
    if (!member(item, "fields").is_object()) fail_bad_reply(Graph::kName, "an item without its fields");
    const bool is_folder = text_member(member(item, "contentType"), "id").starts_with("0x0120");
    if (is_folder || !seen.insert(text_member(item, "id")).second) return;
    jobs.submit([&, item] {
      return asks_singly || lacks_lookup_text(item, columns) ? with_lookups(item, list, selections) : item;
    });
  };
  // Neither filtered nor sorted: either fails once a list has more than 5,000 items.
  const std::string items = fmt::format("{}/items?$top={}&$expand=fields($select={})", resource(list),
                                        most.value_or(1000), join(listed, ","));
  if (most) {
    const Json page = graph_->get(items, subject_of(list), stop_).value_or(Json());
    std::ranges::for_each(array_member(page, "value"), consider);
  } else if (!graph_->for_each(items, subject_of(list), consider, stop_)) {
    fail_list_gone(list);
  }
  jobs.finish();
  // A list that is deleted answers for each of its items as a deleted item does.
  if (!most && !lookups.empty() && !graph_->get(resource(list) + "?$select=id", subject_of(list), stop_))
    fail_list_gone(list);
}

}  // namespace sheaf
