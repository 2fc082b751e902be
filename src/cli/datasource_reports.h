// Datasources for a person, or with --json for a script.
#pragma once

#include <string>
#include <vector>

#include "app/datasources/datasources.h"
#include "cli/command.h"

namespace sheaf::cli {

void print_datasources(const Invocation& call, const std::vector<DatasourceState>& states);

// `table` is null before the first version.
void print_datasource(const Invocation& call, const DatasourceState& state, const TableFile* table);

void print_preview(const Invocation& call, const std::string& name, const Preview& preview);

}  // namespace sheaf::cli
