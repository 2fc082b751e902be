// Whoever may view a flow or a contract may not be allowed to view what it reads, nor to learn where that is.
#pragma once

#include <string>
#include <vector>

#include "app/context.h"

namespace sheaf {

// What a user is shown in place of such a path.
inline constexpr const char* kHiddenPath = "(hidden)";

// The inputs of one datasource that a user may not view.
class HiddenInputs {
 public:
  HiddenInputs(const Context& context, const Datasource& datasource);

  bool empty() const { return names_.empty(); }
  // Takes their paths out of every text in a report.
  void hide(Json& report) const;
  void hide(Findings& findings) const;
  // The result of declared_settings(), as the user is shown it.
  Json shown_settings(Json settings) const;

 private:
  std::vector<std::string> names_;  // As they are now.
  std::vector<std::string> paths_;  // Every spelling with a folder in it, in lower case, the longest first.
};

}  // namespace sheaf
