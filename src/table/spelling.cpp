#include "table/spelling.h"

#include <algorithm>

#include "base/json.h"

namespace sheaf {

// An array, since a manifest has one for every file.
void to_json(Json& json, const Spelling& spelling) {
  json = Json::array({spelling.decimal_separator, spelling.date_order, spelling.between_commas, spelling.assumed_column,
                      spelling.separator_fits_all, spelling.order_fits_all});
}

void from_json(const Json& json, Spelling& spelling) {
  spelling = {json.at(0).get<std::string>(), json.at(1).get<std::string>(), json.at(2).get<bool>(),
              json.at(3).get<std::string>(), json.at(4).get<bool>(),        json.at(5).get<bool>()};
}

Json proved_settings(std::span<const Spelling> files) {
  Json settings = Json::object();
  const auto add = [&](const char* setting, std::string Spelling::* proof, bool Spelling::* fits_all) {
    const auto proving = std::ranges::find_if(files, [&](const Spelling& file) { return !(file.*proof).empty(); });
    if (proving == files.end()) return;
    const std::string& value = (*proving).*proof;
    const auto agrees = [&](const Spelling& file) {
      const bool assumed_otherwise = value == "," && !file.assumed_column.empty();
      return file.*fits_all && !assumed_otherwise && ((file.*proof).empty() || file.*proof == value);
    };
    if (std::ranges::all_of(files, agrees)) settings[setting] = value;
  };
  add("decimal_separator", &Spelling::decimal_separator, &Spelling::separator_fits_all);
  add("date_order", &Spelling::date_order, &Spelling::order_fits_all);
  return settings;
}

}  // namespace sheaf
