#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sheaf {

// Numbers the different texts of a column, in the order in which they first come.
class TextDictionary {
 public:
  // A text is read as two whole words, so this many bytes from its start must be readable.
  static constexpr std::size_t kPadding = 16;

  // Appends an index for each of the first `count` texts of `plain`, in which each follows its length in four bytes.
  // Returns the rest.
  std::string_view index(std::string_view plain, std::size_t count, std::vector<std::uint32_t>& indices);

  std::size_t size() const { return entries_.size(); }
  // The different texts, in the same form.
  const std::string& plain() const { return plain_; }

 private:
  // A short text is its own key. A longer one has its hash there.
  struct Key {
    std::uint64_t head;
    std::uint64_t tail;
    std::uint32_t size;

    bool operator==(const Key&) const = default;
  };
  struct Entry {
    Key key;
    std::size_t start;  // In plain_.
  };

  static Key key_of(std::string_view text);
  std::size_t first_slot(const Key& key) const;
  std::uint32_t index_of(std::string_view text);
  void grow();

  std::string plain_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> slots_;  // An index plus one, or 0 for a free slot.
};

}  // namespace sheaf
