#pragma once

#include <optional>

#include "app/views/rows.h"
#include "base/json.h"
#include "server/api/call.h"

namespace sheaf::server {

// A field that the route's shape makes optional.
template <class Value>
std::optional<Value> given(const Json& fields, const char* name) {
  return fields.contains(name) ? std::optional(fields[name].get<Value>()) : std::nullopt;
}

inline RowsRequest rows_request(const Call& call) {
  const PageRange range = call.page_range();
  return {.datasource = call.name(),
          .version = call.query.value("version", std::int64_t{0}),
          .offset = range.offset,
          .limit = range.limit,
          .sort = call.query.value("sort", ""),
          .descending = call.query.value("descending", false),
          .filters = call.query.value("filters", "")};
}

}  // namespace sheaf::server
