#include "connectors/files/unfinished_file.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "formats/open.h"

namespace sheaf {
namespace {

// A file that has not been written to for this long is finished, whatever it looks like.
constexpr Micros kLongestStall = 10 * kMinute;
// With one weak sign of writing, it is finished after this long.
constexpr Micros kQuietTime = 5 * kSecond;
constexpr Micros kLookEvery = 250 * kMillisecond;
// Copying programs write in multiples of a kibibyte, and write a file smaller than a page all at once.
constexpr std::int64_t kCopyUnit = 1024;
constexpr std::int64_t kPageBytes = 4096;

// From 0 to 2. A workbook shows none, and needs none: cut short, it cannot be opened.
int weak_signs(const Item& item, const File& content) {
  if (format_takes(Format::excel, item.path)) return 0;
  const std::int64_t size = content.size();
  return int{size % kCopyUnit == 0} + int{size >= kPageBytes && !has_line_break(content, size - 2)};
}

}  // namespace

bool has_line_break(const File& file, std::int64_t offset) {
  std::array<char, 2> bytes{};
  return std::string_view(bytes.data(), file.read_at(offset, bytes)).find_first_of("\r\n") != std::string_view::npos;
}

bool is_unfinished(FileStore& store, const Item& item, const File& content, Clock& clock, const std::stop_token& stop) {
  const Micros age = clock.now() - item.modified_at;
  if (!store.shows_unfinished_files() || std::abs(age) > kLongestStall) return false;
  const int signs = weak_signs(item, content);
  const Micros deadline = clock.monotonic() + kQuietTime - std::max<Micros>(age, 0);
  std::optional<std::string> tag = item.tag;
  while (true) {
    const bool is_open = store.is_open_for_writing(item);
    if (!is_open && signs == 0) return tag != item.tag;
    if (clock.monotonic() >= deadline) return is_open || signs == 2 || tag != item.tag;
    clock.sleep(kLookEvery, stop);
    // Once the writer has gone on, waiting until it rests spares the next fetch from meeting it again.
    const std::optional<std::string> before = std::exchange(tag, store.current_tag(item, stop));
    if (tag != item.tag && tag == before) return true;
  }
}

}  // namespace sheaf
