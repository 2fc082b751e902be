// What the names in a path stand for: the built-in dates, and the values of the datasource's own variables.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/files/moment.h"

namespace sheaf {

// The built-in names, as they stand for one run.
class BuiltInMoments {
 public:
  BuiltInMoments(ZonedCalendar calendar, Micros now, std::optional<Micros> last_refresh);

  static const std::vector<std::string>& names();

  const ZonedCalendar& calendar() const { return calendar_; }
  std::optional<Moment> find(std::string_view name) const;
  // Applies offsets such as `-1m+14d`. Bad ones are a usage error about `setting`.
  Moment shift(Moment moment, std::string_view offsets, std::string_view setting) const;

 private:
  ZonedCalendar calendar_;
  Moment now_;
  std::optional<Micros> last_refresh_;
};

struct VariableValue {
  std::string text;              // A list's item, or how a message shows a range's.
  std::optional<Moment> moment;  // For a range.
};

// The values of `modena, napoli` or of `today-3m .. today step 1m`. There is at least one.
std::vector<VariableValue> variable_values(const std::string& name, std::string_view definition,
                                           const BuiltInMoments& built_in);

// How much of `text` is a name: letters, digits and underscores.
std::size_t name_length(std::string_view text);

}  // namespace sheaf
