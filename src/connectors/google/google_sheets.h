// Google Sheets as a source of cells.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "cells/workbook.h"
#include "connectors/connection.h"

namespace sheaf {

const SourceType& google_tab_source_type();

struct SpreadsheetLink {
  std::string id;
  std::optional<std::int64_t> tab_id;  // The link's gid.
};

// Takes a link or an ID. Anything else is a usage error, so saving a datasource calls it too.
SpreadsheetLink parse_spreadsheet_link(std::string_view text);

struct TabRequest {
  std::string spreadsheet;             // A link or an ID.
  std::string tab;                     // Empty for the link's tab, else the first.
  std::optional<std::int64_t> tab_id;  // As remembered from an earlier read. It outranks `tab`.
  std::string range;                   // The reading setting. Only these cells are fetched.
  std::string spool_folder;
  bool first_page_only = false;  // For a preview: stop after the first page that holds something.
  bool looks = false;  // Also fetch which cells are bold. It stands for Workbook::want_looks(), which comes too late.
};

struct GoogleTab {
  // Its one sheet is the tab, with the cells at their own positions: give read_workbook() the same `range`, and no
  // `sheet`. It needs neither the connection nor the network any more.
  std::unique_ptr<Workbook> workbook;
  std::string spreadsheet_id;
  std::string spreadsheet_title;
  std::int64_t tab_id = 0;  // To remember.
  std::string digest;       // Equal when the fetched cells are: it stands for the bytes of a file.
};

// Fetches every page before it returns. A tab that keeps changing meanwhile is a try_later Error.
GoogleTab read_google_tab(const ConnectionAccess& access, const TabRequest& request, const std::stop_token& stop);

struct TabEntry {
  std::int64_t id = 0;
  std::string title;
  bool hidden = false;
  std::uint32_t rows = 0;  // Of the grid, which is usually larger than the data.
  std::uint32_t columns = 0;
};

// The tabs that hold cells, in order. `spreadsheet` is a link or an ID.
std::vector<TabEntry> list_tabs(const ConnectionAccess& access, const std::string& spreadsheet,
                                const std::stop_token& stop);

}  // namespace sheaf
