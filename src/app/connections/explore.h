// Trying a connection, and looking at what it reaches.
#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "app/context.h"
#include "connectors/connection.h"

namespace sheaf {

struct ConnectionTest {
  std::string connection;
  std::vector<TestStep> steps;

  bool passed() const;
  bool try_later() const;
};

void to_json(Json& json, const ConnectionTest& test);

ConnectionTest test_connection(const Context& context, const std::string& name, const std::stop_token& stop);

struct BrowseRequest {
  std::string connection;
  std::string place;   // A folder of a file store, or a spreadsheet's link or ID. Empty for the top.
  std::string search;  // Keeps the names that hold it, in any letter case.
};

// A folder's items, the folders first; the spreadsheets of a Google account; or the tabs of one.
Browsed browse_connection(const Context& context, const BrowseRequest& request, const std::stop_token& stop);

}  // namespace sheaf
