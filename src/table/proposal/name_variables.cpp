#include "table/proposal/name_variables.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace sheaf::proposal {
namespace {

// A date or a word of a file's name, with the signs that follow it.
struct NamePart {
  std::string text;
  std::string after;
  std::string date_format;
};

std::string date_format_of(const std::string& text) {
  static const RE2 date(R"((?:19|20)\d\d(?:([-_.]?)(0[1-9]|1[0-2])(?:([-_.]?)(0[1-9]|[12]\d|3[01]))?)?)");
  std::string before_month, month, before_day, day;
  if (!RE2::FullMatch(text, date, &before_month, &month, &before_day, &day)) return {};
  return "yyyy" + (month.empty() ? "" : before_month + "MM") + (day.empty() ? "" : before_day + "dd");
}

// Nothing for a name that starts with a sign.
std::vector<NamePart> parts_of(std::string_view stem) {
  static const RE2 part(R"(((?:19|20)\d\d[-_.][01]\d(?:[-_.][0-3]\d)?|[^-_ .()]+)([-_ .()]+|$))");
  std::vector<NamePart> parts;
  absl::string_view rest = stem;
  for (NamePart found; !rest.empty() && RE2::Consume(&rest, part, &found.text, &found.after);) {
    found.date_format = date_format_of(found.text);
    parts.push_back(found);
  }
  return rest.empty() ? parts : std::vector<NamePart>();
}

std::string variable_name(const NamePart& part, bool is_date, const std::map<std::string, std::string>& titles) {
  static const RE2 plain("[a-z][a-z0-9_]*");
  if (is_date) return part.date_format.ends_with("dd") ? "day" : part.date_format.ends_with("MM") ? "month" : "year";
  for (const auto& [name, value] : titles) {
    if (RE2::FullMatch(name, plain) && std::ranges::contains(split(fold_case(value), ' '), fold_case(part.text)))
      return name;
  }
  return "part";
}

}  // namespace

Json name_variables(const std::string& pattern, const std::vector<std::string>& paths,
                    const std::map<std::string, std::string>& titles) {
  const std::size_t name_at = pattern.rfind('/') + 1;
  const std::string_view wanted = std::string_view(pattern).substr(name_at);
  if (paths.size() < 2 || !wanted.contains('*') || wanted == "**" || pattern.find_first_of("{}") != std::string::npos)
    return Json::object();
  std::vector<std::vector<NamePart>> names;
  std::set<std::string> endings;
  for (const std::string& path : paths) {
    const std::string name = path.substr(path.rfind('/') + 1);
    const std::size_t dot = name.rfind('.');
    if (dot == std::string::npos || name.find_first_of("{}*?") != std::string::npos) return Json::object();
    endings.insert(ascii_lower(std::string_view(name).substr(dot)));
    names.push_back(parts_of(std::string_view(name).substr(0, dot)));
  }
  const std::size_t count = std::ranges::min(names, {}, &std::vector<NamePart>::size).size();
  const auto all_have = [&](std::size_t index, std::string NamePart::* field) {
    return std::ranges::all_of(names, [&](const auto& name) { return name[index].*field == names[0][index].*field; });
  };
  std::string scheme;
  Json variables = Json::object();
  bool ends_firmly = false;
  for (std::size_t index = 0; index < count; ++index) {
    const NamePart& part = names.back()[index];
    // A date is a variable even while all the files have the same.
    const bool is_date =
        !part.date_format.empty() && all_have(index, &NamePart::date_format) && !wanted.contains(part.text);
    ends_firmly = is_date || all_have(index, &NamePart::text);
    if (ends_firmly && !is_date) {
      scheme += part.text;
    } else {
      std::string name = variable_name(part, is_date, titles);
      if (variables.contains(name)) name += fmt::format("_{}", variables.size() + 1);
      variables[name] = "*";
      scheme += is_date ? fmt::format("{{{}:{}}}", name, part.date_format) : "{" + name + "}";
    }
    if (index + 1 == count) break;
    if (!all_have(index, &NamePart::after)) return Json::object();
    scheme += part.after;
  }
  // What follows the last part, such as _v2, is no value. After a part that varies, it could not be told from one.
  const bool has_tails = std::ranges::any_of(
      names, [&](const auto& name) { return name.size() > count || (count > 0 && !name.back().after.empty()); });
  if (variables.empty() || variables.size() > 3 || (has_tails && !ends_firmly)) return Json::object();
  if (ends_firmly && (has_tails || scheme.ends_with('}'))) scheme += '*';
  scheme += endings.size() == 1 && wanted.contains('.') ? *endings.begin() : ".*";
  return {{"path", pattern.substr(0, name_at) + scheme}, {"variables", variables}};
}

}  // namespace sheaf::proposal
