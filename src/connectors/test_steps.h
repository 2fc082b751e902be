#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "connectors/connection.h"

namespace sheaf {

// Gathers the steps of a `connection test`.
class TestSteps {
 public:
  // Does nothing after a step has failed. `step` returns what it found and may add warnings, or throws an Error.
  void run(std::string name, const std::function<std::string(Findings&)>& step);
  std::vector<TestStep> finish() { return std::move(steps_); }

 private:
  std::vector<TestStep> steps_;
};

// Lists the top of a store: "3 files and 2 folders at the top".
std::string describe_top(FileStore& store, const std::stop_token& stop);

}  // namespace sheaf
