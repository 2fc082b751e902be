// Parses one web page with libxml2, as a stream.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "formats/containers/byte_stream.h"
#include "formats/containers/index_budget.h"
#include "formats/containers/row_log.h"

namespace sheaf {

// The style classes that tell Excel to keep a cell as text.
using TextClasses = std::set<std::string, std::less<>>;

struct HtmlPage {
  LoggedSheet sheet;
  bool has_data = false;
  std::vector<std::string> sheet_names;  // As Excel writes them into a comment.
};

// `text` is UTF-8. The page's rows are appended to `log`, and its styles add to `text_classes`.
HtmlPage read_html_page(ByteStream& text, RowLog& log, TextClasses& text_classes, IndexBudget& budget);

}  // namespace sheaf
