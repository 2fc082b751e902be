#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "connectors/google/google_sheets.h"
#include "net/url.h"

namespace sheaf {
namespace {

[[noreturn]] void refuse_link(const char* problem) {
  fail_setting("spreadsheet", problem,
               "Open the spreadsheet and copy the link from the address bar: "
               "https://docs.google.com/spreadsheets/d/ID/edit. Browsing the connection lists the IDs.");
}

std::string checked_spreadsheet_id(std::string_view text) {
  constexpr std::size_t kShortestId = 15;  // Real ones have over 40 characters; this tells them from most titles.
  if (text.starts_with("2PACX-")) refuse_link("is a published copy, whose link does not hold the spreadsheet's ID.");
  if (text.size() < kShortestId || percent_encode(text) != text || text.contains('.') || text.contains('~')) {
    refuse_link("is neither the link to a Google spreadsheet nor its ID.");
  }
  return std::string(text);
}

}  // namespace

SpreadsheetLink parse_spreadsheet_link(std::string_view text) {
  text = trim(text);
  if (!text.contains('/')) return {checked_spreadsheet_id(text)};
  const auto url = parse_url(text.contains("://") ? std::string(text) : fmt::format("https://{}", text));
  if (!url || (url->host != "docs.google.com" && url->host != "drive.google.com")) {
    refuse_link("is not a link to docs.google.com.");
  }
  const std::vector<std::string> names = split(url->path, '/');
  if (url->host == "docs.google.com" && !std::ranges::contains(names, "spreadsheets")) {
    refuse_link("is a link to a document, a form or slides, not to a spreadsheet.");
  }
  auto marker = std::ranges::find(names, "d");
  if (names.end() - marker > 2 && marker[1] == "e") ++marker;
  SpreadsheetLink link{
      checked_spreadsheet_id(names.end() - marker > 1 ? marker[1] : field_value(url->query, "id").value_or(""))};
  // The fragment follows the open tab, while the query may still name the one that the page was loaded with.
  if (const auto gid = field_value(url->fragment + "&" + url->query, "gid")) {
    link.tab_id = parse_integer(*gid);
    if (!link.tab_id) refuse_link("has a gid that is not a number.");
  }
  return link;
}

}  // namespace sheaf
