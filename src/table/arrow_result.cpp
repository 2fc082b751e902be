#include "table/arrow_result.h"

#include <arrow/util/io_util.h>
#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <new>
#include <string>

#include "base/error.h"

namespace sheaf {

void fail_arrow(const arrow::Status& status, std::string_view action) {
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  int number = arrow::internal::ErrnoFromStatus(status);
  // Parquet passes on a failed write as text alone.
  for (const int lack_of_space : {ENOSPC, EDQUOT, EFBIG}) {
    if (status.message().contains(std::strerror(lack_of_space))) number = lack_of_space;
  }
  if (number != 0) {
    errno = number;
    fail_system(std::string(action));
  }
  fail("storage_failed", fmt::format("could not {}: {}.", action, status.message()),
       "Check the disk. If a snapshot is damaged, have its datasource read every file again.", {},
       {{"Read everything again", {{"full", true}}, FixScope::request}});
}

}  // namespace sheaf
