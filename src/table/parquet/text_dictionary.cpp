#include "table/parquet/text_dictionary.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace sheaf {

inline TextDictionary::Key TextDictionary::key_of(std::string_view text) {
  const auto size = static_cast<std::uint32_t>(text.size());
  if (size > kPadding) return {std::hash<std::string_view>()(text), 0, size};
  static constexpr unsigned char kKept[2 * kPadding] = {255, 255, 255, 255, 255, 255, 255, 255,
                                                        255, 255, 255, 255, 255, 255, 255, 255};
  std::uint64_t words[2];
  std::uint64_t masks[2];
  std::memcpy(words, text.data(), kPadding);
  std::memcpy(masks, kKept + kPadding - size, kPadding);
  return {words[0] & masks[0], words[1] & masks[1], size};
}

inline std::size_t TextDictionary::first_slot(const Key& key) const {
  const auto product = static_cast<__uint128_t>(key.head ^ 0x9E3779B97F4A7C15) * (key.tail ^ 0xD6E8FEB86659FD93);
  return (static_cast<std::uint64_t>(product ^ product >> 64) * 0x9E3779B97F4A7C15 >> 32) & (slots_.size() - 1);
}

[[gnu::always_inline]] inline std::uint32_t TextDictionary::index_of(std::string_view text) {
  // Few slots are taken, since each one that must be passed over is a branch that the processor cannot foresee.
  if (4 * entries_.size() >= slots_.size()) grow();
  const Key key = key_of(text);
  std::size_t slot = first_slot(key);
  for (; slots_[slot] != 0; slot = (slot + 1) & (slots_.size() - 1)) {
    const Entry& entry = entries_[slots_[slot] - 1];
    if (entry.key == key && (key.size <= kPadding || std::string_view(&plain_[entry.start], key.size) == text))
      return slots_[slot] - 1;
  }
  plain_.append(reinterpret_cast<const char*>(&key.size), sizeof key.size);
  entries_.push_back({key, plain_.size()});
  plain_ += text;
  slots_[slot] = static_cast<std::uint32_t>(entries_.size());
  return slots_[slot] - 1;
}

void TextDictionary::grow() {
  slots_.assign(std::max<std::size_t>(2 * slots_.size(), 256), 0);
  for (std::uint32_t index = 0; index < entries_.size(); ++index) {
    std::size_t slot = first_slot(entries_[index].key);
    while (slots_[slot] != 0) slot = (slot + 1) & (slots_.size() - 1);
    slots_[slot] = index + 1;
  }
}

std::string_view TextDictionary::index(std::string_view plain, std::size_t count, std::vector<std::uint32_t>& indices) {
  const std::size_t first = indices.size();
  indices.resize(first + count);
  for (std::uint32_t& index : std::span(indices).subspan(first)) {
    std::uint32_t size = 0;
    std::memcpy(&size, plain.data(), sizeof size);
    index = index_of({plain.data() + sizeof size, size});
    plain.remove_prefix(sizeof size + size);
  }
  return plain;
}

}  // namespace sheaf
