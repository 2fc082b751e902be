// The input is a whole file: this reaches the first bytes, gzip, zip directories, inflating, compound files, xls, web
// pages, MHTML and XML Spreadsheet 2003.
#include "fuzz/promises.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sheaf::fuzz::check_file(sheaf::fuzz::as_text(data, size), "input.xls.gz");
  return 0;
}
