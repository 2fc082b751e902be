#include "server/api/problem.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "app/permissions.h"
#include "base/json.h"

namespace sheaf::server {
namespace {

const Finding& first_error(const Findings& findings) {
  return *std::ranges::find(findings, Severity::error, &Finding::severity);
}

int status_of(const Error& error) {
  static const std::map<std::string_view, int> by_code = {
      {"cross_site", 403},        {"unknown_route", 404},  {"unknown_run", 404},       {"unknown_version", 404},
      {"client_stalled", 408},    {"name_taken", 409},     {"datasource_in_use", 409}, {"last_administrator", 409},
      {"already_running", 409},   {"channel_in_use", 409}, {"folder_not_empty", 409},  {"no_version", 409},
      {"connection_in_use", 409}, {"body_too_large", 413}, {"internal_error", 500},    {"stale_write", 409},
      {"take_over_needed", 409}};
  if (const int status = refusal_status(error.findings())) return status;
  if (const auto known = by_code.find(first_error(error.findings()).code); known != by_code.end()) return known->second;
  if (error.failure() == Failure::try_later || error.failure() == Failure::cancelled) return 503;
  return error.failure() == Failure::usage ? 400 : 422;
}

std::string_view status_title(int status) {
  switch (status) {
    case 401: return "Unauthorized";
    case 403: return "Forbidden";
    case 404: return "Not Found";
    case 405: return "Method Not Allowed";
    case 408: return "Request Timeout";
    case 409: return "Conflict";
    case 413: return "Content Too Large";
    case 414: return "URI Too Long";
    case 416: return "Range Not Satisfiable";
    case 422: return "Unprocessable Content";
    case 429: return "Too Many Requests";
    case 500: return "Internal Server Error";
    case 503: return "Service Unavailable";
    default: return "Bad Request";
  }
}

}  // namespace

Reply problem_reply(int status, const Findings& findings) {
  const Finding& cause = first_error(findings);
  return {.status = status,
          .type = "application/problem+json",
          .body = json_line({{"type", "about:blank"},
                             {"title", status_title(status)},
                             {"status", status},
                             {"detail", describe(cause)},
                             {"code", cause.code},
                             {"findings", findings}}) +
                  '\n'};
}

Reply problem_reply(const Error& error) { return problem_reply(status_of(error), error.findings()); }

void fail_request(std::string message) {
  fail_usage("bad_request", std::move(message), "/api/v1/openapi.json describes what each route takes.");
}

}  // namespace sheaf::server
