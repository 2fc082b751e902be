// Reports that show a table's first rows. They are text, since a JSON value would round a decimal.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "refresh/preview.h"

namespace sheaf {

inline constexpr std::int64_t kFirstRows = 10;

// {"name": ..., "type": ...}, and a list of those.
Json column_json(const Column& column);
Json columns_json(const std::vector<Column>& columns);

// One line: `report` with `columns` and `first_rows`, which are empty without a table.
std::string with_first_rows(Json report, const TableFile* table);

std::string preview_text(const std::string& name, const Preview& preview);

}  // namespace sheaf
