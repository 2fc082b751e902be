// The Sheets and Drive APIs for one connection: requests, pacing, and what their refusals mean.
#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "connectors/google/google_sheets.h"
#include "net/session.h"

namespace sheaf {

struct SpreadsheetEntry {
  std::string id;
  std::string name;
  Micros modified_at = 0;
};

class GoogleClient {
 public:
  static constexpr std::string_view kSheets = "Google Sheets";
  static constexpr std::string_view kDrive = "Google Drive";

  explicit GoogleClient(const ConnectionAccess& access);

  const std::string& email() const { return email_; }
  Retrier& retrier() { return session_.retrier(); }
  void sign_in_anew(const std::stop_token& stop) { session_.tokens().renew(stop); }

  // One attempt at spreadsheets.get, paced to the account's quota, for use inside Retrier::run().
  HttpReply try_spreadsheet(const std::string& id, Fields query, const std::stop_token& stop);
  // The same under the retry policy.
  HttpReply get_spreadsheet(const std::string& id, const Fields& query, const std::stop_token& stop);
  // Whether the reply says that the tab asked for has been renamed or deleted, or is now too small for the range.
  static bool range_is_gone(const HttpReply& reply);
  // Says why Sheets did not give this spreadsheet.
  [[noreturn]] void refuse_spreadsheet(const HttpReply& reply, const std::string& id) const;

  // One attempt at Drive, for use inside Retrier::run(). The request's `url` is what follows /drive/v3/files.
  HttpReply try_drive(HttpRequest request, const std::stop_token& stop);
  // The same under the retry policy.
  HttpReply get_drive(const HttpRequest& request, const std::stop_token& stop);
  // The `fields` of each file that fits `query`, from every page. A file may come twice.
  std::vector<Json> list_drive(Fields query, const std::string& fields, const std::vector<std::string>& headers,
                               const std::stop_token& stop);
  // Drive's code for a refusal, such as "notFound".
  static std::string drive_reason(const HttpReply& reply);
  [[noreturn]] static void refuse_drive(const HttpReply& reply);

  // Those that are shared with the account, in the order of their names.
  std::vector<SpreadsheetEntry> list_spreadsheets(const std::stop_token& stop);

 private:
  std::string email_;
  Service sheets_;
  Service drive_;
  Session session_;
};

}  // namespace sheaf
