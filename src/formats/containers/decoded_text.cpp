#include "formats/containers/decoded_text.h"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <string_view>

#include "base/error.h"
#include "base/text.h"

namespace sheaf {
namespace {

constexpr std::size_t kRawBlockBytes = 64 << 10;

bool starts_with_utf8_mark(const File& file) {
  std::array<char, 3> mark{};
  file.read_at(0, mark);
  return std::string_view(mark) == "\xEF\xBB\xBF";
}

}  // namespace

Converter open_converter(const std::string& encoding) {
  // After two slashes come options such as IGNORE, which would drop bytes in silence.
  if (encoding.empty() || encoding.contains('/')) return nullptr;
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  return reinterpret_cast<std::intptr_t>(converter) == -1 ? nullptr : Converter(converter, iconv_close);
}

bool encoding_exists(const std::string& name) { return open_converter(name) != nullptr; }

DecodedText::DecodedText(const File& file, const std::string& encoding) : file_(file) {
  if (equals_ascii_case(encoding, "utf-8") || starts_with_utf8_mark(file)) return;
  converter_ = open_converter(encoding);
  if (!converter_) fail_system("convert from " + encoding);
}

std::size_t DecodedText::read(std::span<char> into) {
  constexpr std::size_t kLongestCharacter = 16;
  if (!converter_) return read_file(into);
  char* out = into.data();
  const auto room_left = [&] { return into.size() - (out - into.data()); };
  while (room_left() > 2 * kLongestCharacter && !ended()) {
    if (pending_.size() < kLongestCharacter && !file_ended_) read_pending();
    char* in = pending_.data();
    std::size_t left = pending_.size();
    std::size_t room = room_left() - kLongestCharacter;  // The rest is for what the next lines may add.
    const int problem = iconv(converter_.get(), &in, &left, &out, &room) == static_cast<std::size_t>(-1) ? errno : 0;
    const bool cut_by_block = problem == EINVAL && !file_ended_ && left < kLongestCharacter;
    if (problem != 0 && problem != E2BIG && !cut_by_block) {
      *out++ = '\xFF';
      --left;
    }
    pending_ = pending_.last(left);
    // Some converters hold a letter back, in case an accent follows.
    room = room_left();
    if (ended()) iconv(converter_.get(), nullptr, nullptr, &out, &room);
  }
  return out - into.data();
}

std::size_t DecodedText::read_file(std::span<char> into) {
  const std::size_t size = file_.read_at(offset_, into);
  offset_ += static_cast<std::int64_t>(size);
  file_ended_ = size < into.size();
  return size;
}

void DecodedText::read_pending() {
  const std::size_t kept = pending_.size();
  if (kept > 0) std::memmove(raw_.data(), pending_.data(), kept);
  raw_.resize(kRawBlockBytes);
  pending_ = {raw_.data(), kept + read_file(std::span(raw_).subspan(kept))};
}

}  // namespace sheaf
