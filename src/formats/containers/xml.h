// Streaming XML through expat. Names come without their prefixes, since producers choose those freely. A document type
// (and so any entity of its own), deep nesting and a huge tag are refused.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "formats/containers/byte_stream.h"

namespace sheaf {

// True for "1" and "true".
bool is_true_in_xml(std::string_view value);

// For a number that no value depends on: nothing unless it is a 32-bit count.
std::optional<std::uint32_t> lenient_count(std::string_view value);

// Valid during the call that it is passed to.
class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}

  // The first with this local name, whatever its prefix.
  std::optional<std::string_view> find(std::string_view name) const;
  // For two that share a local name: by the name as it is written, such as "calcext:value-type".
  std::optional<std::string_view> find_qualified(std::string_view name) const;

  // Empty when it is missing.
  std::string_view text(std::string_view name) const { return find(name).value_or(""); }
  bool flag(std::string_view name) const { return is_true_in_xml(text(name)); }
  // Nothing when it is missing or empty; anything else but a 32-bit count is a damaged file.
  std::optional<std::uint32_t> count(std::string_view name) const;

 private:
  const char** pairs_;
};

// Its methods may throw.
class XmlHandler {
 public:
  virtual ~XmlHandler() = default;

  virtual void start(std::string_view name, const XmlAttributes& attributes) = 0;
  virtual void end(std::string_view /*name*/) {}
  // Valid UTF-8, in as many pieces as the parser likes. Whoever gathers the pieces must bound their sum.
  virtual void text(std::string_view /*piece*/) {}
  // Asked between blocks of input: false ends the parse early, so a few more events may follow the wish.
  virtual bool wanted() { return true; }
};

// `part` names the document in messages.
void parse_xml(ByteStream& stream, std::string_view part, XmlHandler& handler);

// A handler for a long list of records, such as rows, that can also read the usual ones straight from their bytes.
class XmlRecordHandler : public XmlHandler {
 public:
  // The zero bytes that follow what scan() is given, so that it may look ahead without counting.
  static constexpr std::size_t kPadding = 64;

  // How a record's end tag ends: "row>".
  virtual std::string_view record_ending() const = 0;
  // Whether the events so far have left the handler directly within the list.
  virtual bool between_records() const = 0;
  // Takes whole records of UTF-8 from `at`, with the effect that their events would have had. Returns where the first
  // one starts that is cut short or unusual in any way.
  virtual const char* scan(const char* at) = 0;
};

// As parse_xml(), but expat gets only what scan() leaves: all around the list, and each unusual record within it.
void scan_xml(ByteStream& stream, std::string_view part, XmlRecordHandler& handler,
              std::size_t window_bytes = 256 << 10);

// For documents whose start tags say it all. `parent` is empty for the root.
using XmlElementVisitor =
    std::function<void(std::string_view parent, std::string_view name, const XmlAttributes& attributes)>;
void visit_xml_elements(ByteStream& stream, std::string_view part, const XmlElementVisitor& visit);

}  // namespace sheaf
