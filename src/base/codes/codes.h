// The registry of finding codes. To add a code, add one entry to the file of its topic, and then run
// `sheaf findings > docs/reference/findings.md`.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace sheaf::codes {

inline constexpr unsigned kError = 1;
inline constexpr unsigned kWarning = 2;
inline constexpr unsigned kNotice = 4;

struct Code {
  std::string_view name;
  unsigned severities = kError;  // Several, joined with |, if the severity depends on a setting or on the command.
  std::string_view meaning;      // In Markdown, without a full stop at the end.
  int http_status = 0;           // If 0, the kind of Failure decides: 400, 422 or 503.
};

struct Topic {
  std::string_view title;
  std::span<const Code> codes;
};

// In the order of the manual.
std::vector<Topic> all_topics();

// The status of a reply whose first error has this code, or 0 if the code has no status of its own.
int http_status(std::string_view code);

// The parts of all_topics(), one from each file.
std::vector<Topic> general_topics();
std::vector<Topic> reading_topics();
std::vector<Topic> connector_topics();
std::vector<Topic> run_topics();

}  // namespace sheaf::codes
