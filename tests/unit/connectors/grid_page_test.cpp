#include <gtest/gtest.h>

#include "connectors/google/grid/page_parser.h"

namespace sheaf {
namespace {

constexpr std::string_view kPage =
    R"({"sheets":[{"data":[{"rowData":[{},{"values":[{},{"effectiveValue":{"stringValue":"a\"}"}},)"
    R"({"effectiveValue":{"numberValue":7}}]}],"startRow":40}],"properties":{"sheetId":5}}]})";
constexpr CellRange kAsked{41, 50, 0, 2};

std::optional<GridPage> parse_page(std::string_view text, const CellRange& asked = kAsked) {
  std::string body(text);
  return PageParser().parse(body, asked);
}

TEST(GridPage, PlacesCellsAfterBlanks) {
  const GridPage page = parse_page(kPage).value();
  ASSERT_EQ(page.packed.rows.size(), 1U);
  EXPECT_EQ(page.packed.rows[0].number, 42U);
  std::string_view cells = page.packed.cells;
  EXPECT_EQ(PackedRows::take_cell(cells).text(), "a\"}");
  const Cell number = PackedRows::take_cell(cells);
  EXPECT_EQ(number.number, 7);
  EXPECT_EQ(number.column, 2);
  EXPECT_TRUE(cells.empty());
}

TEST(GridPage, APageCutAnywhereIsNoPage) {
  for (std::size_t size = 0; size < kPage.size(); ++size) EXPECT_FALSE(parse_page(kPage.substr(0, size))) << size;
}

TEST(GridPage, AReplyForOtherCellsIsNoPage) {
  EXPECT_FALSE(parse_page(kPage, {1, 10, 0, 2}));
  EXPECT_FALSE(parse_page(kPage, {41, 41, 0, 2}));
  EXPECT_FALSE(parse_page(kPage, {41, 50, 0, 1}));
  for (const char* text : {"{}", "[]", "7", R"({"sheets":[]})", R"({"sheets":[{}]})", "<html>"}) {
    EXPECT_FALSE(parse_page(text)) << text;
  }
  EXPECT_TRUE(parse_page(R"({"sheets":[{"data":[{}]}]})"));
}

}  // namespace
}  // namespace sheaf
