#include "connectors/drive/drive_connection.h"

#include <algorithm>

#include "connectors/drive/drive_store.h"
#include "connectors/google/google_connection.h"
#include "connectors/json_reply.h"

namespace sheaf {
namespace {

std::vector<TestStep> test_drive(const ConnectionAccess& access, const std::stop_token& stop) {
  TestSteps steps;
  GoogleClient client(access);
  test_google_account(steps, client, access, stop);
  steps.run("folder", [&](Findings&) { return describe_top(*open_drive(access, stop), stop); });
  return steps.finish();
}

StoreAddress drive_address(const Json& settings) {
  const std::string id = parse_drive_link(text_member(settings, "url")).value_or(DriveLink()).id;
  return {"https://drive.google.com", id, id};
}

}  // namespace

// It signs in just as a connection to Google Sheets does.
ConnectionType drive_connection_type() {
  ConnectionType type = google_connection_type();
  type.name = "google_drive";
  type.summary = "A folder or a shared drive in Google Drive, with its workbooks, CSV files and spreadsheets";
  type.look.title = "Google Drive";
  type.look.icon = "cloud";
  type.look.reaches = "url";
  SetupGuide& guide = type.look.guides.front();
  guide.steps.front() = "In a Google Cloud project, enable the **Google Drive API** and the **Google Sheets API**.";
  guide.steps.back() = "Share the folder, or the shared drive, with the account’s email as **Viewer**.";
  type.settings.insert(type.settings.begin(),
                       {.name = "url",
                        .help = "The link to a folder or a shared drive, as copied from the browser.",
                        .required = true,
                        .guards_secret = true});
  std::ranges::find(type.settings, "email", &Setting::name)->form.help = "Share the folder with this email, as Viewer.";
  type.prepare = [prepare_key = type.prepare](Json& settings) {
    if (!parse_drive_link(text_member(settings, "url"))) {
      fail_setting("url", "is not the link to a folder in Google Drive.",
                   "Open the folder, and copy its address: https://drive.google.com/drive/folders/ID.");
    }
    prepare_key(settings);
  };
  type.test = test_drive;
  type.open_store = open_drive;
  type.other_sources = {};
  type.address = drive_address;
  return type;
}

}  // namespace sheaf
