#include "writers/output_format.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "writers/local_output.h"

namespace sheaf {
namespace {

// In the order of OutputFormat.
std::vector<std::string> output_format_names() { return {"table", "csv", "jsonl", "parquet", "xlsx"}; }

std::optional<OutputFormat> find_output_format(std::string_view name) {
  const std::vector<std::string> names = output_format_names();
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (equals_ascii_case(names[index], name)) return static_cast<OutputFormat>(index);
  }
  return std::nullopt;
}

}  // namespace

OutputFormat parse_output_format(std::string_view name) {
  if (const auto format = find_output_format(name)) return *format;
  const std::vector<std::string> names = output_format_names();
  fail_usage("bad_usage", "there is no output format " + in_quotes(name) + ".",
             suggestion(name, names) + "The formats are " + list_quoted(names) + ".");
}

std::optional<OutputFormat> format_of_extension(std::string_view path) {
  const std::string extension = file_extension(path);
  return extension == "ndjson" ? OutputFormat::jsonl : find_output_format(extension);
}

const Settings& csv_output_settings() {
  static const Settings settings{
      {.name = "raw",
       .type = SettingType::boolean,
       .help = "In CSV, put no apostrophe before text that a spreadsheet would run as a formula.",
       .fallback = "false"},
      {.name = "csv_delimiter",
       .type = SettingType::choice,
       .help = "What separates the fields of CSV output.",
       .fallback = "a comma; with decimal_comma, a semicolon",
       .choices = {",", ";", "|", "tab"},
       .form = {.label = "CSV delimiter"}},
      {.name = "decimal_comma",
       .type = SettingType::boolean,
       .help = "In CSV, write 1234,5 for 1234.5.",
       .fallback = "false"}};
  return settings;
}

CsvDialect csv_dialect(const Json& given) {
  CsvDialect dialect{.raw = given.value("raw", false), .decimal_comma = given.value("decimal_comma", false)};
  const std::string delimiter = check_value(require_setting(csv_output_settings(), "csv_delimiter"),
                                            given.value("csv_delimiter", dialect.decimal_comma ? ";" : ","));
  dialect.delimiter = delimiter == "tab" ? '\t' : delimiter[0];
  return dialect;
}

Findings write_table(const std::string& path, const OutputOptions& options, const ByteSink& sink,
                     const Effort& effort) {
  const ByteSink until_stopped = [&](std::string_view bytes) {
    throw_if_cancelled(effort.stop);
    sink(bytes);
  };
  switch (options.format) {
    case OutputFormat::csv: return write_csv(TableFile(path), options.csv, until_stopped, effort);
    case OutputFormat::xlsx: return write_xlsx(TableFile(path), until_stopped, effort);
    case OutputFormat::jsonl: write_json_lines(TableFile(path), until_stopped, effort); break;
    case OutputFormat::table: write_aligned(TableFile(path), options.view, until_stopped); break;
    case OutputFormat::parquet: copy_bytes(File::open(path), until_stopped); break;
  }
  return {};
}

}  // namespace sheaf
