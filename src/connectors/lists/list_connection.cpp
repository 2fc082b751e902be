#include "connectors/lists/list_connection.h"

#include <algorithm>

#include "base/text.h"
#include "connectors/lists/list_source.h"
#include "connectors/lists/site_lists.h"
#include "connectors/sharepoint/sharepoint_connection.h"

namespace sheaf {
namespace {

std::vector<TestStep> test_lists(const ConnectionAccess& access, const std::stop_token& stop) {
  TestSteps steps;
  Graph graph(access);
  test_graph_token(steps, graph, access, stop);
  steps.run("lists", [&](Findings&) { return count_of(std::ssize(SiteLists(access, stop).all()), "list"); });
  return steps.finish();
}

}  // namespace

// It signs in just as a connection to a library does. It is a type of its own so that whoever may read a library
// through a connection does not get the site's lists too.
ConnectionType list_connection_type() {
  ConnectionType type = sharepoint_connection_type();
  type.name = "sharepoint_lists";
  type.summary = "The lists of a site on SharePoint Online";
  type.look.title = "SharePoint Lists";
  type.look.icon = "database";
  std::erase_if(type.settings, [](const Setting& one) { return one.name == "library" || one.name == "allow_write"; });
  std::ranges::find(type.settings, "url", &Setting::name)->help =
      "The address of the site, or of one of its lists, as copied from the browser.";
  type.prepare = [prepare_sign_in = type.prepare](Json& settings) {
    const std::string url = settings["url"];
    settings["url"] = url.substr(0, ascii_lower(url).find("/lists/"));
    prepare_sign_in(settings);
  };
  type.test = test_lists;
  type.open_store = nullptr;
  type.other_sources = {&list_source_type()};
  type.destination.reset();
  return type;
}

}  // namespace sheaf
