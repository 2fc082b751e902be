#include "formats/ods/values.h"

#include <gtest/gtest.h>

namespace sheaf {
namespace {

TEST(OdsDate, TheLastInstantOfTheCalendarKeepsItsTime) {
  const Cell cell = ods_date("9999-12-31T23:59:59.9999999", {}).value();
  EXPECT_EQ(cell.kind, CellKind::datetime);
  EXPECT_EQ(format_timestamp(cell.integer), "9999-12-31T23:59:59.999");
}

}  // namespace
}  // namespace sheaf
