#pragma once

#include <string_view>

namespace sheaf {

// With this as its only argument, the program calls run_sql_child().
inline constexpr std::string_view kRunSqlFlag = "--run-sql";

// The process in which DuckDB runs. It serves one SqlSession at a time, on the socket that is its standard output.
[[noreturn]] void run_sql_child();

}  // namespace sheaf
