#include "connectors/test_steps.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace sheaf {

void TestSteps::run(std::string name, const std::function<std::string(Findings&)>& step) {
  if (!steps_.empty() && has_error(steps_.back().findings)) return;
  TestStep& outcome = steps_.emplace_back(std::move(name));
  try {
    outcome.detail = step(outcome.findings);
  } catch (const Error& error) {
    if (error.failure() == Failure::cancelled) throw;
    append(outcome.findings, error.findings());
    outcome.try_later = error.failure() == Failure::try_later;
  }
}

std::string describe_top(FileStore& store, const std::stop_token& stop) {
  const auto top = store.find("", stop);
  if (!top) fail_folder_gone("/");
  const std::vector<Item> items = store.list(*top, stop);
  const auto folders = std::ranges::count_if(items, &Item::is_folder);
  return fmt::format("{} and {} at the top", count_of(std::ssize(items) - folders, "file"),
                     count_of(folders, "folder"));
}

}  // namespace sheaf
