#pragma once

#include "base/limits.h"

namespace sheaf {

// One row of a result may take this share of `memory_bytes`, since the parent process holds several copies of it.
inline constexpr std::int64_t kRowsInSqlMemory = 32;

// For each statement.
struct SqlLimits {
  Limit seconds{"LIMITS__MAX_SQL_SECONDS", 300, false};
  Limit memory_bytes{"LIMITS__MAX_SQL_MEMORY_BYTES", 1LL << 30, false};
  // What does not fit in memory, and also the result before it is compressed.
  Limit disk_bytes{"LIMITS__MAX_SQL_DISK_BYTES", 20LL << 30, false};
};

// Read from the environment at first use.
const SqlLimits& sql_limits();

}  // namespace sheaf
