#include "formats/containers/xml.h"

#include <expat.h>

#include <cstdlib>
#include <cstring>
#include <limits>
#include <memory>
#include <new>
#include <vector>

#include "base/text.h"
#include "formats/containers/callback_guard.h"
#include "formats/containers/damage.h"

namespace sheaf {
namespace {

constexpr std::size_t kXmlBlockBytes = 64 << 10;
constexpr int kMostXmlDepth = 256;

// Expat holds a whole tag in one buffer, and the names it has met in one table. Capping a single allocation bounds
// both.
constexpr std::size_t kMostXmlAllocation = 16 << 20;
constexpr XML_Memory_Handling_Suite kCappedMemory{
    [](std::size_t size) { return size > kMostXmlAllocation ? nullptr : std::malloc(size); },
    [](void* old, std::size_t size) { return size > kMostXmlAllocation ? nullptr : std::realloc(old, size); },
    [](void* old) { std::free(old); }};

std::string_view local_name(const char* name) {
  const char* end = name;
  for (; *end != '\0'; ++end) {
    if (*end == ':') name = end + 1;
  }
  return {name, end};
}

class ExpatParser {
 public:
  ExpatParser(std::string_view part, XmlHandler& handler)
      : parser_(XML_ParserCreate_MM(nullptr, &kCappedMemory, nullptr), XML_ParserFree), part_(part), handler_(handler) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), Guard::call<&ExpatParser::start>, Guard::call<&ExpatParser::end>);
    XML_SetCharacterDataHandler(parser_.get(), Guard::call<&ExpatParser::text>);
    XML_SetXmlDeclHandler(parser_.get(), Guard::call<&ExpatParser::declaration>);
    XML_SetStartDoctypeDeclHandler(parser_.get(), Guard::call<&ExpatParser::doctype>);
  }

  void feed(std::string_view bytes, bool last = false) {
    bytes_fed_ += std::ssize(bytes);
    const XML_Status status = XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), last);
    guard_.rethrow();
    if (status != XML_STATUS_OK) refuse_syntax();
  }

  // Whether the last thing fed was an end tag in UTF-8, and not text in a comment that looks like one. Whole elements
  // can then be left out without expat's noticing.
  bool rests_after_element() const { return utf8_ && last_element_end_ == bytes_fed_; }

 private:
  using Guard = CallbackGuard<ExpatParser>;
  friend Guard;

  void stop() { XML_StopParser(parser_.get(), XML_FALSE); }

  void start(const char* name, const char** attributes) {
    if (++depth_ > kMostXmlDepth) refuse("nests elements more than " + std::to_string(kMostXmlDepth) + " deep");
    handler_.start(local_name(name), XmlAttributes(attributes));
  }

  void end(const char* name) {
    --depth_;
    last_element_end_ = XML_GetCurrentByteIndex(parser_.get()) + XML_GetCurrentByteCount(parser_.get());
    handler_.end(local_name(name));
  }

  void text(const char* piece, int size) { handler_.text({piece, static_cast<std::size_t>(size)}); }

  void declaration(const char* /*version*/, const char* encoding, int /*standalone*/) {
    utf8_ = encoding == nullptr || equals_ascii_case(encoding, "utf-8");
  }

  void doctype(const char*, const char*, const char*, int) {
    refuse("declares a document type, which no workbook needs and which can hide endless text");
  }

  [[noreturn]] void refuse_syntax() const {
    const XML_Error error = XML_GetErrorCode(parser_.get());
    if (error == XML_ERROR_NO_MEMORY) refuse("holds a tag of many megabytes, or millions of different tags");
    refuse("is not valid XML (" + std::string(XML_ErrorString(error)) + ")");
  }

  [[noreturn]] void refuse(const std::string& problem) const {
    fail_damaged("its part " + in_quotes(part_) + " " + problem);
  }

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::string_view part_;
  XmlHandler& handler_;
  Guard guard_;
  int depth_ = 0;
  bool utf8_ = true;
  std::int64_t bytes_fed_ = 0;
  std::int64_t last_element_end_ = -1;
};

// Returns what follows the last record that ends within `bytes`.
std::string_view take_records(std::string_view bytes, ExpatParser& parser, XmlRecordHandler& handler) {
  const std::string_view ending = handler.record_ending();
  while (true) {
    if (parser.rests_after_element() && handler.between_records()) {
      bytes.remove_prefix(handler.scan(bytes.data()) - bytes.data());
    }
    const std::size_t found = bytes.find(ending);
    if (found == std::string_view::npos) return bytes;
    parser.feed(bytes.substr(0, found + ending.size()));
    bytes.remove_prefix(found + ending.size());
  }
}

class ElementVisit : public XmlHandler {
 public:
  explicit ElementVisit(const XmlElementVisitor& visit) : visit_(visit) {}

  void start(std::string_view name, const XmlAttributes& attributes) override {
    visit_(open_.back(), name, attributes);
    open_.emplace_back(name);
  }
  void end(std::string_view /*name*/) override { open_.pop_back(); }

 private:
  const XmlElementVisitor& visit_;
  std::vector<std::string> open_{""};
};

}  // namespace

std::optional<std::string_view> XmlAttributes::find(std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (local_name(pair[0]) == name && !std::string_view(pair[0]).starts_with("xmlns:")) return pair[1];
  }
  return std::nullopt;
}

std::optional<std::string_view> XmlAttributes::find_qualified(std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (pair[0] == name) return pair[1];
  }
  return std::nullopt;
}

bool is_true_in_xml(std::string_view value) {
  if (value == "false" || value == "0") return false;
  value = trim(value);
  return value == "1" || equals_ascii_case(value, "true");
}

std::optional<std::uint32_t> lenient_count(std::string_view value) {
  if (value.size() == 1 && is_digit(value[0])) return value[0] - '0';
  const auto number = parse_integer(trim(value));
  if (!number || *number < 0 || *number > std::numeric_limits<std::uint32_t>::max()) return std::nullopt;
  return static_cast<std::uint32_t>(*number);
}

std::optional<std::uint32_t> XmlAttributes::count(std::string_view name) const {
  const std::string_view value = trim(text(name));
  if (value.empty()) return std::nullopt;
  const auto number = lenient_count(value);
  if (!number) fail_damaged("it has " + in_quotes(value) + " where the number " + in_quotes(name) + " belongs");
  return number;
}

void parse_xml(ByteStream& stream, std::string_view part, XmlHandler& handler) {
  ExpatParser parser(part, handler);
  const auto block = std::make_unique_for_overwrite<char[]>(kXmlBlockBytes);
  for (bool last = false; !last && handler.wanted();) {
    const std::size_t size = stream.read({block.get(), kXmlBlockBytes});
    last = size < kXmlBlockBytes;
    parser.feed({block.get(), size}, last);
  }
}

void scan_xml(ByteStream& stream, std::string_view part, XmlRecordHandler& handler, std::size_t window_bytes) {
  ExpatParser parser(part, handler);
  const auto window = std::make_unique_for_overwrite<char[]>(window_bytes + XmlRecordHandler::kPadding);
  std::string_view rest(window.get(), 0);
  for (bool last = false; !last && handler.wanted();) {
    std::memmove(window.get(), rest.data(), rest.size());
    const std::size_t size = rest.size() + stream.read({window.get() + rest.size(), window_bytes - rest.size()});
    std::memset(window.get() + size, 0, XmlRecordHandler::kPadding);
    last = size < window_bytes;
    rest = take_records({window.get(), size}, parser, handler);
    if (last || rest.size() > window_bytes / 2) {
      parser.feed(rest, last);
      rest.remove_prefix(rest.size());
    }
  }
}

void visit_xml_elements(ByteStream& stream, std::string_view part, const XmlElementVisitor& visit) {
  ElementVisit handler(visit);
  parse_xml(stream, part, handler);
}

}  // namespace sheaf
