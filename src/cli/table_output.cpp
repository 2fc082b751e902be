#include "cli/table_output.h"

#include <fmt/format.h>

#include "app/table_text.h"
#include "base/json.h"
#include "base/text.h"

namespace sheaf::cli {
namespace {

OutputOptions chosen_options(const Invocation& call, const std::string& path) {
  constexpr std::int64_t kRowsOnTerminal = 40;
  const Console& console = call.console();
  const bool on_terminal = path.empty() && console.output_is_terminal();
  Json dialect{{"raw", call.is_on("raw")}, {"decimal_comma", call.is_on("decimal-comma")}};
  if (const auto delimiter = call.text("csv-delimiter")) dialect["csv_delimiter"] = *delimiter;
  OutputOptions options{.csv = csv_dialect(dialect)};
  if (const auto name = call.text("to")) {
    options.format = parse_output_format(*name);
    options.view.colour = on_terminal && console.output_has_colour();
  } else if (!path.empty()) {
    const auto format = format_of_extension(path);
    if (!format) {
      fail_usage("bad_usage", fmt::format("the name {} does not say which format to write.", in_quotes(path)),
                 "End it with .csv, .jsonl, .parquet or .xlsx, or give --to.");
    }
    options.format = *format;
  } else if (on_terminal) {
    options = {.format = OutputFormat::table, .view = glimpse(console, kRowsOnTerminal)};
  }
  if (on_terminal && (options.format == OutputFormat::parquet || options.format == OutputFormat::xlsx)) {
    fail_usage("bad_usage", "that format cannot be shown on a terminal.", "Give -o FILE, or redirect the output.");
  }
  return options;
}

}  // namespace

std::vector<Flag> table_output_flags() {
  const auto help = [](const char* name) { return std::string(require_setting(csv_output_settings(), name).help); };
  return {{"output", "FILE", "Write this file, whole or not at all, instead of standard output.", 'o'},
          {"to", "FORMAT",
           "table, csv, jsonl, parquet or xlsx. Default: by the extension of -o; without that, the first rows as a "
           "table on a terminal, and CSV in a pipe."},
          {"raw", "", help("raw")},
          {"csv-delimiter", "CHARACTER", help("csv_delimiter") + " One of , ; | and tab."},
          {"decimal-comma", "", help("decimal_comma") + " The delimiter is then a semicolon, unless one is given."}};
}

TableView glimpse(const Console& console, std::int64_t rows) {
  return {.rows = rows, .width = console.output_width(), .colour = console.output_has_colour()};
}

TableOutput::TableOutput(const Invocation& call) : call_(call), path_(call.text("output").value_or("-")) {
  if (path_.empty()) call.misuse("the name after -o is empty.");
  if (path_ == "-" || path_ == "/dev/stdout") path_.clear();
  options_ = chosen_options(call, path_);
  if (!path_.empty()) file_.emplace(path_);
}

const OutputFile* TableOutput::parquet_file() const {
  return options_.format == OutputFormat::parquet && file_ && file_->is_replaced() ? &*file_ : nullptr;
}

void TableOutput::write(const std::function<void(const ByteSink&)>& produce) const {
  Console& console = call_.console();
  if (file_) {
    console.progress("saving");
    file_->write(produce);
  } else if (options_.format == OutputFormat::table) {
    produce([&](std::string_view lines) { console.formatted_data(lines); });
  } else {
    produce([&](std::string_view bytes) { console.data(bytes); });
  }
}

void TableOutput::report(Json facts, std::int64_t rows, const std::vector<Column>& columns,
                         const Findings& findings) const {
  Console& console = call_.console();
  if (call_.json()) {
    facts["rows"] = rows;
    facts["columns"] = columns_json(columns);
    facts["findings"] = findings;
    return file_ ? console.print_json(facts) : console.note(json_line(facts));
  }
  console.findings(findings);
  if (file_) {
    console.hint(
        fmt::format("Wrote {} and {} to {}.", count_of(rows, "row"), count_of(std::ssize(columns), "column"), path_));
  } else if (options_.view.rows < rows) {
    console.hint("To see it all, give --to table; to save it, give -o FILE.");
  }
}

}  // namespace sheaf::cli
