#pragma once

// The lists of one site, and their items, through Microsoft Graph.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "connectors/lists/list_columns.h"
#include "connectors/sharepoint/graph.h"

namespace sheaf {

struct ListEntry {
  std::string id;
  std::string title;
  std::string segment;  // As its address has it. That stays when the list is renamed.
  Micros modified_at = 0;
};

class SiteLists {
 public:
  SiteLists(const ConnectionAccess& access, std::stop_token stop);

  // Without libraries and hidden lists, in the order of their titles.
  std::vector<ListEntry> all();
  // The one with the ID `last_id` if it is still there, or else the one that `wanted` names or links to.
  ListEntry choose(const std::string& wanted, const std::string& last_id);
  std::vector<ListColumn> columns(const ListEntry& list);
  // Gives `take` each item once, with the values of all these columns under "fields". `most` is for a preview.
  void read(const ListEntry& list, const std::vector<ListColumn>& columns, std::optional<int> most,
            const std::function<void(const Json&)>& take);

 private:
  std::string resource(const ListEntry& list) const;
  Json with_lookups(Json item, const ListEntry& list, const std::vector<std::string>& selections);

  std::shared_ptr<Graph> graph_;
  std::stop_token stop_;
  std::string site_;
};

// The list that was read last, even if it has been renamed. Failing that, the one with this title, address or ID, or
// null.
const ListEntry* find_list(const std::vector<ListEntry>& lists, const std::string& wanted, const std::string& last_id);

}  // namespace sheaf
