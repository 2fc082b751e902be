// DuckDB 1.5.1 runs `UNPIVOT t ON COLUMNS('^20')`, but can write out the parse tree only where ON lists plain names.
#pragma once

#include <string>

namespace sheaf {

// A statement that reads the same tables and calls the same functions, and whose tree DuckDB can write. It is only
// for checking, and is never run.
std::string unpivot_stand_in(std::string sql);

}  // namespace sheaf
