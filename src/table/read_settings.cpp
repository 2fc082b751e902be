#include "table/read_settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/digest.h"
#include "base/glob.h"
#include "base/json.h"
#include "base/text.h"
#include "table/doubts.h"

namespace sheaf {
namespace {

// Raise this whenever a reader or a table rule changes what some file gives: every datasource then reads all again.
constexpr std::string_view kRulesVersion = "2";

using Texts = std::vector<std::string>;

Settings per_file_settings() {
  Settings settings = reading_settings();
  std::erase_if(settings, [](const Setting& setting) { return setting.whole_table; });
  return settings;
}

Json checked_subset(const Settings& declared, const Json& given) {
  Json subset = Json::object();
  for (const auto& [key, value] : given.items()) {
    if (find_setting(declared, key) != nullptr) subset[key] = value;
  }
  return check_settings(declared, subset);
}

std::string text_at(const Json& json, const char* key, const char* fallback = "") {
  return json.value(key, std::string(fallback));
}

Texts texts_at(const Json& json, const char* key) { return json.value(key, Texts()); }

// A glob may name a file by its whole path or by any ending of it: `old/*` or `draft_*.xlsx`.
bool names_file(const std::string& glob, std::string_view path) {
  std::string_view pattern = glob;
  if (pattern.starts_with("./")) pattern.remove_prefix(2);
  if (pattern.starts_with('/')) pattern.remove_prefix(1);
  return glob_match(fmt::format("**/{}", pattern), path);
}

void parse_header(const std::string& text, SheetSettings& settings) {
  const auto row = parse_integer(trim(text));
  if (row && *row >= 1 && *row <= 1 << 30) {
    settings.header_row = static_cast<std::uint32_t>(*row);
  } else if (equals_ascii_case(text, "auto")) {
    settings.header = HeaderRule::automatic;
  } else if (equals_ascii_case(text, "none")) {
    settings.header = HeaderRule::none;
  } else {
    fail_setting("header", fmt::format("cannot be {}.", in_quotes(text)), "Give a row number from 1, auto or none.");
  }
}

CsvOptions parse_csv_options(const Json& checked) {
  CsvOptions csv{.delimiter = text_at(checked, "delimiter"),
                 .quote = text_at(checked, "quote", "\""),
                 .encoding = text_at(checked, "encoding", "utf-8"),
                 .skip_header_lines = checked.value("skip_header_lines", 0),
                 .skip_footer_lines = checked.value("skip_footer_lines", 0)};
  if (equals_ascii_case(csv.delimiter, "auto")) csv.delimiter.clear();
  if (equals_ascii_case(csv.delimiter, "tab") || csv.delimiter == "\\t") csv.delimiter = "\t";
  if (equals_ascii_case(csv.quote, "none")) csv.quote.clear();
  if (const std::string escape = text_at(checked, "escape", "none"); escape != "none" && escape != csv.quote) {
    if (escape.size() != 1 || escape[0] <= ' ')
      fail_setting("escape", "must be one character.", "Give one such as \\, or none.");
    csv.escape = escape[0];
  }
  check_csv_options(csv);
  return csv;
}

ColumnType parse_declared_type(const std::string& column, const std::string& name) {
  const auto type = parse_type(ascii_lower(trim(name)));
  if (type && type_name(*type) == exact_type_name(*type)) return *type;
  const Texts names = {"text", "int64", "float64", "decimal(p,s)", "boolean", "date", "timestamp", "time"};
  fail_setting("column_types", fmt::format("gives column {} the unknown type {}.", in_quotes(column), in_quotes(name)),
               fmt::format("{}The types are {}. A decimal has 1 to 38 digits, as in decimal(12,2).",
                           suggestion(name, names), list_some(names, names.size())));
}

void parse_value_settings(const Json& checked, SheetSettings& settings) {
  if (const std::string language = text_at(checked, "date_language"); language != "auto")
    settings.date_language = language;
  const Json formats = checked.value("date_formats", Json::object());
  for (const auto& [name, given] : formats.items()) {
    const auto& text = given.get_ref<const std::string&>();
    const auto pattern = parse_date_pattern(trim(text));
    if (!pattern) {
      fail_setting(
          "date_formats",
          fmt::format("gives column {} the pattern {}, which is no date or time.", in_quotes(name), in_quotes(text)),
          "Give one with a year and a month, such as dd.mm.yy or %Y%m%d, or a time such as mm:ss.");
    }
    settings.date_formats.emplace_back(trim(name), *pattern);
  }
  for (const std::string& text : texts_at(checked, "negative_marks")) {
    std::string_view mark = trim(text);
    if (mark.ends_with('.')) mark.remove_suffix(1);
    if (mark.empty() || mark.size() > 15 || mark.find_first_of("0123456789 ()+-%") != std::string_view::npos) {
      fail_setting("negative_marks", fmt::format("cannot have {}.", in_quotes(text)),
                   "Give short words such as DR. A minus and brackets are read without this setting.");
    }
    settings.negative_marks.emplace_back(mark);
  }
  settings.round = checked.value("round", false);
  settings.all_text = text_at(checked, "types") == "text";
}

void parse_column_settings(const Json& checked, SheetSettings& settings) {
  const Json types = checked.value("column_types", Json::object());
  for (const auto& [name, type] : types.items()) {
    settings.column_types.push_back({std::string(trim(name)), parse_declared_type(name, type.get<std::string>())});
  }
  const Json renames = checked.value("rename", Json::object());
  for (const auto& [from, to] : renames.items()) {
    settings.rename.emplace_back(trim(from), trim(to.get_ref<const std::string&>()));
    if (settings.rename.back().second.empty()) {
      fail_setting("rename", fmt::format("gives column {} an empty name.", in_quotes(from)), "Give it a name.");
    }
  }
  for (const std::string& name : texts_at(checked, "columns")) settings.columns.emplace_back(trim(name));
  for (const std::string& name : texts_at(checked, "fill_down")) settings.fill_down.emplace_back(trim(name));
}

// What the settings of every file have in common.
struct WholeTable {
  Audience audience;
  Texts reserved_names;
  std::vector<AcceptedFinding> accepted_doubts;
};

SheetSettings parse_sheet_settings(const Json& checked, const WholeTable& table) {
  const Audience audience = table.audience;
  const bool searches = audience == Audience::one_off || audience == Audience::upload;
  SheetSettings settings;
  const std::string format = text_at(checked, "format");
  if (format == "excel") settings.format = Format::excel;
  if (format == "csv") settings.format = Format::csv;
  if (format == "tsv") settings.format = Format::tsv;
  settings.unpack = checked.value("unpack", false);
  settings.csv = parse_csv_options(checked);
  settings.sheet = text_at(checked, "sheet");
  settings.first_visible_sheet = searches;
  settings.range = trim(text_at(checked, "range"));
  parse_header(text_at(checked, "header", searches ? "auto" : "1"), settings);
  settings.questions_header = audience != Audience::one_off;
  settings.names_first_column = searches || settings.header == HeaderRule::automatic;
  settings.row_names = checked.value("row_names", false);
  settings.skip_hidden = text_at(checked, "hidden") == "skip";
  settings.layout = parse_layout_settings(checked);
  for (const std::string& text : texts_at(checked, "null_values")) settings.null_values.emplace_back(trim(text));
  const std::string separator = text_at(checked, "decimal_separator", "auto");
  if (separator != "auto") settings.decimal_separator = separator[0];
  if (text_at(checked, "date_order") == "dmy") settings.date_order = DateOrder::dmy;
  if (text_at(checked, "date_order") == "mdy") settings.date_order = DateOrder::mdy;
  if (text_at(checked, "totals_row") == "warn") settings.totals_row = TotalsRule::warn;
  if (text_at(checked, "totals_row") == "keep") settings.totals_row = TotalsRule::keep;
  parse_value_settings(checked, settings);
  parse_column_settings(checked, settings);
  settings.reserved_names = table.reserved_names;
  settings.accepted_doubts = table.accepted_doubts;
  settings.written = json_line(checked);
  settings.audience = audience;
  Digest digest;
  digest.add(kRulesVersion).add(settings.written).add(std::to_string(static_cast<int>(audience)));
  digest.add(join(table.reserved_names, "/"));
  for (const AcceptedFinding& doubt : table.accepted_doubts) digest.add(doubt.code).add(doubt.file).add(doubt.column);
  settings.fingerprint = digest.hex();
  return settings;
}

std::pair<std::string, SheetSettings> parse_override(const Json& item, Json common, const WholeTable& table) {
  if (!item.is_object() || !item.contains("path")) {
    fail_setting("overrides", "has an item without a path.", "Write each as {path: '*napoli*', header: 3}.");
  }
  const Json own = check_settings(override_settings(), item);
  common.update(own, true);  // Maps such as column_types are merged.
  return {text_at(own, "path"), parse_sheet_settings(checked_subset(per_file_settings(), common), table)};
}

AcceptedFinding parse_accepted(const Json& item) {
  Json object = item;
  if (!item.is_object()) {
    object = Json::object();
    object["code"] = item;
  }
  const Json checked = check_settings(accepted_finding_settings(), object);
  return {text_at(checked, "code"), text_at(checked, "file"), text_at(checked, "column")};
}

bool stacks_sheets(const Json& settings) {
  return settings.is_object() && settings.contains("sheet") && settings["sheet"].is_string() &&
         text_at(settings, "sheet").contains('*');
}

}  // namespace

Settings override_settings() {
  Settings declared = per_file_settings();
  declared.insert(declared.begin(),
                  {.name = "path", .help = "The files that these settings are for. It may hold *.", .required = true});
  return declared;
}

Settings accepted_finding_settings() {
  return {{.name = "code", .help = "Each item of accept_findings needs the code of a finding.", .required = true},
          {.name = "file", .form = {.shown = InForm::always}},
          {.name = "column", .form = {.shown = InForm::always}}};
}

const SheetSettings& ReadSettings::for_file(std::string_view path) const {
  for (auto item = overrides.rbegin(); item != overrides.rend(); ++item) {
    if (names_file(item->first, path)) return item->second;
  }
  return common;
}

bool ReadSettings::excludes(std::string_view path) const {
  // A folder's name leaves out all that is in it.
  return std::ranges::any_of(
      exclude, [&](const std::string& glob) { return names_file(glob + (glob.ends_with('/') ? "**" : "/**"), path); });
}

bool AcceptedFinding::matches(std::string_view finding_code, const Place& place) const {
  return code == finding_code && (file.empty() || names_file(file, place.file)) &&
         (column.empty() || fold_case(column) == fold_case(place.column));
}

void ReadSettings::drop_accepted(Findings& findings) const {
  std::erase_if(findings, [&](const Finding& finding) {
    const auto& rules = finding.severity == Severity::error ? common.accepted_doubts : accept_findings;
    return std::ranges::any_of(rules,
                               [&](const AcceptedFinding& rule) { return rule.matches(finding.code, finding.place); });
  });
}

Json given_reading_settings(const Json& given) { return checked_subset(reading_settings(), given); }

ReadSettings parse_read_settings(const Json& given, Audience audience, const std::vector<std::string>& variables) {
  const Json checked = given_reading_settings(given);
  const Json overrides = checked.value("overrides", Json::array());
  ReadSettings settings;

  Texts asked = texts_at(checked, "origin_columns");
  if (stacks_sheets(checked) || std::ranges::any_of(overrides, stacks_sheets)) asked.emplace_back("_sheet");
  if (audience == Audience::files || audience == Audience::upload)
    asked.insert(asked.end(), {"_file", "_file_modified_at"});
  for (const std::string& variable : variables) settings.origin_columns.push_back("_param_" + variable);
  Texts reserved = settings.origin_columns;
  for (const std::string& name : asked) {
    const bool goes_last = name == "_file" || name == "_file_modified_at";
    if (!goes_last && !std::ranges::contains(settings.origin_columns, name)) settings.origin_columns.push_back(name);
  }
  for (const std::string name : {"_file", "_file_modified_at"}) {
    if (!std::ranges::contains(asked, name)) continue;
    settings.origin_columns.push_back(name);
    reserved.push_back(name);
  }

  WholeTable table{audience, reserved};
  for (const Json& item : checked.value("accept_findings", Json::array())) {
    const AcceptedFinding& accepted = settings.accept_findings.emplace_back(parse_accepted(item));
    if (is_doubt(accepted.code)) table.accepted_doubts.push_back(accepted);
  }
  const Json common = checked_subset(per_file_settings(), checked);
  settings.common = parse_sheet_settings(common, table);
  for (const Json& item : overrides) settings.overrides.push_back(parse_override(item, common, table));
  settings.exclude = texts_at(checked, "exclude");
  settings.allow_empty = checked.value("allow_empty", false);
  settings.skip_bad_files = text_at(checked, "on_error") == "skip";
  return settings;
}

}  // namespace sheaf
