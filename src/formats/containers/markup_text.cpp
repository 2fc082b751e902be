#include "formats/containers/markup_text.h"

#include <simdutf_c.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"

namespace sheaf {
namespace {

std::string markup_encoding(const File& file, const std::string& setting, std::string_view declared) {
  std::array<char, 4096> buffer;
  const std::string_view head(buffer.data(), file.read_at(0, buffer));
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) return "utf-16";
  if (!equals_ascii_case(setting, "utf-8")) return setting;
  if (declared.empty()) declared = parameter_value(head.substr(0, head.find("?>") + 1), "encoding=");
  if (declared.empty()) declared = parameter_value(head, "charset=");
  std::string name = ascii_lower(declared);
  // As the HTML standard has it: Latin-1 means Windows-1252, and a declaration that could be read is not in UTF-16.
  if (name == "iso-8859-1") return "windows-1252";
  return name == "us-ascii" || name.starts_with("utf-16") || !encoding_exists(name) ? setting : name;
}

}  // namespace

std::string_view parameter_value(std::string_view text, std::string_view name) {
  const std::size_t at = ascii_lower(text).find(name);
  if (at == std::string::npos) return {};
  text = trim(text.substr(at + name.size()));
  const bool quoted = text.starts_with('"') || text.starts_with('\'');
  return quoted ? text.substr(1, text.find(text[0], 1) - 1) : text.substr(0, text.find_first_of("\"'; \t\r\n>"));
}

MarkupText::MarkupText(const File& file, const std::string& setting, std::string_view declared)
    : encoding_(markup_encoding(file, setting, declared)), source_(file, encoding_) {
  decode_more();
  const std::string_view start(text_.data(), checked_);
  std::size_t skipped = std::min(start.find('<'), checked_);
  if (start.substr(skipped).starts_with("<?xml ") && start.contains("?>")) skipped = start.find("?>") + 2;
  text_.erase(0, skipped);
  checked_ -= skipped;
}

void MarkupText::decode_more() {
  constexpr std::size_t kBlockBytes = 64 << 10;
  const std::size_t kept = text_.size();
  text_.resize(kept + kBlockBytes);
  text_.resize(kept + source_.read(std::span(text_).subspan(kept)));
  const simdutf_result result = simdutf_validate_utf8_with_errors(text_.data() + checked_, text_.size() - checked_);
  checked_ = result.error == SIMDUTF_ERROR_SUCCESS ? text_.size() : checked_ + result.count;
  // The block may end within a character.
  if (checked_ + (source_.ended() ? 0 : 3) >= text_.size()) return;
  Finding finding = make_error("invalid_encoding", "the file holds bytes that are not " + encoding_ + " text.",
                               "Set encoding to the one that the file was saved in.");
  if (encoding_ != "windows-1252") finding.fixes.push_back({"Read it as Windows-1252", {{"encoding", "windows-1252"}}});
  throw Error(Failure::bad_file, std::move(finding));
}

std::size_t MarkupText::read(std::span<char> into) {
  while (checked_ < into.size() && !source_.ended()) decode_more();
  const std::size_t size = text_.copy(into.data(), std::min(checked_, into.size()));
  text_.erase(0, size);
  checked_ -= size;
  return size;
}

}  // namespace sheaf
