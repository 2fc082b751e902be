// A key is a value as text, spelt alike whatever type its column has widened to: 3, 3.0 and 3.00 are "3", and a
// timestamp at midnight is its date.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "table/column_type.h"

namespace arrow {
class Array;
}

namespace sheaf::contract {

// A column, and its place in the batches.
struct Field : Column {
  int index = 0;
};

// The value must not be null. The view is of `values` or of `buffer`.
std::string_view key_at(const arrow::Array& values, ColumnType type, std::int64_t row, std::string& buffer);

// The key of a value that a user wrote, for a column of this type.
std::string key_of(const std::string& written, ColumnType type);

// A number as a user wrote it, held exactly: `digits` / 10^`scale`.
struct ExactNumber {
  __int128 digits = 0;
  int scale = 0;
  double nearest = 0;
};

// Nothing for other text, or past 38 digits.
std::optional<ExactNumber> parse_exact_number(const std::string& written);

bool is_numeric(ColumnType type);
// A date or a timestamp.
bool is_dated(ColumnType type);

}  // namespace sheaf::contract
