#include "connectors/files/name_reader.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/glob.h"
#include "base/setting.h"
#include "base/text.h"

namespace sheaf {
namespace {

// `is_lazy` is for a glob whose last star is followed at once by a variable, which it must leave something for.
std::string glob_expression(std::string_view glob, bool is_lazy) {
  std::string expression;
  while (!glob.empty()) {
    std::size_t length = 1;
    if (glob.starts_with("**/") && (expression.empty() || expression.ends_with('/'))) {
      expression += "(?:[^/]+/)*";
      length = 3;
    } else if (glob == "**" && expression.ends_with('/')) {
      return expression + ".+";
    } else if (glob.front() == '*') {
      expression += is_lazy && glob.size() == 1 ? "[^/]*?" : "[^/]*";
    } else if (glob.front() == '?' || glob.front() == '/') {
      expression += glob.front() == '?' ? "[^/]" : "/";
    } else {
      length = std::min(glob.find_first_of("*?/"), glob.size());
      expression += RE2::QuoteMeta(plain_text(glob.substr(0, length)));
    }
    glob.remove_prefix(length);
  }
  return expression;
}

// The fields that one variable has in a path, such as yyyy and MM. A text is the field without a name.
using NameFields = std::map<std::string, std::string>;

std::optional<Parameter> date_parameter(const std::string& variable, NameFields fields, const ZonedCalendar& calendar) {
  fields.try_emplace("yyyy", "20" + fields["yy"]);
  if (!fields["yyyy"].ends_with(fields["yy"])) return std::nullopt;
  const auto field = [&](const char* name, const char* fallback) {
    return fields.try_emplace(name, fallback).first->second;
  };
  std::string iso = fmt::format("{}-{}-{}", fields["yyyy"], field("MM", "01"), field("dd", "01"));
  if (fields.contains("HH")) iso += fmt::format("T{}:{}:{}", fields["HH"], field("mm", "00"), field("ss", "00"));
  return calendar.parse(iso).transform([&](const Moment& moment) {
    return Parameter{variable, moment.is_date ? TypeId::date : TypeId::utc_timestamp, {}, moment.value};
  });
}

}  // namespace

NameReader::NameReader(const std::vector<NamePart>& parts, ZonedCalendar calendar) : calendar_(std::move(calendar)) {
  std::string expression;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const NamePart& part = parts[i];
    const bool is_text = !part.variable.empty() && part.format.empty();
    glob_ += part.glob + (part.variable.empty() ? "" : "?*");
    expression += glob_expression(part.glob, is_text);
    if (!is_text) {
      expression += date_expression(part);
      continue;
    }
    // Beside a star nothing says where the value ends, so there it is one word.
    const bool is_beside_star =
        part.glob.ends_with('*') || (i + 1 < parts.size() && parts[i + 1].glob.starts_with('*'));
    expression += is_beside_star ? "([^/ _.()]+)" : "([^/]+?)";
    captures_.push_back({part.variable});
  }
  for (const Capture& capture : captures_) {
    const auto has = [&](std::string_view field) {
      return std::ranges::any_of(
          captures_, [&](const Capture& other) { return other.variable == capture.variable && other.field == field; });
    };
    if (capture.field.empty() || (!has("") && (has("yyyy") || has("yy")))) continue;
    fail_setting(
        "path", fmt::format("does not give a whole date for {}.", capture.variable),
        fmt::format("Give it a format wherever it stands, one of them with a year: {{{}:yyyy-MM}}.", capture.variable));
  }
  expression_ = std::make_unique<RE2>("(?is)" + expression, RE2::Quiet);
  if (!expression_->ok()) fail_setting("path", "is not valid text.", "Write it in UTF-8.");
}

NameReader::~NameReader() = default;

std::string NameReader::date_expression(const NamePart& part) {
  std::string expression;
  for (const FormatItem& item : parse_date_format(part.format)) {
    expression += item.is_field ? fmt::format("([0-9]{{{}}})", item.text.size()) : RE2::QuoteMeta(item.text);
    if (item.is_field) captures_.push_back({part.variable, item.text});
    // The placeholder's own wildcard stays within one name, and a format such as yyyy/MM spans several.
    for (const char c : item.text) glob_ += c == '/' ? "/?*" : "";
  }
  return expression;
}

bool NameReader::fits(const std::string& path) const { return RE2::FullMatch(path, *expression_); }

std::expected<std::vector<Parameter>, std::string> NameReader::values(const std::string& path) const {
  std::vector<std::string_view> groups(captures_.size() + 1);
  expression_->Match(path, 0, path.size(), RE2::ANCHOR_BOTH, groups.data(), static_cast<int>(groups.size()));
  std::map<std::string, NameFields> variables;
  for (std::size_t i = 0; i < captures_.size(); ++i) {
    const auto& [variable, field] = captures_[i];
    const std::string& first = variables[variable].try_emplace(field, groups[i + 1]).first->second;
    if (fold_case(first) == fold_case(groups[i + 1])) continue;
    return std::unexpected(
        fmt::format("its path gives {} both {} and {}.", variable, in_quotes(first), in_quotes(groups[i + 1])));
  }
  std::vector<Parameter> parameters;
  for (const auto& [variable, fields] : variables) {
    const auto parameter = fields.contains("") ? Parameter{variable, TypeId::text, fields.at("")}
                                               : date_parameter(variable, fields, calendar_);
    if (!parameter) return std::unexpected(fmt::format("its path gives {} a date that does not exist.", variable));
    parameters.push_back(*parameter);
  }
  return parameters;
}

}  // namespace sheaf
