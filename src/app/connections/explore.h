// Trying a connection, and looking at what it reaches.
#pragma once

#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include "app/context.h"
#include "connectors/connection.h"
#include "connectors/google/google_sheets.h"

namespace sheaf {

struct ConnectionTest {
  std::string connection;
  std::vector<TestStep> steps;

  bool passed() const;
  bool try_later() const;
};

void to_json(Json& json, const ConnectionTest& test);

ConnectionTest test_connection(const Context& context, const std::string& name, const std::stop_token& stop);

using Listing = std::variant<std::vector<Item>, std::vector<SpreadsheetEntry>, std::vector<TabEntry>>;

// An array with an object for each entry.
Json listing_json(const Listing& listing);

struct BrowseRequest {
  std::string connection;
  std::string place;   // A folder of a file store, or a spreadsheet's link or ID. Empty for the top.
  std::string search;  // Keeps the names that hold it, in any letter case.
};

// A folder's items, the folders first; the spreadsheets of a Google account; or the tabs of one.
Listing browse_connection(const Context& context, const BrowseRequest& request, const std::stop_token& stop);

}  // namespace sheaf
