#include "formats/xls/text.h"

#include <iconv.h>

#include <algorithm>

#include "base/error.h"

namespace sheaf {
namespace {

constexpr std::uint16_t kWesternCodePage = 1252;

std::string iconv_name(std::uint16_t code_page) {
  switch (code_page) {
    case 367:    // ASCII, which its producers go beyond.
    case 32769:  // The western code page, as BIFF2 and BIFF3 named it.
      return "CP1252";
    case 10000:
    case 32768: return "MACINTOSH";
    case 10001: return "CP932";
    case 10006: return "MACGREEK";
    case 10007: return "MACCYRILLIC";
    case 10029: return "MACCENTRALEUROPE";
    case 10079: return "MACICELAND";
    case 10081: return "MACTURKISH";
    case 65001: return "UTF-8";
    default: return "CP" + std::to_string(code_page);
  }
}

[[noreturn]] void refuse_code_page(const std::string& message) {
  fail_file("bad_code_page", message, "Open the file in a spreadsheet program, check its text, and save it as xlsx.");
}

Converter open_code_page(std::uint16_t code_page) {
  Converter converter = open_converter(iconv_name(code_page));
  if (!converter) {
    refuse_code_page("the workbook's text is in code page " + std::to_string(code_page) + ", which is not known.");
  }
  return converter;
}

}  // namespace

std::string_view XlsText::take_characters(XlsRecords& records, std::size_t count) {
  return unicode_ ? take_unicode(records, count) : decode(records.body().bytes(count));
}

// [MS-XLS] 2.5.293. Where a CONTINUE record splits the characters, a new flag gives the width of those that follow.
std::string_view XlsText::take_unicode(XlsRecords& records, std::size_t count) {
  constexpr std::uint32_t kWide = 1;
  constexpr std::uint32_t kPhonetic = 4;
  constexpr std::uint32_t kRich = 8;
  if (count == 0 && !records.more()) return {};  // Some producers give an empty string no flags.
  const std::uint32_t flags = records.continued_integer(1);
  const std::uint64_t runs = (flags & kRich) != 0 ? records.continued_integer(2) : 0;
  const std::uint64_t phonetic_bytes = (flags & kPhonetic) != 0 ? records.continued_integer(4) : 0;
  utf16_.clear();
  for (bool wide = (flags & kWide) != 0;; wide = (records.continued_integer(1) & kWide) != 0) {
    Fields& body = records.body();
    const std::size_t here = std::min(count, wide ? body.size() / 2 : body.size());
    if (wide) {
      utf16_.add_wide(body.bytes(2 * here));
    } else {
      utf16_.add_narrow(body.bytes(here));
    }
    count -= here;
    if (count == 0) break;
    if (!body.empty()) Fields::refuse_short();  // Half a character.
  }
  records.skip_continued(4 * runs + phonetic_bytes);
  return utf16_.utf8();
}

std::string_view XlsText::decode(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](char byte) { return static_cast<unsigned char>(byte) < 0x80; })) return bytes;
  const std::uint16_t code_page = code_page_.value_or(kWesternCodePage);
  if (!converter_) converter_ = open_code_page(code_page);
  decoded_.resize(4 * bytes.size());
  char* in = const_cast<char*>(bytes.data());
  char* out = decoded_.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = decoded_.size();
  iconv(converter_.get(), &in, &in_left, &out, &out_left);
  // Hebrew and Vietnamese hold back the last letter, in case an accent follows.
  iconv(converter_.get(), nullptr, nullptr, &out, &out_left);
  if (in_left > 0)
    refuse_code_page("the workbook holds text that is not in code page " + std::to_string(code_page) + ".");
  return {decoded_.data(), out};
}

}  // namespace sheaf
