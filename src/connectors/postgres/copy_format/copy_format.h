// A table in the binary format of PostgreSQL's COPY, which spares the server all parsing.
#pragma once

#include <string>

#include "table/table_file.h"
#include "writers/byte_sink.h"

namespace sheaf {

// The type that a column must have to take these bytes, spelt as the server's format_type() does.
std::string postgres_type(ColumnType type);

// Text with a NUL character in it, which PostgreSQL cannot hold, is an Error.
void write_copy_format(const TableFile& table, const ByteSink& sink);

}  // namespace sheaf
