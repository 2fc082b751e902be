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

std::vector<std::string> folder_names(const std::string& path) {
  std::vector<std::string> names = split(path, '/');
  std::erase_if(names, [](const std::string& name) { return name.empty() || name == "."; });
  return names;
}

Item find_scan_top(FileStore& store, const std::string& path, const std::stop_token& stop) {
  const std::vector<std::string> names = folder_names(path);
  const auto top = std::ranges::contains(names, "..") ? std::nullopt : store.find(join(names, "/"), stop);
  if (!top || !top->is_folder) {
    fail("folder_not_found", fmt::format("the connection reaches no folder {}.", in_quotes(path)),
         "Paths start at the connection's top, and cannot leave it.", {},
         {action_fix("See what is there", "connection browse")});
  }
  return *top;
}

}  // namespace

std::vector<std::string> Scan::names_below_top(const std::string& folder) const {
  const std::vector<std::string> names = folder_names(folder);
  return {names.begin() + std::ssize(folder_names(top)), names.end()};
}

bool Scan::reaches(const std::string& folder) const {
  if (!top.empty() && !fold_case(folder + "/").starts_with(fold_case(top + "/"))) return false;
  const std::vector<std::string> names = names_below_top(folder);
  return std::ssize(names) <= depth && std::ranges::none_of(names, is_reserved_folder);
}

Scan scan_folders(FileStore& store, const std::string& path, int depth, const std::stop_token& stop) {
  std::vector<Item> level{find_scan_top(store, path, stop)};
  Scan scan{level[0].path, depth};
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
