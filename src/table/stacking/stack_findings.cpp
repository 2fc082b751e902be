#include "table/stacking/stack_findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/glob.h"
#include "base/text.h"
#include "table/column_keys.h"
#include "table/doubts.h"

namespace sheaf {
namespace {

std::string name_of(const StackedPart& part, bool with_sheet) {
  return with_sheet ? describe(place_of(part)) : part.path();
}

Finding uneven_column(const std::string& name, const std::vector<const StackedPart*>& all,
                      const std::vector<std::size_t>& having) {
  const bool added = 2 * having.size() <= all.size();
  const bool by_sheet =
      std::ranges::adjacent_find(all, {}, [](const StackedPart* part) { return part->input; }) != all.end();
  const std::int64_t count = added ? std::ssize(having) : std::ssize(all) - std::ssize(having);
  // Both sides are named, the smaller one first.
  std::vector<std::string> sides[2];
  for (std::size_t index = 0; index < all.size(); ++index) {
    auto& side = sides[std::ranges::binary_search(having, index) ? 1 : 0];
    if (side.size() < 3) side.push_back(name_of(*all[index], by_sheet));
  }
  const std::string with = list_some(sides[1], 3, std::ssize(having));
  const std::string without = list_some(sides[0], 3, std::ssize(all) - std::ssize(having));
  return make_notice(
      "missing_column",
      added ? fmt::format("column {} is only in {}; it is null for {}.", in_quotes(name), with, without)
            : fmt::format("column {} is missing from {}, and null there; it is in {}.", in_quotes(name), without, with),
      "If it goes by another name in some files, join the two with rename.", {.column = name}, count);
}

}  // namespace

Place place_of(const StackedPart& part) { return {.file = part.path(), .sheet = part.part.sheet}; }

Findings uneven_columns(PartList parts, const std::vector<Column>& columns) {
  constexpr std::size_t kMostReported = 50;
  std::vector<const StackedPart*> all;
  std::map<std::string, std::vector<std::size_t>> having;
  for (const StackedPart* part : parts) {
    if (part->part.columns.empty()) continue;
    for (const PartColumn& column : part->part.columns) having[fold_case(column.name)].push_back(all.size());
    all.push_back(part);
  }
  Findings findings;
  std::vector<std::string> rest;
  for (const Column& column : columns) {
    const std::vector<std::size_t>& indexes = having.at(fold_case(column.name));
    if (indexes.size() == all.size()) continue;
    if (findings.size() < kMostReported) {
      findings.push_back(uneven_column(column.name, all, indexes));
    } else {
      rest.push_back(column.name);
    }
  }
  if (!rest.empty()) {
    findings.push_back(make_notice("missing_column", fmt::format("some files also lack {}.", list_quoted(rest)),
                                   "Check that the files hold the same kind of table.", {}, std::ssize(rest)));
  }
  return findings;
}

Findings unrelated_parts(PartList parts) {
  // Parts are related through others too: a column may be renamed one month, and another the next.
  std::vector<const StackedPart*> waiting;
  std::ranges::copy_if(parts, std::back_inserter(waiting),
                       [](const StackedPart* part) { return part->part.rows.size() > 0; });
  if (waiting.size() < 2) return {};
  const StackedPart* first = waiting[0];
  std::set<std::string> names;
  const auto joins = [&](const StackedPart* part) {
    const auto is_known = [&](const PartColumn& column) { return names.contains(fold_case(column.name)); };
    if (part != first && std::ranges::none_of(part->part.columns, is_known)) return false;
    for (const PartColumn& column : part->part.columns) names.insert(fold_case(column.name));
    return true;
  };
  while (std::erase_if(waiting, joins) > 0) {
  }
  Findings findings;
  for (const StackedPart* part : waiting) {
    std::vector<std::string> own;
    own.reserve(part->part.columns.size());
    for (const PartColumn& column : part->part.columns) own.push_back(column.name);
    Finding finding = make_error(
        "no_common_column",
        fmt::format("none of its columns ({}) is in {}, so it seems to hold another table.", list_quoted(own, 3),
                    describe(place_of(*first))),
        "Leave it out with exclude or sheet, or join the columns with rename. To stack them as they are, add "
        "no_common_column to accept_findings.",
        place_of(*part));
    if (part->origin.path != first->origin.path) {
      finding.fixes.push_back(
          {"Leave this file out", {{"exclude", Json::array({literal_pattern(part->origin.path)})}}});
    }
    finding.fixes.push_back(accepting("Stack them as they are", "no_common_column"));
    findings.push_back(std::move(finding));
  }
  return findings;
}

Findings unknown_columns(PartList parts, const ReadSettings& settings) {
  std::set<std::string> spellings(settings.origin_columns.begin(), settings.origin_columns.end());
  std::size_t widest = 0;
  for (const StackedPart* part : parts) {
    widest = std::max(widest, part->part.columns.size() + part->part.left_out.size());
    for (const PartColumn& column : part->part.columns) {
      spellings.insert({column.name, column.source_name});
      widest = std::max<std::size_t>(widest, column.position + 1);
    }
    spellings.insert(part->part.left_out.begin(), part->part.left_out.end());
  }
  const std::vector<std::string> names(spellings.begin(), spellings.end());
  std::set<std::string> known;
  for (const std::string& name : names) known.insert(fold_case(name));

  Findings findings;
  const auto check = [&](std::string_view setting, const std::string& name, Severity severity) {
    if (!known.insert(fold_case(name)).second || column_number(name).value_or(widest + 1) <= widest) return;
    const bool takes_patterns = setting == "column_types" || setting == "date_formats";
    if (takes_patterns && name.contains('*')) {
      if (std::ranges::any_of(names, [&](const std::string& each) { return wildcard_match(name, each); })) return;
    }
    findings.push_back({severity, "unknown_column",
                        fmt::format("{} names the column {}, which no file has.", setting, in_quotes(name)),
                        fmt::format("{}The columns are {}.", suggestion(name, names), list_quoted(names)),
                        Place{.column = name}});
  };
  const SheetSettings& common = settings.common;
  for (const std::string& name : common.columns) check("columns", name, Severity::error);
  for (const Column& column : common.column_types) check("column_types", column.name, Severity::error);
  for (const auto& [name, pattern] : common.date_formats) check("date_formats", name, Severity::error);
  for (const std::string& name : common.fill_down) check("fill_down", name, Severity::error);
  // The files with an old spelling, or those that an override is for, may just not be there today.
  for (const auto& [from, to] : common.rename) check("rename", from, Severity::notice);
  for (const auto& [glob, own] : settings.overrides) {
    const bool used =
        std::ranges::any_of(parts, [&](const StackedPart* part) { return &settings.for_file(part->path()) == &own; });
    if (!used) continue;
    for (const Column& column : own.column_types) check("column_types", column.name, Severity::error);
    for (const std::string& name : own.fill_down) check("fill_down", name, Severity::error);
  }
  return findings;
}

}  // namespace sheaf
