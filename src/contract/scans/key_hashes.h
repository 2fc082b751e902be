#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "contract/scans/value_key.h"

namespace sheaf::contract {

// A set of keys that holds 96 bits of the hash of each: 16 bytes a key, however long. With a billion keys and as many
// questions, the chance of one wrong answer is under one in ten billion.
class KeyHashes {
 public:
  // `most` is how many keys it may be given. The memory for them is taken as they come.
  explicit KeyHashes(std::int64_t most);

  void add(std::string_view key);
  // Each value that is not null.
  void add(const arrow::Array& values, ColumnType type);
  // Gives the row of each value that is not null, and not in the set.
  void find_strangers(const arrow::Array& values, ColumnType type,
                      const std::function<void(std::int64_t row)>& take) const;

 private:
  struct [[gnu::packed, gnu::aligned(4)]] Hash {
    std::uint64_t high = 0;  // Never 0, which marks a free slot.
    std::uint32_t low = 0;
    bool operator==(const Hash&) const = default;
  };

  static Hash hash_of(std::string_view key);
  template <class Use>
  void each_hash(const arrow::Array& values, ColumnType type, Use use) const;
  std::size_t first_slot(Hash hash) const;
  std::size_t slot_of(Hash hash) const;
  void insert(Hash hash);

  std::size_t most_slots_;
  std::vector<Hash> slots_;
  std::size_t size_ = 0;
};

}  // namespace sheaf::contract
