// A reply of the Sheets grid call, as typed cells. A page is 10 to 25 MB of JSON, which is read once and never built
// into a tree. Its keys may come in any order, and blanks may be padded or trimmed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "cells/a1.h"
#include "connectors/google/grid/packed_rows.h"

namespace sheaf {

// The `fields` mask whose replies the parser reads. Boldness adds to every cell of a reply, so it is asked for apart.
std::string grid_page_fields(bool with_bold);

struct GridPage {
  std::int64_t tab_id = 0;
  std::int64_t grid_rows = 0;  // Of the whole tab, when the page was made.
  std::int64_t grid_columns = 0;
  PackedRows packed;
  std::vector<CellRange> hidden_columns;
  std::string loading_cell;  // The first whose formula has no result yet, if one does not.
};

// Keeps its buffers from page to page.
class PageParser {
 public:
  PageParser();
  ~PageParser();

  // Nothing unless `body` is a whole reply for the cells of `asked`. It may grow the capacity of `body`.
  std::optional<GridPage> parse(std::string& body, const CellRange& asked);

 private:
  class Reader;

  std::unique_ptr<Reader> reader_;
};

}  // namespace sheaf
