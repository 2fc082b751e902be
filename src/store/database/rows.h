// Between the catalog's rows and our own types.
#pragma once

#include <algorithm>
#include <optional>
#include <type_traits>
#include <vector>

#include "store/database/database.h"

namespace sheaf {

template <class Convert>
auto convert_rows(const std::vector<SqlRow>& rows, Convert convert) {
  std::vector<std::invoke_result_t<Convert, const SqlRow&>> things;
  things.reserve(rows.size());
  for (const SqlRow& row : rows) things.push_back(convert(row));
  return things;
}

template <class Thing>
std::optional<Thing> first_if_any(std::vector<Thing> things) {
  if (things.empty()) return std::nullopt;
  return std::move(things.front());
}

template <class Value>
SqlArgument nullable(const std::optional<Value>& value) {
  return value ? SqlArgument(*value) : SqlArgument(nullptr);
}

// `names` are in the order of the enum's values, and `name` is one of them.
template <class Enum>
Enum enum_by_name(const auto& names, const std::string& name) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

}  // namespace sheaf
