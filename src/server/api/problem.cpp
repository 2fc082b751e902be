#include "server/api/problem.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/codes/codes.h"
#include "base/json.h"

namespace sheaf::server {
namespace {

const Finding& first_error(const Findings& findings) {
  return *std::ranges::find(findings, Severity::error, &Finding::severity);
}

int status_of(const Error& error) {
  if (const int status = codes::http_status(first_error(error.findings()).code)) return status;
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
