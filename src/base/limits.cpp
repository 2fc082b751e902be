#include "base/limits.h"

#include <fmt/format.h>

#include <utility>

#include "base/environment.h"
#include "base/error.h"
#include "base/text.h"

namespace sheaf {

void Limit::configure(std::int64_t least, std::int64_t most) {
  value = environment_integer(variable, value, least, most);
}

void Limit::refuse(const std::string& subject, Place place) const {
  throw Error(of_one_file ? Failure::bad_file : Failure::failed,
              make_error("limit_exceeded",
                         fmt::format("{} is past the limit of {} ({}).", subject, with_thousands(value), variable),
                         fmt::format("Make the input smaller, or raise {}.", variable), std::move(place)));
}

const Limits& limits() {
  static const Limits configured = [] {
    Limits all;
    for (Limit* limit : {&all.files, &all.folders, &all.total_bytes, &all.values, &all.file_bytes, &all.inflated_bytes,
                         &all.inflation_ratio, &all.index_part_bytes, &all.cells, &all.repeated_bytes,
                         &all.shared_string_bytes, &all.transposed_bytes}) {
      limit->configure(1, 1LL << 50);
    }
    // These are bound by the width of the fields that hold them.
    all.columns.configure(1, 65'535);
    all.cell_bytes.configure(1, 1LL << 30);
    all.row_bytes.configure(1, 1LL << 30);
    return all;
  }();
  return configured;
}

}  // namespace sheaf
