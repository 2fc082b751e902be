#include "connectors/google/google_connection.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "connectors/connection_settings.h"
#include "connectors/google/service_account.h"
#include "connectors/json_reply.h"

namespace sheaf {
namespace {

// Sheets has no call that needs no spreadsheet. For one that cannot exist, "not found" shows that the API is on.
std::string check_sheets_api(GoogleClient& client, const std::stop_token& stop) {
  const std::string id = "1-no-such-spreadsheet-Sheaf-connection-test0";
  const HttpReply reply = client.get_spreadsheet(id, {{"fields", "spreadsheetId"}}, stop);
  if (reply.status != 404) client.refuse_spreadsheet(reply, id);
  return "the Sheets API is on";
}

std::string count_shared(GoogleClient& client, Findings& warnings, const std::stop_token& stop) {
  try {
    const std::int64_t count = std::ssize(client.list_spreadsheets(stop));
    if (count == 0) {
      warnings.push_back(make_warning(
          "nothing_shared", "the connection works, but no spreadsheet is shared with it yet.",
          fmt::format("Open a spreadsheet, choose Share, and add {} as Viewer, without notifying.", client.email())));
    }
    return count_of(count, "spreadsheet") + " shared";
  } catch (const Error& error) {
    if (error.findings().front().code != "drive_api_off") throw;
    warnings.push_back(error.findings().front());
    warnings.back().severity = Severity::warning;
    return "not listed";
  }
}

std::vector<TestStep> test_google(const ConnectionAccess& access, const std::stop_token& stop) {
  TestSteps steps;
  GoogleClient client(access);
  test_google_account(steps, client, access, stop);
  steps.run("drive", [&](Findings& warnings) { return count_shared(client, warnings, stop); });
  return steps.finish();
}

// All that is stored was taken from the key, and stays with it: the key file may well be deleted by now.
void carry_over_account(Json& given, const Json& stored) {
  for (const char* key : {"email", "project"}) {
    if (stored.contains(key)) given.emplace(key, Json(stored[key]));
  }
}

void prepare_google(Json& settings) {
  take_key_file(settings, "key", "private_key");
  if (!settings.contains("key")) {
    if (settings.contains("email")) return;  // A saved connection, which keeps its key.
    fail_usage("missing_setting", "the service account's key is missing.",
               "Give the JSON key that Google made for the service account.", {},
               {{"Give the key", {{"secret", "key"}}, FixScope::request}});
  }
  const ServiceAccountKey key = parse_service_account_key(text_member(settings, "key"));
  settings["email"] = key.email;
  settings["project"] = key.project;
}

SetupGuide google_cloud_guide() {
  return {
      .title = "Set up in Google Cloud",
      .steps = {("In a Google Cloud project, enable the **Google Sheets API**. Enable the **Google Drive API** too, "
                 "to pick spreadsheets from a list."),
                "Under **IAM & Admin**, **Service accounts**, create an account. It needs no role.",
                ("Under the account’s **Keys**, add a JSON key. The policy `iam.disableServiceAccountKeyCreation` "
                 "can forbid this."),
                "Paste the key here and save. Then delete the file: Sheaf keeps the key, encrypted.",
                "Share each spreadsheet with the account’s email as **Viewer**, without notifying."},
      .note =
          "Whoever can use this connection can read all that is shared with the account, so give each team an "
          "account of its own."};
}

}  // namespace

void test_google_account(TestSteps& steps, GoogleClient& client, const ConnectionAccess& access,
                         const std::stop_token& stop) {
  steps.run("token", [&](Findings&) {
    client.sign_in_anew(stop);
    return fmt::format("signed in as {} (project {})", client.email(), text_member(access.settings, "project"));
  });
  steps.run("sheets", [&](Findings&) { return check_sheets_api(client, stop); });
}

ConnectionType google_connection_type() {
  return {.name = "google_sheets",
          .summary = "The Google spreadsheets that are shared with a service account",
          .look = {"Google Sheets", "sheet", "email", {google_cloud_guide()}},
          .is_for_administrators = false,
          .settings = {{.name = "key_file",
                        .help = "A service account's JSON key. Its content is stored encrypted, so the file can go.",
                        .local_path = true},
                       {.name = "key",
                        .help = "The text of a service account's JSON key. It is stored encrypted.",
                        .secret = true,
                        .form = {.multiline = true}},
                       {.name = "email",
                        .help = "The address to share spreadsheets with. It is taken from the key.",
                        .guards_secret = true,
                        .form = {.shown = InForm::apart,
                                 .help = "Share your spreadsheets with this email, as Viewer.",
                                 .taken_from = {"key", "client_email"}}},
                       {.name = "project",
                        .help = "The account's Google Cloud project. It is taken from the key.",
                        .form = {.shown = InForm::apart}}},
          .prepare = prepare_google,
          .test = test_google,
          .other_sources = {&google_tab_source_type()},
          .carry_over = carry_over_account};
}

}  // namespace sheaf
