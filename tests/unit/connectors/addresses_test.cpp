#include <gmock/gmock.h>

#include "base/error.h"
#include "connectors/google/google_sheets.h"
#include "connectors/sharepoint/site_address.h"

namespace sheaf {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(SiteAddress, IsFoundInTheAddressOfAPage) {
  const std::pair<const char*, const char*> cases[] = {
      {" https://ACME.sharepoint.com/ ", "https://acme.sharepoint.com"},
      {"https://acme.sharepoint.com/sites/Ops/?web=1", "https://acme.sharepoint.com/sites/Ops"},
      {"https://acme.sharepoint.com/sites/Forms/SitePages/Home.aspx", "https://acme.sharepoint.com/sites/Forms"},
      {"https://acme.sharepoint.us/teams/Ops/Nord%20Est/_layouts/15/viewlsts.aspx",
       "https://acme.sharepoint.us/teams/Ops/Nord Est"},
      {"https://acme-my.sharepoint.com/personal/a_acme_com/_layouts/15/onedrive.aspx",
       "https://acme-my.sharepoint.com/personal/a_acme_com"}};
  for (const auto& [given, site] : cases) EXPECT_EQ(parse_site_address(given).url(), site);
}

TEST(SiteAddress, AnythingElseIsRefusedAsWhatItIs) {
  const std::pair<const char*, const char*> cases[] = {
      {"http://acme.sharepoint.com/sites/Ops", "not an https"},
      {"acme", "not an https"},
      {"https://1drv.ms/f/s!abc", "personal OneDrive"},
      {"https://intranet.acme.example/sites/Ops", "on-premises"},
      {"https://acme.sharepoint.com/:x:/s/Ops/Ek7Qx", "single file"},
      {"https://acme.sharepoint.com/sites/Ops/_layouts/15/Doc.aspx?sourcedoc=%7B1%7D", "single file"},
      {"https://acme.sharepoint.com/sites/Ops/Lib/a.xlsx", "single file"},
      {"https://acme.sharepoint.com/sites/Ops/Lib/Forms/"
       "AllItems.aspx?id=%2Fsites%2FOps%2FLib%2Fa%2Ecsv&parent=%2Fsites",
       "single file"},
      {"https://acme-my.sharepoint.com/my", "start page"}};
  for (const auto& [given, what] : cases) {
    EXPECT_THAT([&] { parse_site_address(given); }, ThrowsMessage<Error>(HasSubstr(what))) << given;
  }
}

TEST(SpreadsheetLink, GivesTheIdAndTheTab) {
  const std::string id = "1kQ7-abcdefghijklmnop_9";
  const std::pair<std::string, std::optional<std::int64_t>> cases[] = {
      {id, {}},
      {"https://docs.google.com/spreadsheets/d/" + id, {}},
      {"docs.google.com/spreadsheets/d/" + id + "/edit?usp=sharing", {}},
      {"https://docs.google.com/spreadsheets/u/1/d/" + id + "/edit#gid=0", 0},
      {"https://docs.google.com/a/example.org/spreadsheets/d/" + id + "/edit?gid=5#gid=77&range=A1", 77},
      {"https://drive.google.com/open?id=" + id, {}}};
  for (const auto& [given, tab] : cases) {
    EXPECT_EQ(parse_spreadsheet_link(given).id, id) << given;
    EXPECT_EQ(parse_spreadsheet_link(given).tab_id, tab) << given;
  }
}

TEST(SpreadsheetLink, AnythingElseIsRefusedAsWhatItIs) {
  const std::pair<const char*, const char*> cases[] = {
      {"Targets 2026", "neither"},
      {"1kQ7-abcdefghijklmnop?fields=x", "neither"},
      {"https://docs.google.com/spreadsheets/d/e/2PACX-1vabcdefghijklmnop/pubhtml", "published copy"},
      {"https://docs.google.com/document/d/1kQ7-abcdefghijklmnop/edit", "a document"},
      {"https://example.org/spreadsheets/d/1kQ7-abcdefghijklmnop", "docs.google.com"}};
  for (const auto& [given, what] : cases) {
    EXPECT_THAT([&] { parse_spreadsheet_link(given); }, ThrowsMessage<Error>(HasSubstr(what))) << given;
  }
}

}  // namespace
}  // namespace sheaf
