#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sheaf {

struct CsvDialect {
  static constexpr std::size_t kLongestDelimiter = 16;
  static constexpr const char* kNoQuote = "\xFE";  // A byte that UTF-8 never has.

  std::string delimiter;
  std::string quote;  // One character.
  char escape = 0;    // Takes the meaning from a quote, a delimiter, a line end or itself.
};

// How many bytes at the start of `after` an escape before them applies to. With 0, as in C:\temp, it is plain text.
std::size_t escaped_size(std::string_view after, const CsvDialect& dialect);

bool is_one_character(std::string_view text);

// The delimiter that a line such as `sep=;` names.
std::optional<std::string> declared_delimiter(std::string_view line);

// The comma, semicolon, tab or bar that divides the records of `sample`; a comma when none does. An error when two do
// equally well.
std::string detect_delimiter(std::string_view sample, std::string_view quote);

}  // namespace sheaf
