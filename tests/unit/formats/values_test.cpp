#include "formats/ods/values.h"

#include <gtest/gtest.h>

#include "formats/xml2003/values.h"

namespace sheaf {
namespace {

TEST(OdsDate, TheLastInstantOfTheCalendarKeepsItsTime) {
  const Cell cell = ods_date("9999-12-31T23:59:59.9999999", {}).value();
  EXPECT_EQ(cell.kind, CellKind::datetime);
  EXPECT_EQ(format_timestamp(cell.integer), "9999-12-31T23:59:59.999");
}

TEST(Xml2003Address, ASheetsNameMayHoldAnApostropheOrAComma) {
  const Xml2003Address address = xml2003_address("='Bob''s, old'!R1C1:R9C6").value();
  EXPECT_EQ(address.sheet, "Bob's, old");
  EXPECT_EQ(address.range, (CellRange{1, 9, 0, 5}));
  EXPECT_FALSE(xml2003_address("=Stock!R1C1:R2C2,R4C1:R5C2"));
}

}  // namespace
}  // namespace sheaf
