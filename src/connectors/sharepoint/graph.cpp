#include "connectors/sharepoint/graph.h"

#include <fmt/format.h>

#include <unordered_set>

#include "base/error.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"
#include "connectors/json_reply.h"
#include "connectors/sharepoint/entra.h"

namespace sheaf {
namespace {

constexpr std::size_t kMostListingPages = 20'000;
constexpr std::int64_t kMostListingEntries = 1'000'000;
constexpr int kMostRedirects = 5;

// The outer code, then those of the inner errors.
std::vector<std::string> graph_error_codes(const HttpReply& reply) {
  const Json body = parse_leniently(reply.body);
  std::vector<std::string> codes;
  for (const Json* error = &member(body, "error"); error->is_object();) {
    const std::string code = text_member(*error, "code");
    if (!code.empty()) codes.push_back(code.substr(0, 60));
    error = &member(*error, error->contains("innerError") ? "innerError" : "innererror");
  }
  return codes;
}

}  // namespace

std::string graph_status(const HttpReply& reply) {
  std::vector<std::string> parts = graph_error_codes(reply);
  parts.insert(parts.begin(), fmt::format("HTTP {}", reply.status));
  return join(parts, ", ");
}

Graph::Graph(const ConnectionAccess& access)
    : as_user_(signs_in_as_user(access.settings)),
      client_id_(text_member(access.settings, "client_id")),
      site_(parse_site_address(text_member(access.settings, "url"))),
      service_{kName, graph_base()},
      session_(access.shared, access.clock, access.person_waiting,
               fmt::format("{} {} {}", service_.base, entra_url(access.settings, "token"), client_id_),
               [this, access](const std::stop_token& stop) { return sign_in_to_graph(session_, access, stop); }) {}

HttpReply Graph::request(const std::string& resource, const std::stop_token& stop) {
  return session_.get(service_, address_of(resource), stop);
}

HttpReply Graph::send(const HttpRequest& request, const std::stop_token& stop) {
  const auto attempt = [&] {
    HttpReply reply = session_.send(service_, request, stop);
    if (reply.status == 507) reply.verdict = HttpReply::Verdict::answered;  // No wait frees the site's quota.
    return reply;
  };
  return session_.retrier().run(kName, attempt, stop);
}

void Graph::try_once(const HttpRequest& request) {
  try {
    session_.send(service_, request, {});
  } catch (const Error&) {  // The failure that led here is the one to report.
    return;
  }
}

std::optional<Json> Graph::object_in(const HttpReply& reply, const std::string& subject) const {
  if (reply.status == 404) return std::nullopt;
  if (reply.status != 200) refuse(reply, subject);
  return std::optional<Json>(std::in_place, reply_object(kName, reply));
}

std::optional<Json> Graph::get(const std::string& resource, const std::string& subject, const std::stop_token& stop) {
  return object_in(request(resource, stop), subject);
}

bool Graph::for_each(const std::string& resource, const std::string& subject,
                     const std::function<void(const Json&)>& take, const std::stop_token& stop) {
  std::unordered_set<std::string> followed;
  std::int64_t entries = 0;
  for (auto page = get(resource, subject, stop); page;) {
    const Json& values = member(*page, "value");
    if (!values.is_array()) fail_bad_reply(kName, fmt::format("a page of {} without its entries", subject));
    for (const Json& entry : values) take(entry);
    entries += std::ssize(values);
    if (member(*page, "@odata.nextLink").is_null()) return true;
    const std::string next = text_member(*page, "@odata.nextLink");
    if (!service_.serves(next)) {
      fail_bad_reply(kName, fmt::format("a link to the next page of {} that leads to another server", subject));
    }
    if (!followed.insert(next).second || followed.size() > kMostListingPages || entries > kMostListingEntries) {
      fail_bad_reply(kName, fmt::format("a listing of {} that does not end", subject));
    }
    page = object_in(session_.get(service_, next, stop), subject);
  }
  return false;
}

// The address of the content is short-lived, so each attempt asks for it anew.
HttpReply Graph::download_once(HttpRequest request, const Item& file, const std::stop_token& stop) {
  HttpReply reply = session_.send(service_, request, stop);
  for (int hop = 0; hop < kMostRedirects && !reply.location.empty(); ++hop) {
    request.url = reply.location;
    reply = session_.send(service_, request, stop);
    if (reply.status == 401) reply.verdict = HttpReply::Verdict::failed_for_now;
  }
  // The listed size is often wrong for Office files, so it counts only when the reply states no length of its own.
  if (reply.ok() && reply.open_ended && request.into->size() < file.size) {
    return {.verdict = HttpReply::Verdict::failed_for_now, .problem = "the download was cut short"};
  }
  return reply;
}

bool Graph::download(const std::string& resource, const Item& file, const File& into,
                     std::optional<std::int64_t> first_bytes, const std::stop_token& stop) {
  const auto refuse_size = [&] { limits().file_bytes.refuse("the size of the file", {.file = file.path}); };
  if (file.size > limits().file_bytes.value) refuse_size();
  const HttpRequest request{
      .url = address_of(resource), .into = &into, .most_bytes = first_bytes.value_or(limits().file_bytes.value)};
  const HttpReply reply = session_.retrier().run(kName, [&] { return download_once(request, file, stop); }, stop);
  if (reply.too_large && !first_bytes) refuse_size();
  if (reply.status == 403) {
    fail("download_refused",
         fmt::format("SharePoint lists this file but will not hand it over ({}).", graph_status(reply)),
         "See in SharePoint whether it is flagged as malware or under a policy that blocks downloads. Replace it, or "
         "leave it out with exclude.",
         {.file = file.path});
  }
  if (reply.status != 200 && reply.status != 404) refuse(reply, in_quotes(file.path));
  return reply.status == 200;
}

void Graph::refuse(const HttpReply& reply, const std::string& subject) const {
  const std::string status = graph_status(reply);
  if (is_denial(reply) && as_user_) {
    fail("access_denied", fmt::format("the account signed in, but may not read {} ({}).", subject, status),
         fmt::format("Open it in a browser with the same account. If that works, ask an administrator three things: "
                     "whether the application has admin consent to Sites.Read.All and Files.Read.All; whether guest "
                     "accounts are restricted, if yours is one; and, in a Multi-Geo tenant, for access to the root "
                     "site https://{} as well.",
                     site_.host));
  }
  if (is_denial(reply)) {
    fail("access_denied", fmt::format("the application signed in, but may not read {} ({}).", subject, status),
         fmt::format("Give admin consent to the Microsoft Graph application permission Sites.Selected, and grant the "
                     "application {} the role read on the site {}: POST /sites/{{id}}/permissions, or "
                     "Grant-PnPAzureADAppSitePermission in PnP PowerShell.",
                     client_id_, site_.url()));
  }
  if (reply.status == 423) {
    fail("site_locked", fmt::format("the site {} is locked or archived ({}).", site_.url(), status),
         "Ask a SharePoint administrator to unlock or reactivate it.");
  }
  fail("request_refused", fmt::format("SharePoint refused the request for {} ({}).", subject, status),
       "Test the connection, and try again.", {}, {action_fix("Test the connection", "connection test")});
}

}  // namespace sheaf
