#include <gtest/gtest.h>

#include "cells/a1.h"
#include "cells/currency.h"
#include "cells/number_format.h"

namespace sheaf {
namespace {

using Shows = NumberFormat::Shows;

TEST(A1, ReadsOpenAndReversedRanges) {
  EXPECT_EQ(parse_range("$b$3:h"), (CellRange{3, CellRange::kOpen, 1, 7}));
  EXPECT_EQ(parse_range("F500:A1"), (CellRange{1, 500, 0, 5}));
  EXPECT_FALSE(parse_range("Sales"));
  EXPECT_EQ(cell_name(1048576, 16383), "XFD1048576");
}

TEST(NumberFormat, LettersInQuotesAndBracketsMakeNoDate) {
  EXPECT_EQ(parse_number_format(R"([Red]0 "days")").shows, Shows::number);
  EXPECT_EQ(parse_number_format("dd/mm/yyyy").shows, Shows::date);
  EXPECT_EQ(parse_number_format("dd/mm/yyyy hh:mm").shows, Shows::datetime);
  EXPECT_EQ(parse_number_format("mm:ss").shows, Shows::time);
  EXPECT_EQ(parse_number_format("[h]:mm").shows, Shows::duration);
  EXPECT_EQ(parse_number_format("00000").shown.padding, 5U);
  EXPECT_EQ(parse_number_format("000\\-00\\-0000").shown.gaps, 0b101000U);
}

TEST(NumberFormat, TellsTheDecimalsShown) {
  const auto decimals = [](const char* code) { return parse_number_format(code).shown.decimals(); };
  EXPECT_EQ(decimals("General"), std::nullopt);
  EXPECT_EQ(decimals("0.00E+00"), std::nullopt);
  EXPECT_EQ(decimals("#,##0"), 0);
  EXPECT_EQ(decimals("#,##0.00_);(#,##0.00)"), 2);
  EXPECT_EQ(decimals("0.0%"), 3);
  EXPECT_EQ(decimals("#,##0,\"K\""), -3);
}

TEST(NumberFormat, TellsTheCurrencyAndTheSide) {
  const auto sign = [](const char* code) { return currency_sign(parse_number_format(code).shown.currency); };
  EXPECT_EQ(sign("#,##0.00 [$€-407]"), "€");
  EXPECT_EQ(sign("[$$-409]#,##0.00"), "$");
  EXPECT_EQ(sign("[$CHF] #,##0.00"), "CHF");
  EXPECT_EQ(sign("_-\"£\"* #,##0.00_-"), "£");
  EXPECT_EQ(sign("#,##0.00\\ _€"), "");
  EXPECT_EQ(sign("[$-409]0.00"), "");
  EXPECT_EQ(parse_number_format("0.00\" Cr\"").shown.side, Shown::Side::credit);
  EXPECT_EQ(parse_number_format("0.00\" Dr\";0.00\" Cr\"").shown.side, Shown::Side::none);
}

TEST(NumberFormat, SerialsFollowTheirEpoch) {
  const auto date = [](double serial, Epoch epoch) {
    return format_date(day_of(temporal_cell(serial, Shows::date, epoch).integer));
  };
  EXPECT_EQ(date(59, Epoch::excel_1900), "1900-02-28");
  EXPECT_EQ(temporal_cell(60, Shows::date, Epoch::excel_1900).kind, CellKind::bad_date);
  EXPECT_EQ(date(61, Epoch::excel_1900), "1900-03-01");
  EXPECT_EQ(date(1, Epoch::excel_1904), "1904-01-02");
  EXPECT_EQ(date(-1, Epoch::google), "1899-12-29");
}

}  // namespace
}  // namespace sheaf
