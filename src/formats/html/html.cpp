#include "formats/html/html.h"

#include <utility>

#include "formats/containers/index_budget.h"
#include "formats/containers/markup_text.h"
#include "formats/html/mime.h"
#include "formats/html/page.h"

namespace sheaf {
namespace {

class PageBook {
 public:
  void add_page(MarkupText text) {
    HtmlPage page = read_html_page(text, book_.log, text_classes_, budget_);
    if (names_.empty()) names_ = std::move(page.sheet_names);
    if (!page.has_data) return;
    book_.sheets.push_back(std::move(page.sheet));
    budget_.spend(sizeof(LoggedSheet));
  }

  std::unique_ptr<Workbook> finish() {
    if (book_.sheets.empty()) return nullptr;
    const bool named = names_.size() == book_.sheets.size();
    for (std::size_t index = 0; index < book_.sheets.size(); ++index)
      book_.infos.push_back({named ? names_[index] : "Sheet" + std::to_string(index + 1)});
    book_.untyped = true;
    return open_logged(std::move(book_));
  }

 private:
  LoggedBook book_;
  std::vector<std::string> names_;
  TextClasses text_classes_;
  IndexBudget budget_;
};

}  // namespace

std::unique_ptr<Workbook> open_html(const File& file, const std::string& encoding) {
  PageBook book;
  book.add_page(MarkupText(file, encoding));
  return book.finish();
}

std::unique_ptr<Workbook> open_mhtml(const File& file, const std::string& encoding) {
  PageBook book;
  visit_html_parts(
      file, [&](const File& page, std::string_view charset) { book.add_page(MarkupText(page, encoding, charset)); });
  return book.finish();
}

}  // namespace sheaf
