#include "connectors/folder/folder_connection.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "connectors/connection_settings.h"
#include "connectors/delta/delta_table.h"
#include "connectors/folder/folder_store.h"
#include "connectors/test_steps.h"

namespace sheaf {
namespace {

std::unique_ptr<TableStore> open_folder(const ConnectionAccess& access, const std::stop_token& /*stop*/) {
  const auto root = access.settings["root"].get<std::string>();
  const auto resolved = resolve_links(root + "/.");
  if (!resolved) {
    fail("root_not_found", fmt::format("there is no folder {}.", in_quotes(root)),
         fmt::format("Create or mount it, or correct the root of the connection {}.", access.name));
  }
  return open_folder_store(*resolved, access.clock);
}

std::vector<TestStep> test_folder(const ConnectionAccess& access, const std::stop_token& stop) {
  TestSteps steps;
  std::unique_ptr<FileStore> store;
  steps.run("root", [&](Findings&) {
    store = open_folder(access, stop);
    return access.settings["root"].get<std::string>();
  });
  steps.run("folder", [&](Findings&) { return describe_top(*store, stop); });
  return steps.finish();
}

StoreAddress folder_address(const Json& settings) {
  const std::string root = settings["root"];
  std::error_code unreadable;
  const std::string resolved = std::filesystem::weakly_canonical(root, unreadable);
  return {"file", root, unreadable ? root : resolved};
}

void prepare_folder(Json& settings) {
  if (trim(settings["root"].get<std::string>()).empty()) fail_setting("root", "is empty.", "Give the folder to read.");
}

}  // namespace

ConnectionType folder_connection_type() {
  return {.name = "folder",
          .summary = "A folder on this machine, or a mounted share",
          .look = {"Server folder", "folder", "root"},
          .settings = {{.name = "root",
                        .help = "The folder that paths start from. Nothing outside it can be reached.",
                        .required = true,
                        .local_path = true},
                       allow_write_setting()},
          .prepare = prepare_folder,
          .test = test_folder,
          .open_store = open_folder,
          .address = folder_address,
          .destination = file_or_delta_destination(open_folder)};
}

}  // namespace sheaf
