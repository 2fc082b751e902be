#include "connectors/google/google_client.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "connectors/google/service_account.h"
#include "connectors/json_reply.h"

namespace sheaf {
namespace {

constexpr int kSheetsReadsAMinute = 60;
constexpr std::int64_t kMostSheetsReplyBytes = 48 << 20;  // With the parser's index, a page stays near 100 MiB.
constexpr std::size_t kMostDrivePages = 1000;

struct GoogleRefusal {
  std::string status;
  std::string message;
  std::vector<std::string> reasons;
  std::string link;  // To the page that enables an API.
  bool blames_field = false;

  explicit GoogleRefusal(const HttpReply& reply) {
    const Json body = parse_leniently(reply.body);
    const Json& error = member(body, "error");
    status = text_member(error, "status");
    message = text_member(error, "message");
    for (const Json& detail : array_member(error, "errors")) reasons.push_back(text_member(detail, "reason"));
    for (const Json& detail : array_member(error, "details")) {
      reasons.push_back(text_member(detail, "reason"));
      blames_field |= detail.contains("fieldViolations");
      for (const Json& help : array_member(detail, "links")) link = link.empty() ? text_member(help, "url") : link;
      if (auto url = text_member(member(detail, "metadata"), "activationUrl"); !url.empty()) link = url;
    }
  }

  bool has(const char* reason) const { return std::ranges::contains(reasons, reason); }
  bool api_is_off() const { return has("SERVICE_DISABLED") || has("accessNotConfigured"); }
  std::string how_to_enable() const {
    return link.empty() ? "Enable it in the Google Cloud console, under APIs & Services, and wait a minute."
                        : fmt::format("Enable it at {} and wait a minute.", link);
  }
};

// Only a connection that is a store of files may download them.
std::string scopes_of(const ConnectionType& type) {
  return fmt::format("{0}spreadsheets.readonly {0}drive.{1}readonly", "https://www.googleapis.com/auth/",
                     type.open_store ? "" : "metadata.");
}

[[noreturn]] void fail_google_request(std::string_view service, const HttpReply& reply) {
  fail("request_refused",
       fmt::format("{} refused the request (HTTP {}, {}).", service, reply.status,
                   in_quotes(GoogleRefusal(reply).message)),
       "Test the connection, and try again.", {}, {action_fix("Test the connection", "connection test")});
}

}  // namespace

GoogleClient::GoogleClient(const ConnectionAccess& access)
    : email_(text_member(access.settings, "email")),
      sheets_{kSheets, service_address("GOOGLE__SHEETS_BASE", "https://sheets.googleapis.com"),
              [this](const std::stop_token& stop) { retrier().pace(kSheets, email_, kSheetsReadsAMinute, stop); }},
      drive_{kDrive, service_address("GOOGLE__DRIVE_BASE", "https://www.googleapis.com")},
      session_(access.shared, access.clock, access.person_waiting,
               fmt::format("{} {} {} {}", sheets_.base, drive_.base, google_token_url(), email_),
               [this, access](const std::stop_token& stop) {
                 return sign_in_with_key(session_, parse_service_account_key(access.secret("key")),
                                         scopes_of(access.type), access.clock, stop);
               }) {}

HttpReply GoogleClient::try_spreadsheet(const std::string& id, Fields query, const std::stop_token& stop) {
  query.emplace_back("prettyPrint", "false");
  const std::string url = fmt::format("{}/v4/spreadsheets/{}?{}", sheets_.base, id, encode_fields(query));
  return session_.send(sheets_, {.url = url, .most_bytes = kMostSheetsReplyBytes}, stop);
}

HttpReply GoogleClient::get_spreadsheet(const std::string& id, const Fields& query, const std::stop_token& stop) {
  return retrier().run(kSheets, [&] { return try_spreadsheet(id, query, stop); }, stop);
}

bool GoogleClient::range_is_gone(const HttpReply& reply) {
  if (reply.status != 400) return false;
  const std::string message = GoogleRefusal(reply).message;
  return message.starts_with("Unable to parse range") || message.contains("exceeds grid limits");
}

void GoogleClient::refuse_spreadsheet(const HttpReply& reply, const std::string& id) const {
  const GoogleRefusal refusal(reply);
  if (refusal.api_is_off()) {
    fail("sheets_api_off", fmt::format("the Google Sheets API is off in the project of {}.", email_),
         refusal.how_to_enable());
  }
  if (reply.status == 403 && refusal.status == "PERMISSION_DENIED" && !refusal.has("ACCESS_TOKEN_SCOPE_INSUFFICIENT")) {
    fail("not_shared", fmt::format("the spreadsheet {} is not shared with {}.", id, email_),
         fmt::format("Open it, choose Share, and add {} as Viewer, without notifying.", email_));
  }
  if (reply.status == 404) {
    fail("spreadsheet_not_found", fmt::format("there is no spreadsheet with the ID {}.", id),
         "Copy the link from the address bar while the spreadsheet is open. It may also have been deleted.");
  }
  if (reply.status == 400 && refusal.status == "FAILED_PRECONDITION") {
    fail("not_a_spreadsheet", fmt::format("{} is an Excel file kept in Drive, not a Google spreadsheet.", id),
         "Open it, choose File, Save as Google Sheets, and use the new spreadsheet's link.");
  }
  if (reply.status == 400 && refusal.message.starts_with("Request contains an invalid argument") &&
      !refusal.blames_field) {
    fail("not_a_spreadsheet", fmt::format("{} is a folder or a file in Drive, not a Google spreadsheet.", id),
         "If it holds a table, open it with Google Sheets, and use the new spreadsheet's link.");
  }
  fail_google_request(kSheets, reply);
}

HttpReply GoogleClient::try_drive(HttpRequest request, const std::stop_token& stop) {
  request.url = drive_.base + "/drive/v3/files" + request.url;
  HttpReply reply = session_.send(drive_, std::move(request), stop);
  if (reply.status != 403) return reply;
  const GoogleRefusal refusal(reply);
  if (refusal.has("userRateLimitExceeded") || refusal.has("rateLimitExceeded")) {
    reply.verdict = HttpReply::Verdict::throttled;
  } else if (refusal.api_is_off()) {
    fail("drive_api_off",
         fmt::format("the Google Drive API is off in the project of {}, so nothing can be listed.", email_),
         refusal.how_to_enable() + " A Google Sheets connection can do without: paste each spreadsheet's link.");
  }
  return reply;
}

HttpReply GoogleClient::get_drive(const HttpRequest& request, const std::stop_token& stop) {
  return retrier().run(kDrive, [&] { return try_drive(request, stop); }, stop);
}

std::string GoogleClient::drive_reason(const HttpReply& reply) {
  const GoogleRefusal refusal(reply);
  return refusal.reasons.empty() ? "" : refusal.reasons.front();
}

void GoogleClient::refuse_drive(const HttpReply& reply) { fail_google_request(kDrive, reply); }

std::vector<Json> GoogleClient::list_drive(Fields query, const std::string& fields,
                                           const std::vector<std::string>& headers, const std::stop_token& stop) {
  query.append_range(Fields{{"fields", fmt::format("nextPageToken,incompleteSearch,files({})", fields)},
                            {"pageSize", "1000"},
                            {"supportsAllDrives", "true"},
                            {"includeItemsFromAllDrives", "true"},
                            {"prettyPrint", "false"}});
  std::vector<Json> files;
  std::string token;
  bool has_restarted = false;
  for (std::size_t pages = 0; pages < kMostDrivePages; ++pages) {
    const std::string url = "?" + encode_fields(query) + (token.empty() ? "" : "&pageToken=" + percent_encode(token));
    const HttpReply reply = get_drive({.url = url, .headers = headers}, stop);
    // Drive may refuse a token of its own, and then the listing starts over.
    if (reply.status == 400 && !token.empty() && !std::exchange(has_restarted, true)) {
      files.clear();
      token.clear();
      continue;
    }
    if (reply.status != 200) refuse_drive(reply);
    const Json page = reply_object(kDrive, reply);
    if (member(page, "incompleteSearch") == true) fail_bad_reply(kDrive, "a listing that it calls incomplete");
    if (!member(page, "files").is_array()) fail_bad_reply(kDrive, "a page without its files");
    files.append_range(page["files"]);
    const std::string next = text_member(page, "nextPageToken");
    if (next.empty()) return files;
    if (next == std::exchange(token, next)) break;
  }
  fail_bad_reply(kDrive, "a listing that does not end");
}

std::vector<SpreadsheetEntry> GoogleClient::list_spreadsheets(const std::stop_token& stop) {
  // Without `corpora`, Drive leaves out what the account reaches as a member of a shared drive.
  const Fields query{{"q", "mimeType='application/vnd.google-apps.spreadsheet' and trashed=false"},
                     {"corpora", "allDrives"}};
  std::vector<SpreadsheetEntry> entries;
  for (const Json& file : list_drive(query, "id,name,modifiedTime", {}, stop)) {
    entries.push_back({text_member(file, "id"), text_member(file, "name"), time_member(file, "modifiedTime")});
  }
  std::ranges::stable_sort(entries, path_less, &SpreadsheetEntry::name);
  return entries;
}

}  // namespace sheaf
