// The rules that look at every row. They work on Arrow batches rather than in DuckDB, which takes longer to load than
// they take on most tables. Nulls pass all but scan_nulls().
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "contract/scans/key_hashes.h"
#include "contract/scans/value_key.h"

namespace arrow {
class RecordBatch;
}

namespace sheaf::contract {

inline constexpr std::size_t kMostExamples = 5;

// The rows that break a rule, counted from 0.
struct Offenders {
  std::int64_t count = 0;
  std::vector<std::int64_t> examples;

  // Keeps the earliest rows, in whatever order they come.
  void add(std::int64_t row);
};

class Scan {
 public:
  virtual ~Scan() = default;

  // Batches come in the order of their rows.
  virtual void add(const arrow::RecordBatch& batch, std::int64_t first_row) = 0;
  // After the last batch. True if it needs them all once more.
  virtual bool end_pass() { return false; }

  Offenders offenders;
};

std::unique_ptr<Scan> scan_nulls(const Field& field);
// Rows that share all these values with another. It holds a hash of each row, and the values that are repeated.
std::unique_ptr<Scan> scan_repeats(std::vector<Field> fields);
std::unique_ptr<Scan> scan_strangers(const Field& field, KeyHashes known);
// `regex` must match the whole value.
std::unique_ptr<Scan> scan_mismatches(const Field& field, const std::string& regex);
// Both bounds are included, and either may be empty. Null if the column's values cannot be compared with them.
std::unique_ptr<Scan> scan_outliers(const Field& field, const std::string& min, const std::string& max);
// For a float64 column.
std::unique_ptr<Scan> scan_fractions(const Field& field);
// For a column of dates or timestamps. Its one offender is the row with the latest value.
std::unique_ptr<Scan> scan_latest(const Field& field);

// Why `regex` is not a regular expression, if it is not.
std::optional<std::string> regex_mistake(const std::string& regex);

}  // namespace sheaf::contract
