#include "store/home.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>

#include "base/environment.h"
#include "base/error.h"
#include "base/scratch_folder.h"
#include "store/database/postgres_engine.h"
#include "store/disk_reserve.h"

namespace sheaf {
namespace {

std::string chosen_home(const std::string& given) {
  if (!given.empty()) return given;
  if (const auto path = environment_text("SHEAF_HOME")) return *path;
  // The XDG specification has a relative path ignored.
  if (const auto data = environment_text("XDG_DATA_HOME"); data && data->starts_with('/')) return *data + "/sheaf";
  if (const auto user = environment_text("HOME")) return *user + "/.local/share/sheaf";
  fail_usage("no_home", "there is no place for the home folder, since HOME is not set.",
             "Give --home, or set SHEAF_HOME.");
}

std::string prepare_home(const std::string& given) {
  namespace fs = std::filesystem;
  const std::string path = chosen_home(given);
  try {
    fs::create_directories(path);
    // A folder that holds other things keeps its mode. What Sheaf puts in it is private all the same.
    if (fs::is_empty(path)) ::chmod(path.c_str(), 0700);
    return fs::canonical(path);
  } catch (const fs::filesystem_error& error) {
    errno = error.code().value();
    fail_system("make the home folder " + path);
  }
}

// Either one alone would leave machines with catalogs and files that do not belong together.
std::string configured_catalog_url() {
  const auto url = environment_text("CATALOG__URL");
  if (url.has_value() != environment_text("STORAGE__URL").has_value()) {
    fail_usage("bad_environment", "only one of CATALOG__URL and STORAGE__URL is set.",
               "Set both for PostgreSQL and S3, or neither to keep everything in the home folder.");
  }
  return url.value_or("");
}

// A machine with another STORAGE__URL would publish versions that no other can read.
void check_storage_location(Database& database, const std::string& location) {
  const std::string select = "SELECT location FROM storage";
  std::vector<SqlRow> known = database.run(select);
  if (!known.empty() && known.front().text(0) == location) return;
  Transaction transaction(database);
  known = database.run(select);
  if (!known.empty() && known.front().text(0) != location && database.gives_row("SELECT 1 FROM runs LIMIT 1")) {
    fail_usage("bad_environment",
               fmt::format("STORAGE__URL is {}, and the catalog {} has its snapshots in {}.", location, database.name(),
                           known.front().text(0)),
               "Correct the variable. To move an installation, use `sheaf backup` and `sheaf restore`.");
  }
  database.run("DELETE FROM storage");
  database.run("INSERT INTO storage VALUES ($1)", {location});
  transaction.commit();
}

}  // namespace

Home::Home(const std::string& path)
    : catalog_url_(configured_catalog_url()),
      path_(prepare_home(path)),
      database_(is_shared() ? open_postgres(catalog_url_) : open_sqlite(path_ + "/catalog.db")),
      storage_(is_shared() ? open_s3_storage(environment_text("STORAGE__URL").value_or(""), path_)
                           : open_local_storage(path_, database_)),
      catalog_(database_),
      secrets_(is_shared() ? "" : path_ + "/" + kKeyFileName) {
  if (is_shared()) check_storage_location(database_, storage_->location());
  fill_reserve(*this);
  remove_abandoned_scratch_folders();
}

}  // namespace sheaf
