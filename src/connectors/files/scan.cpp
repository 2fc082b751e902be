#include "connectors/files/scan.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/ordered_jobs.h"
#include "base/text.h"
#include "connectors/file_target.h"

namespace sheaf {
namespace {

bool is_reserved_folder(std::string_view name) {
  constexpr std::array kReserved{kStagingFolder, "_sheaf_archive", "_supaflow_staging", "_supaflow_archive"};
  return std::ranges::contains(kReserved, ascii_lower(name));
}

}  // namespace

std::vector<std::string> Scan::names_below_top(const std::string& folder) const {
  const std::vector<std::string> names = path_names(folder);
  return {names.begin() + std::ssize(path_names(top)), names.end()};
}

bool Scan::reaches(const std::string& folder) const {
  if (!top.empty() && !fold_case(folder + "/").starts_with(fold_case(top + "/"))) return false;
  const std::vector<std::string> names = names_below_top(folder);
  return std::ssize(names) <= depth && std::ranges::none_of(names, is_reserved_folder);
}

Scan scan_folders(FileStore& store, const std::string& path, int depth, const std::stop_token& stop) {
  const auto top = find_typed_path(store, path, stop);
  if (!top || !top->is_folder) {
    fail("folder_not_found", fmt::format("the connection reaches no folder {}.", in_quotes(path)),
         "Paths start at the connection's top, and cannot leave it.", {},
         {action_fix("See what is there", "connection browse")});
  }
  std::vector<Item> level{*top};
  Scan scan{top->path, depth};
  std::int64_t folders = 1;
  for (int at = 0; !level.empty(); ++at) {
    std::vector<Item> below;
    std::size_t next = 0;
    OrderedJobs<std::vector<Item>> jobs(store.concurrency(), [&](std::vector<Item> items) {
      std::vector<Item>& files = scan.files[level[next++].path];
      for (Item& item : items) {
        if (!item.is_folder) {
          files.push_back(std::move(item));
        } else if (at < depth && !item.is_link && !is_reserved_folder(file_name(item.path))) {
          limits().folders.check(++folders, "the number of folders to look through");
          below.push_back(std::move(item));
        }
      }
      std::ranges::sort(files, path_less, &Item::path);
    });
    for (const Item& folder : level) jobs.submit([&] { return store.list(folder, stop); });
    jobs.finish();
    level = std::move(below);
  }
  return scan;
}

}  // namespace sheaf
