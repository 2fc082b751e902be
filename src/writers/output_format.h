#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/setting.h"
#include "writers/table_writers.h"

namespace sheaf {

enum class OutputFormat { table, csv, jsonl, parquet, xlsx };

// An unknown name is a usage error.
OutputFormat parse_output_format(std::string_view name);

std::optional<OutputFormat> format_of_extension(std::string_view path);

// The same for a command's flags, the query of a download, and an item of `destinations`.
const Settings& csv_output_settings();
// From an object that may hold those among other keys. A value that they cannot take is a usage error.
CsvDialect csv_dialect(const Json& given);

struct OutputOptions {
  OutputFormat format = OutputFormat::csv;
  CsvDialect csv;
  TableView view;  // For a table.
};

// Writes the Parquet file of Sheaf's at `path` in any format.
Findings write_table(const std::string& path, const OutputOptions& options, const ByteSink& sink, const Effort& effort);

}  // namespace sheaf
