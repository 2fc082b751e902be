#include "connectors/file_store.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace sheaf {

std::optional<std::string> FileStore::current_tag(const Item& file, const std::stop_token& stop) {
  const auto item = describe(file.id, stop);
  return item && !item->is_folder ? std::optional(item->tag) : std::nullopt;
}

std::string child_path(const std::string& folder, const std::string& name) {
  return folder.empty() || folder.ends_with('/') ? folder + name : folder + "/" + name;
}

std::string parent_path(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, std::max<std::size_t>(slash, 1));
}

std::vector<std::string> path_names(const std::string& path) {
  std::vector<std::string> names = split(path, '/');
  std::erase_if(names, [](const std::string& name) { return name.empty() || name == "."; });
  return names;
}

std::optional<Item> find_typed_path(FileStore& store, const std::string& path, const std::stop_token& stop) {
  const std::vector<std::string> names = path_names(path);
  return std::ranges::contains(names, "..") ? std::nullopt : store.find(join(names, "/"), stop);
}

std::optional<Item> find_by_listing(FileStore& store, const std::string& path, const std::stop_token& stop) {
  const auto folder = store.find(parent_path(path), stop);
  if (!folder || !folder->is_folder) return std::nullopt;
  const std::string wanted = fold_case(file_name(path));
  std::vector<Item> items = store.list(*folder, stop);
  std::erase_if(items, [&](const Item& item) { return fold_case(file_name(item.path)) != wanted; });
  if (items.empty()) return std::nullopt;
  for (const Item& item : items) {
    if (items.size() == 1 || file_name(item.path) == file_name(path)) return item;
  }
  fail("ambiguous_path",
       fmt::format("{} could be {} or {}.", in_quotes(path), in_quotes(items[0].path), in_quotes(items[1].path)),
       "Spell it exactly as the one you mean.");
}

void fail_outside_root(const std::string& path) {
  fail_file("outside_root", "this path leads out of the connection's root folder.",
            "Put the file itself under the root, leave the link out with exclude, or choose a wider root.",
            {.file = path});
}

void fail_folder_gone(const std::string& path) {
  fail_later("folder_gone",
             fmt::format("the folder {} was moved or deleted while it was being listed.", in_quotes(path)),
             "Try again.");
}

}  // namespace sheaf
