// Anything Sheaf has to say about data or a request. The parts stay apart so that a page can lay them out.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.h"

namespace sheaf {

enum class Severity { error, warning, notice };

// Where a finding applies. Empty parts do not apply.
struct Place {
  std::string file;
  std::string sheet;
  std::string cell;  // "D17"
  std::string column;

  bool operator==(const Place&) const = default;
};

// What a fix changes.
enum class FixScope {
  datasource,  // The datasource's settings.
  file,        // The same, for the finding's file alone: an entry of `overrides`.
  request,     // An option with which to repeat the command or request, such as `accept`.
  action,      // Nothing: something else is to be done, which `Fix::action` names.
};

// A way to cure a finding. Each front words it in its own terms: a flag, YAML or a button.
struct Fix {
  std::string label;  // "Read the day first (31/12)"
  Json settings;      // {"date_order": "dmy"}. A list or a map adds to what the setting already holds.
  FixScope scope = FixScope::datasource;
  std::string action;  // The name of the command that does it: "connection test".

  bool operator==(const Fix&) const = default;
};

using Fixes = std::vector<Fix>;

// `name` is the datasource or connection to act on, if the action takes one and it is known. `options` are the
// action's flags: action_fix("Forget this file", "datasource forget", "stock", {{"file", "a.csv"}})
Fix action_fix(std::string label, std::string action, const std::string& name = "", Json options = Json::object());

// To repeat the refresh with `accept`.
Fix accept_fix(std::string label = "Accept and refresh");

struct Finding {
  Severity severity = Severity::error;
  std::string code;     // Stable, and registered in base/codes.
  std::string message;  // The cause. It follows the place, so it starts in lower case; it ends with a full stop.
  std::string remedy;   // Whole sentences that suit the browser too, so commands and flags belong in `fixes`.
  Place place;
  std::int64_t count = 0;  // How many cells, rows or files it stands for; 0 where nothing was counted.
  Fixes fixes;             // Alternatives, the likeliest first.
  Json missing;            // For files that were expected: a list with the variables' values of each.

  // For chaining: make_error(...).with_fix("Keep them as data", {{"totals_row", "keep"}})
  Finding with_fix(std::string label, Json settings, FixScope scope = FixScope::datasource) &&;
  Finding with_fix(Fix fix) &&;

  bool operator==(const Finding&) const = default;
};

using Findings = std::vector<Finding>;

Finding make_error(std::string code, std::string message, std::string remedy, Place place = {}, std::int64_t count = 0);
Finding make_warning(std::string code, std::string message, std::string remedy, Place place = {},
                     std::int64_t count = 0);
Finding make_notice(std::string code, std::string message, std::string remedy, Place place = {},
                    std::int64_t count = 0);

const char* severity_name(Severity severity);
bool has_error(const Findings& findings);
Findings with_severity(Findings findings, Severity severity);
void append(Findings& findings, Findings more);

// Another finding about the same cause, which keeps its remedy, place and fixes.
Finding warning_from(Finding cause, std::string code, std::string message);

// Gives the file and sheet to those findings that lack them.
void locate(Findings& findings, const std::string& file, const std::string& sheet = {});

// `stock.xlsx, sheet "Q3", cell D17`
std::string describe(const Place& place);

// The place and the message, without severity or remedy.
std::string describe(const Finding& finding);

void to_json(Json& json, const Finding& finding);
void from_json(const Json& json, Finding& finding);

}  // namespace sheaf
