#include "app/views/fixes.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/permissions.h"
#include "base/glob.h"
#include "base/text.h"
#include "definition/declaration.h"

namespace sheaf {
namespace {

class FixList {
 public:
  FixList(const Json& settings, const Finding& finding) : settings_(settings), finding_(finding) {}

  Json list() && {
    const std::string& code = finding_.code;
    const std::string& column = finding_.place.column;
    for (const Fix& fix : finding_.fixes) offer(fix);
    if (!list_.empty()) return std::move(list_);
    offer_headers();
    if (code == "ambiguous_date") {
      offer("Read the day first (31/12)", "date_order", "dmy");
      offer("Read the month first (12/31)", "date_order", "mdy");
    } else if (code == "ambiguous_number") {
      offer("Decimals follow a point (1,234.5)", "decimal_separator", ".");
      offer("Decimals follow a comma (1.234,5)", "decimal_separator", ",");
    } else if (code == "totals_row") {
      offer("Leave the totals out", "totals_row", "drop");
      offer("Keep them as data", "totals_row", "keep");
    } else if (code == "merged_cells" && !column.empty()) {
      offer(fmt::format("Fill {} down", in_quotes(column)), "fill_down", with_item("fill_down", column));
    } else if (code == "mixed_types" && !column.empty()) {
      offer(fmt::format("Keep {} as text", in_quotes(column)), "column_types", Json{{column, "text"}});
    } else if (finding_.remedy.contains("set allow_empty: true")) {
      offer("Accept an empty table", "allow_empty", true);
    }
    return std::move(list_);
  }

 private:
  void offer(const std::string& label, const char* setting, const Json& value) {
    list_.push_back({{"label", label}, {"settings", {{setting, value}}}});
  }

  void offer(const Fix& fix) {
    if (fix.scope == FixScope::request || fix.scope == FixScope::action) return;
    const std::string path = settings_.value("path", "");
    if (fix.scope == FixScope::file && !finding_.place.file.empty() && (has_wildcard(path) || path.contains('{'))) {
      Json entry = {{"path", literal_pattern(finding_.place.file)}};
      entry.update(fix.settings);
      return offer(fix.label + " in this file", "overrides", with_item("overrides", entry));
    }
    Json settings = Json::object();
    for (const auto& [name, value] : fix.settings.items()) {
      settings[name] = value;
      const Json held = settings_.value(name, Json());
      if (value.is_array() && held.is_array()) settings[name].insert(settings[name].begin(), held.begin(), held.end());
    }
    list_.push_back({{"label", fix.label}, {"settings", settings}});
  }

  Json with_item(const char* setting, const Json& item) const {
    Json items = settings_.value(setting, Json::array());
    items.push_back(item);
    return items;
  }

  // Where the path takes other files too, theirs may well be right as they are.
  void offer_header(const std::string& label, const std::string& value) {
    const std::string path = settings_.value("path", "");
    if (finding_.place.file.empty() || !(has_wildcard(path) || path.contains('{'))) {
      return offer(label, "header", value);
    }
    offer(label + " in this file", "overrides",
          with_item("overrides", {{"path", literal_pattern(finding_.place.file)}, {"header", value}}));
  }

  // Only the remedy says which rows could be the header: a finding has no other place for them.
  void offer_headers() {
    constexpr std::string_view kSetting = " header: ";
    std::string_view rest = finding_.remedy;
    while (rest.contains(kSetting)) {
      rest.remove_prefix(rest.find(kSetting) + kSetting.size());
      const std::string value(rest.substr(0, rest.find_first_of(" .,)")));
      if (parse_integer(value)) {
        const char* within = settings_.contains("range") ? " of the range" : "";
        offer_header(fmt::format("Use row {}{} as the header", value, within), value);
      }
      if (value == "none") offer_header("Read the first row as data", value);
      if (value == "auto") offer("Find the header automatically", "header", value);
    }
  }

  const Json& settings_;
  const Finding& finding_;
  Json list_ = Json::array();
};

}  // namespace

Json fixes_for(const Context& context, const std::string& datasource, const Finding& finding) {
  return FixList(permitted_datasource(context, datasource, Capability::view).settings, finding).list();
}

Json fixes_for_settings(const Json& settings, const Finding& finding) {
  return FixList(check_settings(datasource_settings(), settings), finding).list();
}

}  // namespace sheaf
