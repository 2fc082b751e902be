// From a row of a table back to its cell, and from there to words that can be forwarded to whoever keeps the file.
#pragma once

#include "contract/check.h"
#include "contract/scans/value_key.h"
#include "table/table_file.h"

namespace sheaf::contract {

// The values of `fields` in one row, and the cell of the first of them that has one.
Example example_at(const TableFile& table, const Manifest& manifest, const std::vector<Field>& fields,
                   std::int64_t row);

// `-5 in modena.csv, cell D3; -2 in napoli.csv, cell D4`. An only example leaves its place to the finding.
std::string list_examples(const std::vector<Example>& examples, std::int64_t total);

// Empty for a null.
std::string text_in_row(const TableFile& table, const Field& field, std::int64_t row);

}  // namespace sheaf::contract
