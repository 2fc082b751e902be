#include "server/site.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "server/api/identity.h"
#include "server/api/problem.h"
#include "server/routes/route_table.h"
#include "server/serve.h"
#include "server/web/web_file.h"
#include "store/catalog_upkeep.h"

namespace sheaf::server {
namespace {

constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

}  // namespace

Site::Site(ServerOptions options, Services services, LogLine log)
    : options_(std::move(options)), services_(std::move(services)), log_(std::move(log)), router_(route_table()) {}

Reply Site::answer(Request request) {
  const auto start = std::chrono::steady_clock::now();
  request.client = real_client(request);
  if (request.method == "HEAD") request.method = "GET";  // The listener leaves out the body.
  Trace trace;
  Reply reply = dispatch_or_problem(request, trace);
  if (reply.status == 401) {
    // Excel and Power BI wait to be asked for Basic. A browser would put up a password box of its own.
    const bool from_page = !request.header("Sec-Fetch-Site").empty() || !request.header("Referer").empty();
    reply.headers.emplace_back("WWW-Authenticate", from_page ? "Bearer" : "Basic realm=\"Sheaf\"");
  }
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  metrics_.count_request(trace.route, reply.status, took.count());
  // Pages poll, so plain reads would drown the rest. A query can hold users' data.
  if (request.method != "GET" || reply.status >= 400 || reply.more) {
    log_(fmt::format("{} {} {} {} {} {:.0f} ms", request.client, in_quotes(trace.user), request.method, request.path,
                     reply.status, took.count() * 1000));
  }
  return with_standard_headers(std::move(reply));
}

Reply Site::refuse(int status) const {
  return with_standard_headers(problem_reply(
      status, {make_error("bad_request", "this is no whole HTTP request, or its address or headers are too long.",
                          "Keep the address and each header under 8 KiB.")}));
}

Reply Site::dispatch(const Request& request, Trace& trace) const {
  const std::string& path = request.path;
  const bool reads = request.method == "GET";
  if (reads && path == "/api/v1/openapi.json") return json_text_reply(openapi_text());
  if (path.starts_with("/api/v1/")) return router_.answer(services_, request, options_.most_body_bytes, trace);
  if (reads && (path == "/healthz" || path == "/readyz")) {
    trace.route = "health";
    return path == "/readyz" ? readiness() : json_reply({{"status", "ok"}});
  }
  if (reads && path == "/metrics") {
    trace.route = "metrics";
    return {.type = "text/plain; version=0.0.4; charset=utf-8", .body = metrics_.text(identify(services_, request))};
  }
  if (auto file = reads && !path.starts_with("/api/") ? web_file(path) : std::nullopt) {
    trace.route = "web";
    return std::move(*file);
  }
  fail("unknown_route", fmt::format("there is nothing at {}.", in_quotes(path)), "The API is under /api/v1.");
}

// Anyone may ask, so the cause, which names the catalog, goes only to the log.
Reply Site::readiness() const {
  try {
    is_catalog_in_use(services_.home->catalog().database());
  } catch (const Error& error) {
    log_(error.what());
    fail_later("not_ready", "the catalog cannot be read.", "The server's log has the cause.");
  }
  return json_reply({{"status", "ok"}});
}

Reply Site::dispatch_or_problem(const Request& request, Trace& trace) const {
  try {
    return dispatch(request, trace);
  } catch (const Error& error) {
    return problem_reply(error);
  } catch (const std::bad_alloc&) {
    return problem_reply(503, {make_error("out_of_memory", "there was not enough memory.", "Try again later.")});
  } catch (const std::exception& error) {
    log_(fmt::format("Sheaf has a bug in {}: {}", trace.route, error.what()));
    return problem_reply(500, {make_error("internal_error", "Sheaf has a bug.",
                                          "Please report it, with the line that it left in the server's log.")});
  }
}

// Each proxy appends the address that it heard from, so only the end of the list can be believed.
std::string Site::real_client(const Request& request) const {
  std::string client = request.client;
  for (const std::string& hop : split(request.header("X-Forwarded-For"), ',') | std::views::reverse) {
    if (!std::ranges::contains(options_.trusted_proxies, client) || trim(hop).empty()) break;
    client = trim(hop);
  }
  return client;
}

Reply Site::with_standard_headers(Reply reply) const {
  const auto add = [&](const char* name, const char* value) {
    if (!std::ranges::contains(reply.headers | std::views::keys, name)) reply.headers.emplace_back(name, value);
  };
  add("Content-Security-Policy", kContentPolicy);
  add("X-Content-Type-Options", "nosniff");
  add("Referrer-Policy", "same-origin");
  add("Cross-Origin-Resource-Policy", "same-origin");
  add("Cache-Control", "no-store");
  if (services_.https) add("Strict-Transport-Security", "max-age=31536000");
  return reply;
}

}  // namespace sheaf::server
