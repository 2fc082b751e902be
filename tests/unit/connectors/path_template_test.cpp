#include "connectors/files/path_template.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "base/glob.h"
#include "base/iso_time.h"
#include "base/json.h"

namespace sheaf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Micros at(const char* time) { return parse_iso_time(time)->value; }

constexpr const char* kSunday = "2026-05-31T22:30:15Z";

Json path_with(const std::string& path, const Json& variables = Json::object(), const char* zone = "UTC") {
  return {{"path", path}, {"variables", variables}, {"timezone", zone}};
}

std::vector<std::string> expanded(const Json& settings, const char* now = kSunday, std::optional<Micros> last = {}) {
  std::vector<std::string> patterns;
  for (const Expansion& expansion : expand_path(settings, at(now), last)) patterns.push_back(expansion.pattern);
  return patterns;
}

std::string refusal(const Json& settings) {
  try {
    check_path(settings, at(kSunday));
  } catch (const Error& error) {
    EXPECT_EQ(error.failure(), Failure::usage);
    return error.findings()[0].message + " " + error.findings()[0].remedy;
  }
  return "accepted";
}

TEST(Placeholders, GiveDatesInstantsOffsetsAndFormats) {
  const std::pair<const char*, const char*> cases[] = {
      {"{today}", "2026-05-31"},
      {"{yesterday}", "2026-05-30"},
      {"{start_of_week}", "2026-05-25"},
      {"{start_of_month}", "2026-05-01"},
      {"{start_of_year}", "2026-01-01"},
      {"{now}", "2026-05-31T22:30:15Z"},
      {"{today-1}", "2026-05-30"},
      {"{today+2w}", "2026-06-14"},
      {"{today-3m}", "2026-02-28"},
      {"{today-1y}", "2025-05-31"},
      {"{ start_of_month - 1m + 14d }", "2026-04-15"},
      {"{now-2h:HH}", "20"},
      {"{now-30min:HHmm}", "2200"},
      {"{now+15s:ss}", "30"},
      {"{now:epoch}", "1780266615"},
      {"{today:iso}", "2026-05-31"},
      {"{today:yy/MM/dd}", "26/05/31"},
      {"{today:yyyy'M}''s'MM}", "2026M}'s05"},
      {"{{{today:yyyy}}}", "{2026}"},
      {"/./a//*.csv", "a/*.csv"},
  };
  for (const auto& [path, expected] : cases) EXPECT_THAT(expanded(path_with(path)), ElementsAre(expected)) << path;
}

TEST(Placeholders, FollowTheTimeZone) {
  EXPECT_THAT(expanded(path_with("{today} {start_of_week} {now} {today:epoch}", Json::object(), "europe/rome")),
              ElementsAre("2026-06-01 2026-06-01 2026-06-01T00:30:15+02:00 1780264800"));
  // The clocks went forward that night, so a day is 23 hours.
  EXPECT_THAT(expanded(path_with("{now-1d:HH} {now-24h:HH}", Json::object(), "Europe/Rome"), "2026-03-29T10:00:00Z"),
              ElementsAre("12 11"));
}

TEST(Placeholders, LastRefreshStartsFromItsInitialValue) {
  Json settings = path_with("{last_refresh:yyyyMMddHH}", Json::object(), "Europe/Rome");
  EXPECT_THAT(refusal(settings), HasSubstr("initial_last_refresh"));
  settings["initial_last_refresh"] = "2026-01-02";
  EXPECT_THAT(expanded(settings), ElementsAre("2026010200"));
  EXPECT_THAT(expanded(settings, kSunday, at("2026-05-30T05:00:00Z")), ElementsAre("2026053007"));
}

TEST(Variables, ThreeMonthsAreThreeOnEveryDayOfTheYear) {
  const Json settings = path_with("{month}", {{"month", "today-3m .. today step 1m"}});
  EXPECT_THAT(expanded(settings), ElementsAre("2026-02-01", "2026-03-01", "2026-04-01"));
  for (Micros day = at("2028-01-01"); day < at("2029-01-01"); day += kDay) {
    ASSERT_EQ(expand_path(settings, day, {}).size(), 3U) << format_date(day_of(day));
  }
}

TEST(Variables, RangesLeaveTheirEndOut) {
  EXPECT_THAT(expanded(path_with("{d:dd}", {{"d", "today-2..today"}})), ElementsAre("29", "30"));
  EXPECT_THAT(expanded(path_with("{y:yyyy}", {{"y", "2024-07-01 .. today+1y step 1y"}})),
              ElementsAre("2024", "2025", "2026"));
  EXPECT_THAT(expanded(path_with("{h:HH}", {{"h", "today .. now step 8h"}})), ElementsAre("00", "08", "16"));
}

TEST(Variables, CombineWithTheirParameters) {
  const Json variables{{"depot", "modena, napoli"}, {"month", "today-2m .. today step 1m"}};
  const auto all = expand_path(path_with("{depot}_{month:MM}", variables), at(kSunday), {});
  ASSERT_EQ(all.size(), 4U);
  EXPECT_EQ(all[2].pattern, "napoli_03");
  EXPECT_THAT(all[2].parameters, ElementsAre(Parameter{"depot", TypeId::text, "napoli"},
                                             Parameter{"month", TypeId::date, "", at("2026-03-01")}));
}

TEST(Variables, AValueIsNeverAWildcard) {
  const auto patterns = expanded(path_with("{v}/*.csv", {{"v", "**, a?"}}));
  EXPECT_FALSE(glob_match(patterns[0], "any/x.csv"));
  EXPECT_TRUE(glob_match(patterns[0], "**/x.csv"));
  EXPECT_FALSE(glob_match(patterns[1], "ab/x.csv"));
}

TEST(Variables, WhatCannotWorkIsRefusedByName) {
  const Json none = Json::object();
  const std::pair<Json, const char*> cases[] = {
      {path_with("{todya}"), "Did you mean \"today\""},
      {path_with("a{today"), "brace"},
      {path_with("a}b"), "brace"},
      {path_with("{}"), "brace"},
      {path_with("{today-3x}"), "-3x"},
      {path_with("{today+9000y}"), "gives no date"},
      {path_with("{today:YYYY}"), "YYYY means nothing"},
      {path_with("{today:yyyy-mm}"), "minutes of a date"},
      {path_with("a/../../b"), "without `..`"},
      {path_with("{today:..}/b"), "without `..`"},
      {path_with(""), "cannot be"},
      {path_with("a", none, "Europe/Roma"), "Europe/Rome"},
      {path_with("a", {{"v", "x"}}), "does not use"},
      {path_with("{v}", {{"v", "x, .."}}), "the value \"..\""},
      {path_with("{v}", {{"v", "../x"}}), "no slash"},
      {path_with("{v}", {{"v", "x,,y"}}), "the value \"\""},
      {path_with("{v:MM}", {{"v", "x"}}), "its values are text"},
      {path_with("{v}", {{"v", "today .. today"}}), "has no values"},
      {path_with("{v}", {{"v", "1 .. 12"}}), "is no date"},
      {path_with("{v}", {{"v", "today-1 .. today step 0"}}), "step"},
      {path_with("{v}", {{"v", "today-9y .. today step 1s"}}), "LIMITS__MAX_VALUES"},
      {path_with("{v}{w}", {{"v", "today-40 .. today"}, {"w", "today-40 .. today"}}), "LIMITS__MAX_VALUES"},
      {path_with("{today}", {{"today", "x"}}), "cannot have the name"},
  };
  for (const auto& [settings, expected] : cases) EXPECT_THAT(refusal(settings), HasSubstr(expected)) << settings;
}

}  // namespace
}  // namespace sheaf
