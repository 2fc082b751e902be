#include "app/connections/explore.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/audit.h"
#include "app/change.h"
#include "app/permissions.h"
#include "base/error.h"
#include "base/text.h"
#include "store/open_connection.h"

namespace sheaf {
namespace {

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

}  // namespace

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

Browsed browse_connection(const Context& context, const BrowseRequest& request, const std::stop_token& stop) {
  const OpenConnection open(context.home(), permitted_connection(context, request.connection), true);
  require_readable(open.type(), open.access().name);
  return open.type().sources().front()->browse(open.access(), request.place, request.search, stop);
}

}  // namespace sheaf
