#include "connectors/connection.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "connectors/drive/drive_connection.h"
#include "connectors/files/file_source.h"
#include "connectors/folder/folder_connection.h"
#include "connectors/google/google_connection.h"
#include "connectors/lists/list_connection.h"
#include "connectors/postgres/postgres_connection.h"
#include "connectors/s3/s3_connection.h"
#include "connectors/sftp/sftp_connection.h"
#include "connectors/sharepoint/sharepoint_connection.h"

namespace sheaf {

std::vector<const SourceType*> ConnectionType::sources() const {
  std::vector<const SourceType*> all = other_sources;
  if (open_store) all.insert(all.begin(), &files_source_type());
  return all;
}

void require_readable(const ConnectionType& type, const std::string& name) {
  if (!type.sources().empty()) return;
  fail_usage("not_readable",
             fmt::format("{} is a {} connection, which Sheaf delivers to and does not read.", name, type.name),
             "Name it under a datasource's destinations.");
}

bool needs_login(const ConnectionType& type, const Json& settings) {
  return !type.login_with.setting.empty() && settings.value(type.login_with.setting, "") == type.login_with.value;
}

bool is_writable(const ConnectionType& type, const Json& settings) {
  return type.destination &&
         (find_setting(type.settings, "allow_write") == nullptr || settings.value("allow_write", false));
}

void require_writable(const ConnectionType& type, const std::string& name, const Json& settings) {
  if (!type.destination) {
    fail("not_writable", fmt::format("{} is a {} connection, which takes no files.", name, type.name),
         "Deliver files through a folder, sftp, s3 or sharepoint connection.");
  }
  if (!is_writable(type, settings)) {
    fail("not_writable", fmt::format("the connection {} is for reading only.", name),
         "Set allow_write: true on it, or deliver through another connection.");
  }
}

const std::vector<ConnectionType>& connection_types() {
  static const std::vector<ConnectionType> types{
      folder_connection_type(), sharepoint_connection_type(), list_connection_type(), google_connection_type(),
      drive_connection_type(),  sftp_connection_type(),       s3_connection_type(),   postgres_connection_type()};
  return types;
}

const ConnectionType& connection_type(std::string_view name) {
  std::vector<std::string> names;
  for (const ConnectionType& type : connection_types()) {
    if (equals_ascii_case(type.name, name)) return type;
    names.emplace_back(type.name);
  }
  fail_setting("type", fmt::format("cannot be {}.", in_quotes(name)),
               fmt::format("{}It takes {}.", suggestion(name, names), list_quoted(names)));
}

}  // namespace sheaf
