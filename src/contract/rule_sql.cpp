#include "contract/rule_sql.h"

#include <fmt/format.h>

#include "base/iso_time.h"
#include "base/text.h"
#include "contract/scans/value_key.h"
#include "sql/sql_session.h"

namespace sheaf::contract {

// A bound that is a date includes its whole day.
std::string outside_bounds(const std::string& value, const Rule& rule) {
  std::vector<std::string> conditions;
  for (const auto& [bound, sign] : {std::pair(rule.min, '<'), std::pair(rule.max, '>')}) {
    if (bound.empty()) continue;
    const std::optional<IsoTime> time = parse_exact_number(bound) ? std::nullopt : parse_iso_time(bound);
    const bool is_day = time && time->shape == IsoTime::Shape::date;
    conditions.push_back(fmt::format("{} {} {}", is_day ? fmt::format("cast({} as date)", value) : value, sign,
                                     time ? sql_text(bound) : bound));
  }
  return join(conditions, " or ");
}

std::string whole_value_pattern(const Rule& rule) { return "^(?:" + rule.regex + ")$"; }

}  // namespace sheaf::contract
