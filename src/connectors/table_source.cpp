#include "connectors/table_source.h"

#include <algorithm>

namespace sheaf {

std::vector<std::optional<std::string>> TableSource::current_tags(const std::vector<Item>& files) {
  std::vector<std::optional<std::string>> tags;
  tags.reserve(files.size());
  for (const Item& file : files) tags.emplace_back(file.tag);
  return tags;
}

std::string to_the_second(Micros instant) { return format_utc_timestamp(instant - instant % kSecond); }

bool SourceType::has(Needs needs) const { return needs == Needs::nothing || std::ranges::contains(offers, needs); }

}  // namespace sheaf
