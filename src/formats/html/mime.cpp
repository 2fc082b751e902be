#include "formats/html/mime.h"

#include <optional>
#include <set>
#include <string>

#include "base/base64.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/containers/damage.h"
#include "formats/containers/index_budget.h"
#include "formats/containers/markup_text.h"

namespace sheaf {
namespace {

constexpr std::size_t kMimeBlockBytes = 64 << 10;

class MimeLines {
 public:
  explicit MimeLines(const File& file) : file_(file) {}

  // Without its line end, and valid until the next call. Nothing at the end of the file.
  std::optional<std::string_view> next() {
    std::size_t end = text_.find('\n', at_);
    while (end == std::string::npos) {
      text_.erase(0, std::exchange(at_, 0));
      const std::size_t kept = text_.size();
      limits().row_bytes.check(std::ssize(text_), "the size of a line");
      text_.resize(kept + kMimeBlockBytes);
      const std::size_t size = file_.read_at(offset_, std::span(text_).subspan(kept));
      offset_ += static_cast<std::int64_t>(size);
      text_.resize(kept + size);
      if (text_.empty()) return std::nullopt;
      if (size == 0) text_ += '\n';
      end = text_.find('\n', kept);
    }
    std::string_view line(text_.data() + at_, end - at_);
    at_ = end + 1;
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  }

 private:
  const File& file_;
  std::int64_t offset_ = 0;
  std::string text_;
  std::size_t at_ = 0;
};

struct MimeHeaders {
  std::string type;  // With its parameters.
  std::string transfer_encoding;
};

MimeHeaders read_mime_headers(MimeLines& lines) {
  MimeHeaders headers;
  std::string* open = nullptr;
  for (auto line = lines.next(); line && !trim(*line).empty(); line = lines.next()) {
    if ((*line)[0] != ' ' && (*line)[0] != '\t') {
      const std::string name = ascii_lower(line->substr(0, line->find(':')));
      line->remove_prefix(std::min(name.size() + 1, line->size()));
      open = name == "content-type" ? &headers.type : nullptr;
      if (name == "content-transfer-encoding") headers.transfer_encoding = ascii_lower(trim(*line));
    }
    if (open != nullptr && open->size() < kMimeBlockBytes) open->append(*line);
  }
  return headers;
}

void append_quoted_printable(std::string& to, std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  const bool goes_on = line.ends_with('=');
  if (goes_on) line.remove_suffix(1);
  for (std::size_t mark = line.find('='); mark != std::string_view::npos; mark = line.find('=')) {
    to += line.substr(0, mark);
    line.remove_prefix(mark + 1);
    const auto coded = leading_hex_byte(line);
    to += coded.value_or('=');
    if (coded) line.remove_prefix(2);
  }
  to.append(line).append(goes_on ? "" : "\n");
}

// Decodes the lines of one part into a file.
class PartWriter {
 public:
  PartWriter(const File& file, std::string_view transfer_encoding) : file_(file), encoding_(transfer_encoding) {
    file.clear();
  }

  void add(std::string_view line) {
    if (encoding_ == "quoted-printable") {
      append_quoted_printable(pending_, line);
    } else if (encoding_ == "base64") {
      pending_ += trim(line);
    } else {
      pending_.append(line).append("\n");
    }
    if (pending_.size() >= kMimeBlockBytes) flush(pending_.size() - pending_.size() % 4);
  }

  void finish() { flush(pending_.size()); }

 private:
  void flush(std::size_t size) {
    const std::string_view bytes(pending_.data(), size);
    const std::string decoded = encoding_ == "base64" ? from_base64(bytes) : std::string(bytes);
    if (decoded.empty() && size > 0) fail_damaged("one of its pages is not valid base64");
    file_.write(decoded);
    pending_.erase(0, size);
  }

  const File& file_;
  std::string_view encoding_;
  std::string pending_;
};

}  // namespace

void visit_html_parts(const File& message,
                      const std::function<void(const File& page, std::string_view charset)>& visit) {
  MimeLines lines(message);
  const File page = File::anonymous(temporary_folder());
  IndexBudget budget;
  std::set<std::string, std::less<>> open_boundaries;
  for (bool more = true; more;) {
    const MimeHeaders headers = read_mime_headers(lines);
    const std::string_view boundary = parameter_value(headers.type, "boundary=");
    if (!boundary.empty()) open_boundaries.insert("--" + std::string(boundary));
    // A page costs far more to start on than its few bytes suggest.
    const bool is_page = ascii_lower(trim(headers.type)).starts_with("text/html");
    budget.spend(boundary.size() + (is_page ? 16 << 10 : 0));
    std::optional<PartWriter> writer;
    if (is_page) writer.emplace(page, headers.transfer_encoding);
    bool in_part = true;
    more = false;
    while (const auto line = lines.next()) {
      const std::string_view mark = line->starts_with("--") ? trim(*line) : "";
      more = open_boundaries.contains(mark);
      if (more) break;
      if (mark.ends_with("--") && open_boundaries.erase(std::string(mark.substr(0, mark.size() - 2))) > 0)
        in_part = false;
      if (writer && in_part) writer->add(*line);
    }
    if (!more && !open_boundaries.empty()) fail_truncated();
    if (!writer) continue;
    writer->finish();
    visit(page, parameter_value(headers.type, "charset="));
  }
}

}  // namespace sheaf
