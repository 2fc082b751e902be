#include "cli/wording.h"

namespace sheaf::cli {

std::string folder_label(const std::string& name) { return name.empty() ? "/" : name; }

std::function<void(const std::string&)> timed_log(Console& console, Clock& clock) {
  return
      [&console, &clock](const std::string& line) { console.note(to_the_second(clock.now()) + " " + printable(line)); };
}

}  // namespace sheaf::cli
