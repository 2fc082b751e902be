// Rows and keys are compared by hashes of their values as text, so that 1 equals 1.0 whatever the columns' types.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "definition/refresh_settings.h"
#include "refresh/planned_part.h"

namespace sheaf {

// 96 bits, so that it fits in 16 bytes with the number of its file.
struct [[gnu::packed, gnu::aligned(4)]] KeyHash {
  std::uint64_t high = 0;
  std::uint32_t low = 0;

  auto operator<=>(const KeyHash&) const = default;
};

struct HashedRow {
  KeyHash key;
  std::uint64_t values = 0;  // 0 unless asked for. The order of the columns and their empty cells make no difference.
  bool is_blank = false;     // Every cell of the key is empty. Such a key belongs to its file alone.
  std::uint32_t number = 0;  // In the sheet.
};

using TakeRow = std::function<void(const HashedRow&)>;

// Hashes the batches of one sheet.
class RowHasher {
 public:
  // `file` is any number that tells the sheet's file from the others.
  RowHasher(const RefreshSettings& settings, std::vector<PartColumn> columns, const Origin& origin,
            const std::string& sheet, std::size_t file);

  void hash(const Batch& batch, bool with_values, const TakeRow& take);

 private:
  // One key: a column of the sheet, the row's number, or a value that all its rows share.
  struct Field {
    std::optional<std::size_t> column;
    bool is_row_number = false;
    std::string constant;
  };

  void hash_key(const Batch& batch, std::int64_t row, HashedRow& hashed);

  std::vector<PartColumn> columns_;
  std::vector<Field> fields_;
  bool has_data_key_;
  std::size_t file_;
  std::string text_;
};

// Gives each kept row of the part.
void hash_rows(const RefreshSettings& settings, const KnownFile& file, const PlannedPart& planned, bool with_values,
               const std::stop_token& stop, const TakeRow& take);

// The key of all the part's rows, if the keys are origin columns that cannot differ within a sheet.
std::optional<KeyHash> common_key(const RefreshSettings& settings, const KnownFile& file, const PlannedPart& planned);

// HashedRow::values of each kept row.
std::vector<std::uint64_t> value_hashes(const PlannedPart& planned, const std::stop_token& stop);

// For ReplacedRows::columns.
std::uint64_t names_hash(const std::vector<PartColumn>& columns);

// Adds rows to a file's ReplacedRows, in bounded memory. All the rows of one key must come to the same collector.
class ReplacedRowsCollector {
 public:
  void add(const HashedRow& row, std::uint64_t columns);
  void add_to(ReplacedRows& replaced) const;

 private:
  ReplacedRows added_;
  std::map<KeyHash, std::uint64_t> groups_;
};

}  // namespace sheaf
