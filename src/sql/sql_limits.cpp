#include "sql/sql_limits.h"

namespace sheaf {

const SqlLimits& sql_limits() {
  static const SqlLimits configured = [] {
    SqlLimits all;
    all.seconds.configure(1, 1LL << 30);
    for (Limit* limit : {&all.memory_bytes, &all.disk_bytes}) limit->configure(16 << 20, 1LL << 50);
    return all;
  }();
  return configured;
}

}  // namespace sheaf
