#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "table/rules/number_spelling.h"
#include "table/rules/time_spelling.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

bool same_value(const Value& left, const Value& right) {
  return left.shape == right.shape && left.integer == right.integer && left.traits == right.traits;
}

RC_GTEST_PROP(Spelling, TheQuickWayReadsNumbersAsTheFullOneDoes, ()) {
  const auto digits = rc::gen::container<std::string>(rc::gen::elementOf(std::string("0012345679")));
  for (int round = 0; round < 50; ++round) {
    const std::string text = *rc::gen::element<std::string>("", "-") + (*digits).substr(0, *rc::gen::inRange(0, 14)) +
                             *rc::gen::element<std::string>("", ".", ",") +
                             (*digits).substr(0, *rc::gen::inRange(0, 20));
    const char separator = *rc::gen::element('\0', '.', ',');
    Value quick;
    if (text.empty() || !read_plain_number(text, separator, quick)) continue;
    RC_LOG() << text << '\n';
    RC_ASSERT(same_value(quick, read_number(text, separator)));
  }
}

RC_GTEST_PROP(Spelling, TheQuickWayReadsDatesAsTheFullOneDoes, ()) {
  const Micros instant = *rc::gen::inRange<Micros>(-4'000'000'000, 9'000'000'000) * kSecond;
  for (const std::string& text : {format_timestamp(instant), format_date(day_of(instant))}) {
    Value quick;
    RC_ASSERT(read_iso_date(text, quick));
    RC_ASSERT(same_value(quick, read_time(text, {})));
  }
}

RC_GTEST_PROP(Spelling, AFloatThatWasWrittenReadsBackExactly, (std::int32_t numerator, std::uint16_t denominator)) {
  const double number = numerator / (denominator + 1.0);
  std::string text;
  append_number(text, number);
  RC_ASSERT(text_value(text, {{'.'}, {}}).number() == number);
}

}  // namespace
}  // namespace sheaf
