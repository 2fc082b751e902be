#include "app/connections/login.h"

#include <fmt/format.h>

#include <utility>

#include "app/audit.h"
#include "app/permissions.h"
#include "base/digest.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "connectors/json_reply.h"
#include "connectors/sharepoint/entra.h"
#include "connectors/sharepoint/user_login.h"
#include "store/open_connection.h"

namespace sheaf {
namespace {

Connection connection_for_login(const Context& context, const std::string& name) {
  Connection connection = permitted_connection(context, name);
  require_connection_change(context, connection);
  if (!signs_in_as_user(connection.settings)) {
    fail_usage("no_user_sign_in", fmt::format("nobody signs in to the connection {}.", in_quotes(connection.name)),
               "Only a connection to SharePoint with auth: user takes a sign-in.", {},
               {action_fix("Test this one", "connection test", connection.name)});
  }
  return connection;
}

std::string login_subject(const Context& context, const Connection& connection) {
  return Digest().add(context.user().id).add(json_line(connection.settings)).hex();
}

// A ticket passes through the browser, so it is encrypted and signed.
std::string seal_ticket(const Context& context, const Connection& connection, Json ticket) {
  ticket["connection"] = connection.id;
  ticket["subject"] = login_subject(context, connection);
  ticket["began"] = context.home().clock().now();
  return context.home().secrets().encrypt(json_line(ticket));
}

[[noreturn]] void refuse_ticket() {
  fail("stale_sign_in", "this sign-in was begun too long ago, by someone else, or before the connection was changed.",
       "Begin it again.");
}

// `part` is what a ticket of the expected kind holds.
Json open_ticket(const Context& context, const std::string& sealed, const char* part) {
  require_writable(context);
  Json ticket = parse_leniently(context.home().secrets().decrypt(sealed).value_or(""));
  const Micros began = integer_member(ticket, "began").value_or(0);
  if (text_member(ticket, part).empty() || context.home().clock().now() > began + kLoginLifetime) refuse_ticket();
  return ticket;
}

// The user allowed what the settings asked for at the beginning, and nothing else.
Connection ticket_connection(const Context& context, const Json& ticket) {
  Connection connection = context.catalog().connection_by_id(text_member(ticket, "connection"));
  if (login_subject(context, connection) != text_member(ticket, "subject")) refuse_ticket();
  require_connection_change(context, connection);
  return connection;
}

std::string save_sign_in(const Context& context, const Json& ticket, const std::string& refresh_token) {
  auto transaction = context.catalog().begin();
  Connection connection = ticket_connection(context, ticket);
  connection.secrets[kRefreshToken] = context.home().secrets().encrypt(refresh_token);
  connection.authorized_by = context.user().id;
  connection.authorized_at = context.home().clock().now();
  context.catalog().save_connection(connection);
  audit(context, "connection.login", connection.name);
  transaction.commit();
  return connection.name;
}

}  // namespace

BrowserLogin begin_login(const Context& context, const std::string& connection, const std::string& redirect_uri) {
  const Connection found = connection_for_login(context, connection);
  const CodeRequest request{redirect_uri, random_hex(32)};
  std::string state = seal_ticket(context, found, {{"redirect", redirect_uri}, {"verifier", request.verifier}});
  return {authorize_url(found.settings, request, state), state};
}

std::string complete_login(const Context& context, std::string_view query, const std::stop_token& stop) {
  const Json ticket = open_ticket(context, field_value(query, "state").value_or(""), "verifier");
  const OpenConnection open(context.home(), ticket_connection(context, ticket), true);
  const CodeRequest request{text_member(ticket, "redirect"), text_member(ticket, "verifier")};
  return save_sign_in(context, ticket, redeem_code(open.access(), request, query, stop));
}

DeviceLogin begin_device_login(const Context& context, const std::string& connection, const std::stop_token& stop) {
  const Connection found = connection_for_login(context, connection);
  const OpenConnection open(context.home(), found, true);
  const DeviceCode code = request_device_code(open.access(), stop);
  const Json ticket{{"code", code.device_code}, {"interval", code.interval}, {"expires", code.expires_at}};
  return {code.page, code.user_code, seal_ticket(context, found, ticket)};
}

std::string complete_device_login(const Context& context, const std::string& ticket, const std::stop_token& stop) {
  const Json opened = open_ticket(context, ticket, "code");
  const OpenConnection open(context.home(), ticket_connection(context, opened), true);
  const DeviceCode code{.device_code = opened["code"], .interval = opened["interval"], .expires_at = opened["expires"]};
  return save_sign_in(context, opened, await_device_code(open.access(), code, stop));
}

}  // namespace sheaf
