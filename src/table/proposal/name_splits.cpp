#include "table/proposal/name_splits.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.h"
#include "table/proposal/vocabulary.h"

namespace sheaf::proposal {
namespace {

using Texts = std::vector<std::string>;

// The simplest come first, and win a tie.
Texts split_patterns(const FramedTable& table) {
  Texts patterns;
  for (const std::string_view sign : {" ", "_", "\\.", "-", ":", "/", "\\|"}) {
    const auto has_it = [&](const TableColumn& column) { return column.name.contains(sign.back()); };
    if (std::ranges::count_if(table.columns, has_it) < 4) continue;
    const std::string word = fmt::format("[^{}]+", sign.back());
    for (int more = 0; more < 3; ++more) {
      const std::string words = more == 0 ? word : fmt::format("{}(?:{}{}){{{}}}", word, sign, word, more);
      patterns.push_back(fmt::format("^({}){}(.+)$", words, sign));
      patterns.push_back(fmt::format("^(.+){}({})$", sign, words));
    }
  }
  patterns.insert(patterns.end(), {R"(^(.*?\D)[ _.-]*(\d+)$)", R"(^(\d+)[ _.-]*(\D.*)$)", R"(^(\D+\d+)[ _.-]*(\D.*)$)",
                                   R"(^(.+?) ?\((.+)\)$)", R"(^(.+?) ?\[(.+)\]$)", R"(^([a-z]+)([A-Z].*)$)",
                                   R"(^(.*[a-z])([A-Z][a-z]*)$)"});
  return patterns;
}

struct SplitName {
  std::size_t column = 0;
  std::array<std::string, 2> sides;
};

// Leaves the names whose two sides both occur in others too.
void keep_grid(std::vector<SplitName>& names) {
  for (std::size_t before = 0; before != names.size();) {
    before = names.size();
    std::array<std::map<std::string, int>, 2> counts;
    for (const SplitName& name : names) {
      for (const std::size_t side : {0U, 1U}) ++counts[side][name.sides[side]];
    }
    std::erase_if(names,
                  [&](const SplitName& name) { return counts[0][name.sides[0]] < 2 || counts[1][name.sides[1]] < 2; });
  }
}

Texts distinct_sides(const std::vector<SplitName>& names, std::size_t side) {
  Texts texts;
  std::set<std::string> seen;
  for (const SplitName& name : names) {
    if (seen.insert(name.sides[side]).second) texts.push_back(name.sides[side]);
  }
  return texts;
}

// 2 for periods or bare numbers, 1 for texts that differ only by a number or a last letter, else 0.
int seriality(const Texts& texts) {
  if (std::ranges::all_of(
          texts, [](const std::string& text) { return period_of(text) != Period::none || parse_integer(text); }))
    return 2;
  const auto like_first = [&](const std::string& text) {
    const bool by_letter = text.size() == texts[0].size() && text.starts_with(texts[0].substr(0, text.size() - 1));
    return by_letter || without_numbers(text) == without_numbers(texts[0]);
  };
  return std::ranges::all_of(texts, like_first) ? 1 : 0;
}

// How much the columns that share a text on this side differ in their values. Those of one measure are alike.
double spread_within(const FramedTable& table, const std::vector<SplitName>& names, std::size_t side) {
  std::map<std::string, const TableColumn*> firsts;
  double spread = 0;
  double pairs = 0;
  for (const SplitName& name : names) {
    const TableColumn& column = table.columns[name.column];
    if (column.values == 0) continue;
    const auto [first, is_new] = firsts.emplace(name.sides[side], &column);
    if (is_new) continue;
    spread +=
        column.sort != first->second->sort ? 2 : std::min(std::abs(column.magnitude - first->second->magnitude), 2.0);
    ++pairs;
  }
  return pairs == 0 ? 0 : spread / pairs;
}

std::optional<NameSplit> try_split(const FramedTable& table, const std::string& pattern) {
  const RE2 expression(pattern);
  std::vector<SplitName> names;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    SplitName name{column};
    if (!RE2::PartialMatch(table.columns[column].name, expression, &name.sides[0], &name.sides[1])) continue;
    for (std::string& side : name.sides) side = std::string(trim(side));
    if (!name.sides[0].empty() && !name.sides[1].empty()) names.push_back(std::move(name));
  }
  keep_grid(names);
  if (names.empty()) return std::nullopt;
  const std::array sides = {distinct_sides(names, 0), distinct_sides(names, 1)};
  const double density = static_cast<double>(names.size()) / static_cast<double>(sides[0].size() * sides[1].size());
  const std::array serial = {seriality(sides[0]), seriality(sides[1])};
  // "Jan 2025" and "Feb 2026" are one period each.
  if (density < 0.6 || density > 1 || (serial[0] == 2 && serial[1] == 2)) return std::nullopt;

  NameSplit split{pattern};
  const double lead = spread_within(table, names, 0) - spread_within(table, names, 1);
  if (serial[0] != serial[1]) {
    split.key_side = serial[1] > serial[0] ? 1 : 0;
  } else if (std::abs(lead) > 0.1) {
    split.key_side = lead > 0 ? 0 : 1;
  } else {
    split.key_side = sides[1].size() > sides[0].size() ? 1 : 0;
  }
  split.keys = sides[split.key_side];
  split.measures = sides[1 - split.key_side];
  split.has_serial_keys = serial[split.key_side] > 0;
  for (const SplitName& name : names) split.columns.push_back(name.column);
  split.quality = static_cast<double>(names.size()) * density * (1 + 0.1 * serial[split.key_side]);
  return split;
}

}  // namespace

std::string without_numbers(std::string_view text) {
  std::string masked;
  for (const char c : text) {
    if (!is_digit(c)) masked += c;
    if (is_digit(c) && !masked.ends_with('#')) masked += '#';
  }
  return masked;
}

std::optional<NameSplit> find_name_split(const FramedTable& table) {
  std::optional<NameSplit> best;
  if (table.columns.size() < 4) return best;
  for (const std::string& pattern : split_patterns(table)) {
    auto split = try_split(table, pattern);
    if (split && (!best || split->quality > best->quality)) best = std::move(split);
  }
  return best;
}

}  // namespace sheaf::proposal
