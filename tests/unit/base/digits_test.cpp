#include "base/digits.h"

#include <gtest/gtest.h>

#include <random>
#include <regex>
#include <vector>

namespace sheaf {
namespace {

TEST(PlainDigits, AgreesWithAPatternAtEveryLength) {
  const std::regex plain("([0-9]+)(?:[^0-9]([0-9]+))?");
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    // It has no byte to spare, so that the sanitizer sees a read past its end.
    std::vector<char> bytes(1 + random() % 22);
    for (char& byte : bytes) byte = static_cast<char>('0' + random() % 10);
    for (unsigned others = random() % 3; others > 0; --others)
      bytes[random() % bytes.size()] = ".,/: \xFF\xCA"[random() % 7];
    const std::string text(bytes.begin(), bytes.end());
    const PlainDigits found = plain_digits({bytes.data(), bytes.size()});
    std::smatch parts;
    if (!std::regex_match(text, parts, plain) || parts.length(1) + parts.length(2) > 19) {
      EXPECT_EQ(found.whole, 0) << text;
      continue;
    }
    EXPECT_EQ(found.whole, parts.length(1)) << text;
    EXPECT_EQ(found.decimals, parts.length(2)) << text;
    EXPECT_EQ(found.all, std::stoull(parts.str(1) + parts.str(2))) << text;
  }
}

}  // namespace
}  // namespace sheaf
