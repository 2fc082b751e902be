// The input is a byte that chooses the settings, then delimited text. Where it is cut into chunks must not matter.
#include "formats/csv/csv.h"

#include <array>
#include <optional>

#include "formats/readings.h"
#include "fuzz/promises.h"

namespace sheaf::fuzz {
namespace {

CsvOptions options_from(unsigned bits) {
  return {.delimiter = std::array{"", ",", (bits & 128) != 0 ? "::" : " ", "§"}[bits & 3],
          .quote = (bits & 4) != 0 ? "«" : "\"",
          .escape = (bits & 96) == 96 ? '\\' : '\0',
          .encoding = std::array{"utf-8", "windows-1255", "utf-16", "shift_jis"}[bits >> 3 & 3],
          .skip_header_lines = static_cast<int>(bits >> 5 & 1),
          .skip_footer_lines = static_cast<int>(bits >> 6)};
}

std::optional<std::string> read_in_chunks(std::string_view text, const CsvOptions& options, std::size_t chunk_bytes) {
  try {
    const auto workbook = open_csv(memory_file(text), options, false, chunk_bytes);
    check_sheet(*workbook, 0);
    std::string cells;
    workbook->read(0, readings::describe_into(cells), {});
    return cells;
  } catch (const Error& error) {
    require(error.failure() == Failure::bad_file, "only the file is at fault");
    return std::nullopt;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const CsvOptions options = options_from(data[0]);
  const std::string_view text = as_text(data + 1, size - 1);
  require(read_in_chunks(text, options, 40 + size % 32) == read_in_chunks(text, options, 4 * size + 40),
          "chunks give what the whole does");
  return 0;
}

}  // namespace sheaf::fuzz
