// Fetches a tab in pages. Nothing ties two pages to one revision of the spreadsheet, so each page repeats the last row
// of the one before and states the size of the grid: if either differs, rows have moved and the read starts over.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/environment.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "connectors/google/grid/page_parser.h"
#include "connectors/google/grid/spooled_tab.h"
#include "connectors/google/spreadsheet.h"

namespace sheaf {
namespace {

constexpr int kTabReads = 2;
constexpr int kLoadingRetries = 3;
constexpr std::uint32_t kFewestPageRows = 2;  // The overlap, and one more.

// Always quoted: a bare Q3 would be a cell, and a named range would win over a tab of its name.
std::string quoted_range(const std::string& title, const CellRange& cells) {
  return fmt::format("'{}'!{}", join(split(title, '\''), "''"), range_name(cells));
}

// Pages of equal size, which may be a tenth larger than asked for rather than leave a few rows to one more request.
std::uint32_t rows_a_page(const CellRange& cells) {
  const std::int64_t wanted = environment_integer("GOOGLE__PAGE_CELLS", 200'000, 1, 1'000'000);
  const std::int64_t most_rows =
      std::max<std::int64_t>(1, (wanted + wanted / 10) / (cells.last_column - cells.first_column + 1));
  const std::int64_t rows = cells.last_row - cells.first_row + 1;
  const std::int64_t pages = (rows + most_rows - 1) / most_rows;
  return static_cast<std::uint32_t>((rows + pages - 1) / pages + 1);
}

// One pass over the cells of a tab.
class TabPass {
 public:
  TabPass(GoogleClient& client, const std::string& spreadsheet_id, const TabEntry& tab, const CellRange& cells,
          bool looks, Place place)
      : client_(client),
        spreadsheet_id_(spreadsheet_id),
        tab_(tab),
        fields_(grid_page_fields(looks)),
        place_(std::move(place)),
        last_row_(cells.last_row),
        page_(cells),
        page_rows_(rows_a_page(cells)) {}

  bool at_end() const { return at_end_; }

  // False if the tab has changed since the pass began.
  bool fetch_next(SpooledTab& spool, const std::stop_token& stop) {
    std::optional<GridPage> page = fetch_page(stop);
    for (int retry = 0; page && !page->loading_cell.empty(); ++retry) {
      if (retry == kLoadingRetries) fail_loading(page->loading_cell);
      client_.retrier().back_off(retry + 1, stop);
      page = fetch_page(stop);
    }
    if (!page || !spool.add_page(page->packed, page_)) return false;
    spool.set_hidden_columns(std::move(page->hidden_columns));
    at_end_ = page_.last_row == last_row_;
    page_.first_row = page_.last_row;
    return true;
  }

 private:
  std::optional<GridPage> fetch_page(const std::stop_token& stop) {
    std::optional<GridPage> page;
    int overloads = 0;
    const auto attempt = [&] {
      HttpReply reply = request_page(stop);
      // Google also answers 503 to a request that is too heavy for it.
      if (reply.timed_out || (reply.status == 503 && ++overloads > 1)) halve_page();
      if (reply.status == 200) page = parser_.parse(reply.body, page_);
      if (reply.status != 200 || page) return reply;
      return HttpReply{.verdict = HttpReply::Verdict::failed_for_now, .problem = "the reply is not the page asked for"};
    };
    const HttpReply reply = client_.retrier().run(GoogleClient::kSheets, attempt, stop);
    if (GoogleClient::range_is_gone(reply)) return std::nullopt;
    if (!page) client_.refuse_spreadsheet(reply, spreadsheet_id_);
    const bool same_grid =
        page->tab_id == tab_.id && page->grid_rows == tab_.rows && page->grid_columns == tab_.columns;
    return same_grid ? std::move(page) : std::nullopt;
  }

  HttpReply request_page(const std::stop_token& stop) {
    while (true) {
      page_.last_row = std::min(last_row_, page_.first_row + page_rows_ - 1);
      HttpReply reply = client_.try_spreadsheet(
          spreadsheet_id_, {{"ranges", quoted_range(tab_.title, page_)}, {"fields", fields_}}, stop);
      if (!reply.too_large) return reply;
      if (!halve_page()) fail_bad_reply(GoogleClient::kSheets, fmt::format("too much text for {}", range_name(page_)));
    }
  }

  bool halve_page() {
    const std::uint32_t rows = page_.last_row - page_.first_row + 1;
    page_rows_ = std::max(kFewestPageRows, rows / 2);
    return page_rows_ < rows;
  }

  [[noreturn]] void fail_loading(const std::string& cell) const {
    fail_later("cell_loading", "the formula here is still loading, so the cell has no value yet.",
               "Try again. If it never finishes, open the spreadsheet and see to the formula: IMPORTRANGE may be "
               "waiting for access.",
               {.file = place_.file, .sheet = place_.sheet, .cell = cell});
  }

  GoogleClient& client_;
  const std::string& spreadsheet_id_;
  const TabEntry& tab_;
  std::string fields_;
  Place place_;
  std::uint32_t last_row_;
  CellRange page_;  // The one in hand.
  std::uint32_t page_rows_;
  PageParser parser_;
  bool at_end_ = false;
};

// Nothing if the tab changed meanwhile.
std::optional<GoogleTab> try_read_tab(GoogleClient& client, const std::string& id, const Spreadsheet& spreadsheet,
                                      const SpreadsheetTab& tab, const TabRequest& request,
                                      const std::stop_token& stop) {
  auto spool = std::make_unique<SpooledTab>(request.spool_folder, SheetInfo{tab.entry.title, tab.entry.hidden},
                                            tab.named_ranges, tab.shape);
  // With a range that is unknown or beyond the grid there is nothing to fetch, and the table rules say so.
  if (const auto cells = cells_to_fetch(tab, request.range)) {
    const Place place{.file = spreadsheet.title, .sheet = tab.entry.title};
    const std::int64_t columns = cells->last_column - cells->first_column + 1;
    if (cells->last_column >= limits().columns.value) limits().columns.refuse("the number of columns", place);
    if (columns * (cells->last_row - cells->first_row + 1) > limits().cells.value) {
      limits().cells.refuse("the number of cells", place);
    }
    TabPass pass(client, id, tab.entry, *cells, request.looks, place);
    do {
      if (!pass.fetch_next(*spool, stop)) return std::nullopt;
    } while (!pass.at_end() && !(request.first_page_only && spool->has_data()));
  }
  std::string digest = spool->digest();
  return GoogleTab{std::move(spool), id, spreadsheet.title, tab.entry.id, std::move(digest)};
}

}  // namespace

GoogleTab read_google_tab(const ConnectionAccess& access, const TabRequest& request, const std::stop_token& stop) {
  GoogleClient client(access);
  const std::string id = parse_spreadsheet_link(request.spreadsheet).id;
  TabRequest pinned = request;
  for (int read = 1;; ++read) {
    const Spreadsheet spreadsheet = open_spreadsheet(client, id, stop);
    const SpreadsheetTab& tab = choose_tab(spreadsheet, pinned);
    pinned.tab_id = tab.entry.id;
    if (auto result = try_read_tab(client, id, spreadsheet, tab, pinned, stop)) return std::move(*result);
    if (read == kTabReads) {
      fail_later(
          "tab_changing", "rows moved while the tab was being read, and again when it was read anew.",
          "Try again when nobody is editing it. A formula such as NOW() or RAND() in every row has the same effect.",
          {.file = spreadsheet.title, .sheet = tab.entry.title});
    }
  }
}

}  // namespace sheaf
