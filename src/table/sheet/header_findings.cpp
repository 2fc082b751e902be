#include "table/sheet/header_findings.h"

#include <fmt/format.h>

#include "base/text.h"
#include "cells/a1.h"

namespace sheaf {

Finding tall_header_doubt(std::uint32_t top, std::uint32_t bottom, std::uint32_t column, const std::string& label) {
  const std::uint32_t height = bottom - top + 1;
  Json settings = {{"header_rows", height}};
  if (!label.empty()) settings["header_at"] = label;
  Finding finding = make_error(
      "two_row_header",
      height == 2 ? fmt::format("the header seems to be spread over two rows, {} and {}.", top, bottom)
                  : fmt::format("the header seems to be spread over rows {} to {}.", top, bottom),
      fmt::format("Set {}header_rows: {} to join their names and units. If row {} is data, add two_row_header to "
                  "accept_findings.",
                  label.empty() ? "" : fmt::format("header_at: {} and ", in_quotes(label)), height, bottom),
      {.cell = cell_name(top, column)});
  finding.fixes = {{fmt::format("Join {} rows into the header", height), std::move(settings), FixScope::file}};
  return finding;
}

}  // namespace sheaf
