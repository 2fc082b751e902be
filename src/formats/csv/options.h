#pragma once

#include <string>

namespace sheaf {

struct CsvOptions {
  std::string delimiter;     // Empty finds it from the file.
  std::string quote = "\"";  // Empty for none.
  char escape = 0;
  std::string encoding = "utf-8";
  int skip_header_lines = 0;
  int skip_footer_lines = 0;
};

// A usage error unless the options can be used: marks that differ from each other, and an encoding that exists.
void check_csv_options(const CsvOptions& options);

}  // namespace sheaf
