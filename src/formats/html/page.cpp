#include "formats/html/page.h"

#include <libxml/HTMLparser.h>

#include <algorithm>
#include <initializer_list>
#include <memory>

#include "base/text.h"
#include "formats/containers/callback_guard.h"
#include "formats/containers/damage.h"
#include "formats/containers/xml.h"
#include "formats/html/tables.h"

namespace sheaf {
namespace {

constexpr std::size_t kHtmlBlockBytes = 64 << 10;
constexpr int kMostHtmlDepth = 1024;

std::string_view html_text(const xmlChar* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::contains(names, name);
}

// In lower case, and without spaces and quotes.
std::string bare_style(std::string_view style) {
  std::string bare = ascii_lower(style);
  std::erase_if(bare,
                [](char c) { return static_cast<unsigned char>(c) <= ' ' || c == '"' || c == '\'' || c == '\\'; });
  return bare;
}

constexpr std::string_view kTextFormat = "mso-number-format:@";

class HtmlAttributes {
 public:
  explicit HtmlAttributes(const xmlChar** pairs) : pairs_(pairs) {}

  std::optional<std::string_view> find(std::string_view name) const {
    for (const xmlChar** pair = pairs_; pair != nullptr && *pair != nullptr; pair += 2) {
      if (html_text(pair[0]) == name) return html_text(pair[1]);
    }
    return std::nullopt;
  }
  std::string_view text(std::string_view name) const { return find(name).value_or(""); }

 private:
  const xmlChar** pairs_;
};

class PageParser {
 public:
  PageParser(RowLog& log, TextClasses& text_classes, IndexBudget& budget)
      : tables_(log, budget), text_classes_(text_classes), budget_(budget) {}

  HtmlPage parse(ByteStream& stream) {
    htmlSAXHandler events{};
    events.startElement = Guard::call<&PageParser::start>;
    events.endElement = Guard::call<&PageParser::end>;
    events.characters = Guard::call<&PageParser::text>;
    events.ignorableWhitespace = Guard::call<&PageParser::text>;
    events.cdataBlock = Guard::call<&PageParser::text>;
    events.comment = Guard::call<&PageParser::comment>;
    xmlInitParser();
    parser_.reset(htmlCreatePushParserCtxt(&events, this, nullptr, 0, nullptr, XML_CHAR_ENCODING_UTF8));
    if (!parser_) throw std::bad_alloc();
    htmlCtxtUseOptions(parser_.get(), HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC | HTML_PARSE_NOERROR);

    std::string block(kHtmlBlockBytes, '\0');
    std::string tail;
    for (std::size_t size = block.size(); size == block.size();) {
      size = stream.read(block);
      feed({block.data(), size}, false);
      tail.append(block, 0, size);
      tail.erase(0, tail.size() - std::min<std::size_t>(tail.size(), 1024));
    }
    // A page has no checksum, and libxml2 closes what is open at the end, so only this shows that it was cut off.
    tail = ascii_lower(tail);
    const bool cut_off = tables_.is_open() && !tail.contains("</body") && !tail.contains("</html");
    feed({}, true);
    page_.has_data = tables_.has_data() && !asks_for_password_;
    if (cut_off && page_.has_data) fail_truncated();
    page_.sheet = tables_.finish();
    return std::move(page_);
  }

 private:
  using Guard = CallbackGuard<PageParser>;
  friend Guard;

  void stop() { xmlStopParser(parser_.get()); }

  void feed(std::string_view bytes, bool last) {
    htmlParseChunk(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), last ? 1 : 0);
    guard_.rethrow();
    if (xmlCtxtIsStopped(parser_.get()) != 0 && !last) fail_damaged("it holds a tag or a comment of many megabytes");
  }

  void start(const xmlChar* tag, const xmlChar** pairs) {
    if (++depth_ > kMostHtmlDepth)
      fail_damaged("it nests elements more than " + with_thousands(kMostHtmlDepth) + " deep");
    const std::string_view name = html_text(tag);
    const HtmlAttributes attributes(pairs);
    const std::string style = bare_style(attributes.text("style"));
    const bool hidden = style.contains("display:none") || attributes.find("hidden");
    if (name == "td" || name == "th") return start_cell(name == "th", attributes, style);
    if (name == "tr") return tables_.start_row(hidden);
    if (name == "table") return tables_.start_table();
    if (name == "input" && equals_ascii_case(attributes.text("type"), "password")) asks_for_password_ = true;
    if (name == "style") style_depth_ = depth_;
    // What is not shown, such as a key to sort by, is no part of a cell's value.
    const bool unseen = (hidden && tables_.in_cell()) || is_one_of(name, {"script", "style", "select", "button"});
    if (unseen && unseen_depth_ == 0) unseen_depth_ = depth_;
    if (unseen_depth_ != 0) return;
    if (is_one_of(name, {"br", "p", "div", "li"})) tables_.break_line();
    if (name == "sup") tables_.add_text("^");  // A footnote's number must not become a digit of the value.
  }

  void start_cell(bool heading, const HtmlAttributes& attributes, const std::string& style) {
    unseen_depth_ = 0;
    const std::vector<std::string> classes = split(ascii_lower(attributes.text("class")), ' ');
    const bool has_text_class =
        std::ranges::any_of(classes, [&](const std::string& name) { return text_classes_.contains(name); });
    tables_.start_cell({.columns = std::clamp(lenient_count(attributes.text("colspan")).value_or(1), 1U, 1000U),
                        .rows = std::clamp(lenient_count(attributes.text("rowspan")).value_or(1), 1U, 65534U),
                        .heading = heading,
                        .literal = has_text_class || style.contains(kTextFormat) || attributes.find("x:str"),
                        .stored = std::string(attributes.find("x:num").value_or(attributes.text("sdval")))});
  }

  void end(const xmlChar* tag) {
    const std::string_view name = html_text(tag);
    if (depth_ == unseen_depth_) unseen_depth_ = 0;
    if (depth_ == style_depth_) end_styles();
    --depth_;
    if (name == "td" || name == "th") tables_.end_cell();
    if (name == "tr") tables_.end_row();
    if (name == "table") tables_.end_table();
    if (unseen_depth_ == 0 && is_one_of(name, {"p", "div", "li"})) tables_.break_line();
  }

  void text(const xmlChar* characters, int size) {
    const std::string_view piece(reinterpret_cast<const char*>(characters), size);
    if (style_depth_ != 0) {
      budget_.spend(piece.size());
      styles_ += piece;
    }
    if (unseen_depth_ == 0) tables_.add_text(piece);
  }

  // Finds the rules of the form `.xl65 {mso-number-format:"\@"}`.
  void end_styles() {
    for (const std::string& rule : split(bare_style(styles_), '}')) {
      const std::string_view selector = std::string_view(rule).substr(0, rule.find('{'));
      if (rule.contains(kTextFormat) && selector.contains('.'))
        text_classes_.emplace(selector.substr(selector.rfind('.') + 1));
    }
    styles_.clear();
    style_depth_ = 0;
  }

  void comment(const xmlChar* content) {
    constexpr std::string_view kStart = "<x:Name>";
    const std::string_view all = html_text(content);
    std::string_view rest = all.substr(0, all.find("</x:ExcelWorksheets>"));
    for (std::size_t at = rest.find(kStart); at != std::string_view::npos; at = rest.find(kStart)) {
      rest.remove_prefix(at + kStart.size());
      const std::string_view name = trim(rest.substr(0, rest.find('<')));
      budget_.spend(name.size());
      page_.sheet_names.emplace_back(name);
    }
  }

  std::unique_ptr<htmlParserCtxt, void (*)(htmlParserCtxt*)> parser_{nullptr, htmlFreeParserCtxt};
  Guard guard_;
  HtmlTables tables_;
  TextClasses& text_classes_;
  IndexBudget& budget_;
  HtmlPage page_;
  std::string styles_;
  int depth_ = 0;
  int unseen_depth_ = 0;  // Of the outermost element whose text is not shown; 0 for none.
  int style_depth_ = 0;
  bool asks_for_password_ = false;
};

}  // namespace

HtmlPage read_html_page(ByteStream& text, RowLog& log, TextClasses& text_classes, IndexBudget& budget) {
  return PageParser(log, text_classes, budget).parse(text);
}

}  // namespace sheaf
