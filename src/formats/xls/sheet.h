#pragma once

#include <cstddef>
#include <vector>

#include "formats/containers/table_definition.h"
#include "formats/xls/globals.h"

namespace sheaf {

SheetNotes read_xls_sheet(const CompoundStream& stream, const XlsGlobals& globals, std::size_t sheet,
                          const BlockSink& sink, const Effort& effort);

// A table is described among the records of its sheet.
std::vector<TableDefinition> read_xls_tables(const CompoundStream& stream, const XlsGlobals& globals,
                                             std::size_t sheet);

}  // namespace sheaf
