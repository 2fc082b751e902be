// Takes the values of the variables that are declared as "*" from a file's path.
#pragma once

#include <expected>
#include <memory>
#include <string>
#include <vector>

#include "connectors/files/moment.h"
#include "table/stack.h"

namespace re2 {
class RE2;
}

namespace sheaf {

// A glob, and the placeholder of such a variable that follows it, if one does.
struct NamePart {
  std::string glob;
  std::string variable;
  std::string format;  // Of a date. Empty for text.
};

class NameReader {
 public:
  // A format that gives no date is a usage error.
  NameReader(const std::vector<NamePart>& parts, ZonedCalendar calendar);
  ~NameReader();

  // Takes all the paths that fit, and some that do not.
  const std::string& glob() const { return glob_; }
  bool fits(const std::string& path) const;
  // For a path that fits. The error is a sentence about a date that does not exist, or a variable with two values.
  std::expected<std::vector<Parameter>, std::string> values(const std::string& path) const;

 private:
  // One group of the expression.
  struct Capture {
    std::string variable;
    std::string field;  // Of a date, such as "MM". Empty for text.
  };

  std::string date_expression(const NamePart& part);

  ZonedCalendar calendar_;
  std::string glob_;
  std::vector<Capture> captures_;
  std::unique_ptr<re2::RE2> expression_;
};

}  // namespace sheaf
