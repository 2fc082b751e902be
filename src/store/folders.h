// Folders, by their whole paths. The top's is empty.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/database/database.h"

namespace sheaf {

struct Folder {
  std::string id;
  std::string name;
};

// The folder of a connection, datasource or folder: "Operations/Tables" for "Operations/Tables/stock", "" at the top.
std::string_view folder_of(std::string_view name);

// As checked_name(), with "" or "/" for the top.
std::string checked_folder_name(std::string_view name);

// Names are compared without regard to case.
class Folders {
 public:
  explicit Folders(Database& database) : database_(database) {}

  // In the order of their names, so the top is first.
  std::vector<Folder> all();
  std::optional<Folder> find(std::string_view name);
  // Its ID. It is made if it is missing, and so are those above it.
  std::string make(std::string_view name);
  void move(const Folder& folder, const std::string& new_name);
  // With its subfolders and grants. Refused while any of them holds something.
  void remove(const Folder& folder);

 private:
  // Its ID and those of the folders below it, as the list of an SQL `IN`.
  std::string subtree_ids(const Folder& folder);

  Database& database_;
};

}  // namespace sheaf
