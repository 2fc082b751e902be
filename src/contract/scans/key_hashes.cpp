#include "contract/scans/key_hashes.h"

#include <arrow/array.h>
#include <xxhash.h>

#include <algorithm>
#include <utility>

namespace sheaf::contract {
namespace {

constexpr std::size_t kFirstSlots = 1 << 10;

}  // namespace

KeyHashes::KeyHashes(std::int64_t most)
    : most_slots_(most + most / 3 + 1), slots_(std::min(most_slots_, kFirstSlots)) {}

KeyHashes::Hash KeyHashes::hash_of(std::string_view key) {
  const XXH128_hash_t hash = XXH3_128bits(key.data(), key.size());
  return {hash.high64 | 1, static_cast<std::uint32_t>(hash.low64)};
}

std::size_t KeyHashes::first_slot(Hash hash) const {
  return static_cast<std::size_t>(static_cast<unsigned __int128>(hash.high) * slots_.size() >> 64);
}

std::size_t KeyHashes::slot_of(Hash hash) const {
  std::size_t slot = first_slot(hash);
  while (slots_[slot].high != 0 && slots_[slot] != hash) slot = slot + 1 == slots_.size() ? 0 : slot + 1;
  return slot;
}

void KeyHashes::insert(Hash hash) {
  // It grows by leaps, so that the old slots are few beside the new while both are held.
  if (4 * size_ >= 3 * slots_.size() && slots_.size() < most_slots_) {
    const std::size_t wanted = 16 * slots_.size() > most_slots_ / 4 ? most_slots_ : 16 * slots_.size();
    for (const Hash old : std::exchange(slots_, std::vector<Hash>(wanted))) {
      if (old.high != 0) slots_[slot_of(old)] = old;
    }
  }
  Hash& slot = slots_[slot_of(hash)];
  size_ += slot.high == 0 ? 1 : 0;
  slot = hash;
}

// A large set is in no cache, so the slots of several values are fetched before the first is looked at.
template <class Use>
void KeyHashes::each_hash(const arrow::Array& values, ColumnType type, Use use) const {
  constexpr std::int64_t kAtOnce = 32;
  std::string buffer;
  std::vector<std::pair<std::int64_t, Hash>> hashes;
  for (std::int64_t first = 0; first < values.length(); first += kAtOnce) {
    hashes.clear();
    for (std::int64_t row = first; row < std::min(first + kAtOnce, values.length()); ++row) {
      if (values.IsNull(row)) continue;
      __builtin_prefetch(
          &slots_[first_slot(hashes.emplace_back(row, hash_of(key_at(values, type, row, buffer))).second)]);
    }
    for (const auto& [row, hash] : hashes) use(row, hash);
  }
}

void KeyHashes::add(std::string_view key) { insert(hash_of(key)); }

void KeyHashes::add(const arrow::Array& values, ColumnType type) {
  each_hash(values, type, [&](std::int64_t /*row*/, Hash hash) { insert(hash); });
}

void KeyHashes::find_strangers(const arrow::Array& values, ColumnType type,
                               const std::function<void(std::int64_t)>& take) const {
  each_hash(values, type, [&](std::int64_t row, Hash hash) {
    if (slots_[slot_of(hash)].high == 0) take(row);
  });
}

}  // namespace sheaf::contract
