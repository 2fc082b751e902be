#include "connectors/files/path_template.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/glob.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"
#include "connectors/file_store.h"
#include "connectors/files/variables.h"

namespace sheaf {
namespace {

constexpr std::size_t kMostVariables = 10;
constexpr std::size_t kLongestPath = 4096;

// Some text as it stands, and the placeholder that follows it, if one does.
struct PathPiece {
  std::string text;
  std::string name;
  std::string offsets;
  std::string format;
};

struct Variable {
  std::string name;
  std::vector<VariableValue> values;
  std::size_t chosen = 0;
  bool is_from_name = false;  // Declared as "*". Its one value then stands for any.

  const VariableValue& value() const { return values[chosen]; }
};

[[noreturn]] void fail_braces(std::string_view at) {
  fail_setting("path", fmt::format("has a brace that makes no placeholder, at {}.", in_quotes(at)),
               "Write a placeholder like {today} or {month:yyyy-MM}, and a plain brace as {{ or }}.");
}

// Reads the placeholder that `rest` starts with into `piece`, and returns its length.
std::size_t parse_placeholder(std::string_view rest, PathPiece& piece) {
  std::size_t end = 1;
  for (bool quoted = false; end < rest.size() && (quoted || rest[end] != '}'); ++end) quoted ^= rest[end] == '\'';
  if (end == rest.size()) fail_braces(rest);
  const std::string_view inside = rest.substr(1, end - 1);
  const std::size_t colon = inside.find(':');
  const std::string_view expression = trim(inside.substr(0, colon));
  piece.name = expression.substr(0, name_length(expression));
  if (piece.name.empty()) fail_braces(rest);
  piece.offsets = expression.substr(piece.name.size());
  if (colon != std::string_view::npos) piece.format = trim(inside.substr(colon + 1));
  return end + 1;
}

std::vector<PathPiece> parse_path(std::string_view rest) {
  if (rest.size() > kLongestPath || std::ranges::any_of(rest, [](unsigned char c) { return c < ' '; })) {
    fail_setting("path", "is too long, or holds a line break or another control character.", "Give one file or glob.");
  }
  std::vector<PathPiece> pieces(1);
  while (!rest.empty()) {
    const bool doubled = rest.starts_with("{{") || rest.starts_with("}}");
    if (!doubled && rest.front() == '}') fail_braces(rest);
    if (!doubled && rest.front() == '{') {
      rest.remove_prefix(parse_placeholder(rest, pieces.back()));
      pieces.emplace_back();
    } else {
      pieces.back().text += rest.front();
      rest.remove_prefix(doubled ? 2 : 1);
    }
  }
  return pieces;
}

std::vector<std::string> variable_names(const Json& settings) {
  std::vector<std::string> names;
  if (!settings.contains("variables")) return names;
  for (const auto& [name, definition] : settings["variables"].items()) names.push_back(name);
  return names;
}

std::vector<Variable> declared_variables(const Json& settings, const std::vector<PathPiece>& pieces,
                                         const BuiltInMoments& built_in) {
  const std::vector<std::string> names = variable_names(settings);
  if (names.size() > kMostVariables) {
    fail_setting("variables", fmt::format("has {} names.", names.size()),
                 fmt::format("Give up to {}.", kMostVariables));
  }
  std::vector<Variable> variables;
  std::vector<std::string> taken = BuiltInMoments::names();
  std::int64_t combinations = 1;
  for (const std::string& name : names) {
    if (name.empty() || name_length(name) != name.size() || std::ranges::contains(taken, ascii_lower(name))) {
      fail_setting("variables", fmt::format("cannot have the name {}.", in_quotes(name)),
                   "Choose a name of letters, digits and underscores that no other variable or placeholder has.");
    }
    taken.push_back(ascii_lower(name));
    const std::string definition = settings["variables"][name];
    variables.push_back({name, variable_values(name, definition, built_in), 0, trim(definition) == "*"});
    combinations *= std::ssize(variables.back().values);
    limits().values.check(combinations, "the number of combinations of the variables' values");
  }
  std::vector<std::string> known = names;
  known.insert(known.end(), BuiltInMoments::names().begin(), BuiltInMoments::names().end());
  for (const PathPiece& piece : pieces) {
    if (piece.name.empty() || std::ranges::contains(known, piece.name)) continue;
    fail_setting("path", fmt::format("has the unknown placeholder {{{}}}.", piece.name),
                 fmt::format("{}It can use {}, or a name declared under variables. Write a plain brace twice.",
                             suggestion(piece.name, known), join(known, ", ")));
  }
  for (const std::string& name : names) {
    if (std::ranges::contains(pieces, name, &PathPiece::name)) continue;
    fail_setting("variables", fmt::format("declares {}, which the path does not use.", name),
                 fmt::format("Put {{{}}} in the path, or remove the variable.", name));
  }
  return variables;
}

std::string fill_placeholder(const PathPiece& piece, const std::vector<Variable>& variables,
                             const BuiltInMoments& built_in) {
  const auto variable = std::ranges::find(variables, piece.name, &Variable::name);
  const auto moment = variable == variables.end() ? built_in.find(piece.name) : variable->value().moment;
  if (moment) return built_in.calendar().show(built_in.shift(*moment, piece.offsets, "path"), piece.format);
  if (!piece.offsets.empty() || !piece.format.empty()) {
    fail_setting("path", fmt::format("gives {} an offset or a format, but its values are text.", piece.name),
                 fmt::format("Write plain {{{}}}, or make the variable a range of dates.", piece.name));
  }
  return variable->value().text;
}

std::string tidy_pattern(const std::string& pattern) {
  const std::vector<std::string> names = path_names(pattern);
  if (names.empty() || std::ranges::contains(names, "..")) {
    fail_setting("path", fmt::format("cannot be {}.", in_quotes(plain_text(pattern))),
                 "Give a file or a glob below the connection's top, without `..`, such as reports/*.xlsx.");
  }
  return join(names, "/");
}

Parameter parameter_of(const Variable& variable) {
  const auto& [text, moment] = variable.value();
  if (!moment) return {.variable = variable.name, .type = TypeId::text, .text = text};
  const TypeId type = moment->is_date ? TypeId::date : TypeId::utc_timestamp;
  return {.variable = variable.name, .type = type, .instant = moment->value};
}

Expansion expand_chosen(const std::vector<PathPiece>& pieces, const std::vector<Variable>& variables,
                        const BuiltInMoments& built_in) {
  std::vector<NamePart> parts(1);
  for (const PathPiece& piece : pieces) {
    parts.back().glob += piece.text;
    const auto variable = std::ranges::find(variables, piece.name, &Variable::name);
    if (variable == variables.end() || !variable->is_from_name) {
      if (!piece.name.empty()) parts.back().glob += literal_pattern(fill_placeholder(piece, variables, built_in));
      continue;
    }
    if (!piece.offsets.empty()) {
      fail_setting("path", fmt::format("gives {} an offset, but its values come from the files' names.", piece.name),
                   "Remove the offset.");
    }
    parts.back().variable = piece.name;
    parts.back().format = piece.format == "iso" ? "yyyy-MM-dd" : piece.format;
    parts.emplace_back();
  }
  Expansion expansion{.pattern = parts.front().glob};
  if (parts.size() > 1) {
    // What tidy_pattern() would take from the start of the glob.
    std::string& start = parts.front().glob;
    while (start.starts_with('/') || start.starts_with("./")) start.erase(0, start.find('/') + 1);
    expansion.names = std::make_shared<NameReader>(parts, built_in.calendar());
    expansion.pattern = expansion.names->glob();
  }
  expansion.pattern = tidy_pattern(expansion.pattern);
  for (const Variable& variable : variables) {
    if (variable.is_from_name) continue;
    expansion.parameters.push_back(parameter_of(variable));
  }
  return expansion;
}

// The last variable turns fastest. False after the last combination.
bool choose_next(std::vector<Variable>& variables) {
  for (auto variable = variables.rbegin(); variable != variables.rend(); ++variable) {
    if (++variable->chosen < variable->values.size()) return true;
    variable->chosen = 0;
  }
  return false;
}

std::optional<Micros> initial_last_refresh(const Json& settings, const ZonedCalendar& calendar) {
  if (!settings.contains("initial_last_refresh")) return std::nullopt;
  const auto text = settings["initial_last_refresh"].get<std::string>();
  if (const auto moment = calendar.parse(trim(text))) return calendar.instant_of(*moment);
  fail_setting("initial_last_refresh", fmt::format("cannot be {}.", in_quotes(text)),
               "Give a date or a time, such as 2026-01-01 or 2026-01-01T06:00:00Z.");
}

}  // namespace

const Settings& path_settings() {
  static const Settings declared{
      {.name = "path",
       .help = "The file or glob to read, from the connection's top. It may hold placeholders such as {today}.",
       .source = true,
       .affects = Affects::reading,
       .form = {.shown = InForm::always,
                .help = "One file, or many with * and placeholders, as in Sales/{today:yyyy}/*.xlsx.",
                .picks = Picks::places}},
      {.name = "variables",
       .type = SettingType::text_map,
       .help = "Names for the path to use, each with a list (modena, napoli), a range (today-3m .. today step 1m), or "
               "* to take the value from each file's path.",
       .affects = Affects::reading},
      {.name = "latest_per",
       .type = SettingType::name_list,
       .help = "Of the files with the same values of these variables, read only the one that was modified last.",
       .affects = Affects::reading},
      {.name = "initial_last_refresh",
       .help = "What {last_refresh} stands for before the first successful run.",
       .affects = Affects::reading},
  };
  return declared;
}

void check_path(const Json& settings, Micros now) {
  const std::vector<std::string> names = variable_names(settings);
  for (const std::string& name : settings.value("latest_per", std::vector<std::string>())) {
    if (!std::ranges::contains(names, trim(name))) {
      fail_setting("latest_per", fmt::format("names {}, which is no variable.", in_quotes(name)),
                   suggestion(name, names) + "Declare it under variables, and use it in the path.");
    }
    if (settings.value("mode", "") == "append") {
      fail_setting("latest_per", "cannot work in mode append, which never replaces a row.",
                   "Use mode append_by_key with keys: [_file].");
    }
  }
  try {
    expand_path(settings, now, std::nullopt);
  } catch (const Error& error) {
    throw Error(Failure::usage, error.findings());
  }
}

std::vector<Expansion> expand_path(const Json& settings, Micros now, std::optional<Micros> last_refresh) {
  const ZonedCalendar calendar(settings.value("timezone", "UTC"));
  const std::optional<Micros> initial = initial_last_refresh(settings, calendar);
  const BuiltInMoments built_in(calendar, now, last_refresh ? last_refresh : initial);
  const std::vector<PathPiece> pieces = parse_path(settings.value("path", ""));
  std::vector<Variable> variables = declared_variables(settings, pieces, built_in);
  std::vector<Expansion> expansions;
  do {
    expansions.push_back(expand_chosen(pieces, variables, built_in));
  } while (choose_next(variables));
  return expansions;
}

std::vector<Expansion> missed_expansions(const Json& settings, Micros since, Micros now,
                                         std::optional<Micros> last_refresh) {
  const std::string path = settings.value("path", "");
  if (!path.contains('{')) return {};
  // Every built-in name but `now` changes at midnight, and half a day misses no date when the clocks change.
  const bool follows_clock = path.contains("now") || json_line(settings.value("variables", Json())).contains("now");
  const Micros step = follows_clock ? kHour : kDay / 2;
  std::set<std::string> seen;
  for (const Expansion& current : expand_path(settings, now, last_refresh)) seen.insert(current.pattern);
  std::vector<Expansion> missed;
  for (Micros moment = since; moment < now; moment += step) {
    try {
      for (Expansion& then : expand_path(settings, moment, last_refresh)) {
        if (seen.insert(then.pattern).second) missed.push_back(std::move(then));
      }
    } catch (const Error& error) {
      if (error.findings().front().code != "empty_range") throw;
    }
    limits().files.check(std::ssize(missed), "the number of paths to catch up on");
  }
  return missed;
}

}  // namespace sheaf
