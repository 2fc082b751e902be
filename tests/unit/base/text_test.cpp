#include "base/text.h"

#include <gtest/gtest.h>

#include "base/glob.h"

namespace sheaf {
namespace {

TEST(Text, NamesCompareWithoutCaseOrComposition) {
  EXPECT_EQ(fold_case("QUANTITÀ"), fold_case("quantita\u0300"));
  EXPECT_NE(fold_case("quantità"), fold_case("quantita"));
}

TEST(Text, TrimTakesNoBreakSpaces) { EXPECT_EQ(trim("\u00A0 a b\t\u00A0"), "a b"); }

TEST(Text, ACutLeavesWholeCharacters) {
  EXPECT_EQ(whole_characters("città", 5), "citt");
  EXPECT_EQ(whole_characters("città", 6), "città");
  EXPECT_EQ(whole_characters("\x80\x80", 1), "");
}

TEST(Text, PathsSortWithoutCaseThenByBytes) {
  EXPECT_TRUE(path_less("a.csv", "B.csv"));
  EXPECT_TRUE(path_less("A.csv", "a.csv"));
  EXPECT_FALSE(path_less("a.csv", "a.csv"));
}

TEST(Text, SuggestsOnlyWhatIsNear) {
  EXPECT_EQ(suggestion("shet", {"range", "sheet"}), "Did you mean \"sheet\"? ");
  EXPECT_EQ(suggestion("zzzzz", {"range", "sheet"}), "");
}

TEST(Glob, StarsStayWithinANameAndDoubleStarsDoNot) {
  EXPECT_TRUE(glob_match("2026/INV_*.xlsx", "2026/inv_modena.xlsx"));
  EXPECT_FALSE(glob_match("*.xlsx", "2026/a.xlsx"));
  EXPECT_TRUE(glob_match("**/*.xlsx", "a.xlsx"));
  EXPECT_TRUE(glob_match("**/*.xlsx", "2026/03/a.xlsx"));
  EXPECT_TRUE(wildcard_match("citt?", "città"));
}

TEST(Glob, ALiteralPatternMatchesOnlyItsText) {
  EXPECT_TRUE(wildcard_match(literal_pattern("a*?"), "a*?"));
  EXPECT_FALSE(wildcard_match(literal_pattern("a*?"), "abc"));
}

}  // namespace
}  // namespace sheaf
