#include "app/connections/explore.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/audit.h"
#include "app/change.h"
#include "app/permissions.h"
#include "base/error.h"
#include "base/text.h"
#include "connectors/file_target.h"
#include "store/open_connection.h"

namespace sheaf {
namespace {

bool name_holds(std::string_view name, const std::string& search) {
  return fold_case(name).contains(fold_case(search));
}

std::vector<Item> folder_items(FileStore& store, const BrowseRequest& request, const std::stop_token& stop) {
  std::vector<std::string> names = split(request.place, '/');
  std::erase_if(names, [](const std::string& name) { return name.empty() || name == "."; });
  const auto found = std::ranges::contains(names, "..") ? std::nullopt : store.find(join(names, "/"), stop);
  if (!found) {
    fail("no_files", fmt::format("the connection reaches no folder {}.", in_quotes(request.place)),
         "Browse the folder above it to see what is there. Paths start at the connection's top, and cannot leave it.");
  }
  std::vector<Item> items = found->is_folder ? store.list(*found, stop) : std::vector{*found};
  std::erase_if(items, [&](const Item& item) {
    return item.path == kStagingFolder || !name_holds(file_name(item.path), request.search);
  });
  std::ranges::sort(items, [](const Item& left, const Item& right) {
    return left.is_folder != right.is_folder ? left.is_folder : path_less(left.path, right.path);
  });
  return items;
}

void save_learnt_settings(const Context& context, const Connection& tested, const std::vector<TestStep>& steps) {
  Catalog& catalog = context.catalog();
  Connection connection = tested;
  for (const TestStep& step : steps) {
    for (const auto& [name, value] : step.learnt) connection.settings[name] = value;
  }
  if (connection.settings == tested.settings) return;
  auto transaction = catalog.begin();
  const Connection current = catalog.connection_by_id(tested.id);
  if (current.name != tested.name || current.settings != tested.settings || current.secrets != tested.secrets) {
    fail_later("settings_changed", "the connection was changed during the test.", "Test it again.");
  }
  // In the order that a declaration gets, so that applying it again changes nothing.
  connection.settings = check_settings(connection_type(connection.type).settings, connection.settings);
  catalog.save_connection(connection);
  audit(context, "connection.update", connection.name,
        join(differing_keys(tested.settings, connection.settings), ", "));
  transaction.commit();
}

Json entry_json(const Item& item) {
  return {{"path", item.path},
          {"kind", item.is_folder ? "folder" : "file"},
          {"size", item.size},
          {"modified_at", format_utc_timestamp(item.modified_at)}};
}

Json entry_json(const SpreadsheetEntry& spreadsheet) {
  return {{"name", spreadsheet.name},
          {"kind", "spreadsheet"},
          {"id", spreadsheet.id},
          {"modified_at", format_utc_timestamp(spreadsheet.modified_at)}};
}

Json entry_json(const TabEntry& tab) {
  return {{"name", tab.title},    {"kind", "tab"},    {"id", tab.id},
          {"hidden", tab.hidden}, {"rows", tab.rows}, {"columns", tab.columns}};
}

}  // namespace

Json listing_json(const Listing& listing) {
  Json all = Json::array();
  std::visit(
      [&](const auto& entries) {
        for (const auto& entry : entries) all.push_back(entry_json(entry));
      },
      listing);
  return all;
}

bool ConnectionTest::passed() const {
  return std::ranges::none_of(steps, [](const TestStep& step) { return has_error(step.findings); });
}

bool ConnectionTest::try_later() const { return std::ranges::any_of(steps, &TestStep::try_later); }

void to_json(Json& json, const ConnectionTest& test) {
  json = Json::object();
  if (!test.connection.empty()) json["connection"] = test.connection;
  json["status"] = test.passed() ? "succeeded" : "failed";
  if (test.try_later()) json["retry"] = true;
  json["steps"] = Json::array();
  Findings findings;
  for (const TestStep& step : test.steps) {
    json["steps"].push_back({{"name", step.name}, {"passed", !has_error(step.findings)}, {"detail", step.detail}});
    append(findings, step.findings);
  }
  json["findings"] = findings;
}

ConnectionTest test_connection(const Context& context, const std::string& name, const std::stop_token& stop) {
  const Connection connection = permitted_connection(context, name);
  require_writable(context);  // It may pin a host key.
  const OpenConnection open(context.home(), connection, true);
  ConnectionTest test{connection.name, open.type().test(open.access(), stop)};
  throw_if_cancelled(stop);
  save_learnt_settings(context, connection, test.steps);
  return test;
}

Listing browse_connection(const Context& context, const BrowseRequest& request, const std::stop_token& stop) {
  const OpenConnection open(context.home(), permitted_connection(context, request.connection), true);
  require_readable(open.type(), open.access().name);
  if (open.type().name != kGoogleSheetsType)
    return folder_items(*open.type().open_store(open.access(), stop), request, stop);
  if (request.place.empty()) return list_spreadsheets(open.access(), request.search, stop);
  std::vector<TabEntry> tabs = list_tabs(open.access(), request.place, stop);
  std::erase_if(tabs, [&](const TabEntry& tab) { return !name_holds(tab.title, request.search); });
  return tabs;
}

}  // namespace sheaf
