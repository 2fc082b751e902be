#include "store/folders.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "store/catalog.h"

namespace sheaf {
namespace {

constexpr const char* kTopFolderId = "top";

}  // namespace

std::string_view folder_of(std::string_view name) {
  const std::size_t slash = name.rfind('/');
  return name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string checked_folder_name(std::string_view name) { return name.empty() || name == "/" ? "" : checked_name(name); }

std::vector<Folder> Folders::all() {
  std::vector<Folder> folders;
  for (const SqlRow& row : database_.run("SELECT id, prefix FROM folder_paths")) {
    folders.push_back({row.text(0), std::string(folder_of(row.text(1)))});
  }
  std::ranges::sort(folders, path_less, &Folder::name);
  return folders;
}

std::optional<Folder> Folders::find(std::string_view name) {
  const std::string key = fold_case(name);
  for (const SqlRow& row : database_.run("SELECT folders.id, prefix FROM folders JOIN folder_paths ON folder_paths.id "
                                         "= folders.id WHERE name_key = $1",
                                         {file_name(key)})) {
    const std::string_view path = folder_of(row.text(1));
    if (fold_case(path) == key) return Folder{row.text(0), std::string(path)};
  }
  return std::nullopt;
}

std::string Folders::make(std::string_view name) {
  std::string id = kTopFolderId;
  if (name.empty()) return id;
  for (const std::string& part : split(name, '/')) {
    const std::string key = fold_case(part);
    database_.run("INSERT INTO folders VALUES ($1, $2, $3, $4) ON CONFLICT (name_key, parent_id) DO NOTHING",
                  {new_id(), id, part, key});
    id = database_.run("SELECT id FROM folders WHERE parent_id = $1 AND name_key = $2", {id, key})[0].text(0);
  }
  return id;
}

void Folders::move(const Folder& folder, const std::string& new_name) {
  Transaction transaction(database_);
  if (const auto holder = find(new_name); holder && holder->id != folder.id) {
    fail("name_taken", fmt::format("there is already a folder {}.", in_quotes(holder->name)),
         "Choose another name. To move it into that folder, end the name with a slash.");
  }
  if (is_within(fold_case(folder_of(new_name)), fold_case(folder.name))) {
    fail_usage("bad_name", fmt::format("{} cannot be moved into itself.", in_quotes(folder.name)),
               "Choose a place outside it.");
  }
  const std::string ids = subtree_ids(folder);
  database_.run("UPDATE folders SET parent_id = $2, name = $3, name_key = $4 WHERE id = $1",
                {folder.id, make(folder_of(new_name)), file_name(new_name), fold_case(file_name(new_name))});
  // A path that has grown too long could never be named again.
  for (const char* table : {"folders AS thing JOIN folder_paths ON folder_paths.id = parent_id AND parent_id",
                            "connections AS thing JOIN folder_paths ON folder_paths.id = folder_id AND folder_id",
                            "datasources AS thing JOIN folder_paths ON folder_paths.id = folder_id AND folder_id"}) {
    for (const SqlRow& row : database_.run(fmt::format("SELECT prefix || name FROM {} IN {}", table, ids))) {
      checked_name(row.text(0));
    }
  }
  transaction.commit();
}

void Folders::remove(const Folder& folder) {
  Transaction transaction(database_);
  const std::string ids = subtree_ids(folder);
  for (const char* noun : {"datasource", "connection"}) {
    const std::int64_t held =
        database_.run(fmt::format("SELECT COUNT(*) FROM {}s WHERE folder_id IN {}", noun, ids))[0].integer(0);
    if (held == 0) continue;
    fail("folder_not_empty", fmt::format("{} holds {}.", in_quotes(folder.name), count_of(held, noun)),
         "Move or remove what it holds first.");
  }
  database_.run("DELETE FROM folders WHERE id IN " + ids);
  transaction.commit();
}

std::string Folders::subtree_ids(const Folder& folder) {
  std::vector<std::string> ids;
  for (const Folder& one : all()) {
    if (is_within(one.name, folder.name)) ids.push_back(one.id);
  }
  return sql_id_list(ids);
}

}  // namespace sheaf
