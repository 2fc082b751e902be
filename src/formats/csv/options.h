#pragma once

#include <string>

namespace sheaf {

struct CsvOptions {
  std::string delimiter;  // One character; empty finds it from the file.
  std::string quote = "\"";
  std::string encoding = "utf-8";
  int skip_header_lines = 0;
  int skip_footer_lines = 0;
};

// A usage error unless the options can be used: one character each, not the same one, and an encoding that exists.
void check_csv_options(const CsvOptions& options);

}  // namespace sheaf
