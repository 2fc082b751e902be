#include <fmt/format.h>

#include <cerrno>
#include <filesystem>

#include "app/sql/dbt.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

namespace sheaf {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOwnFolders[] = {"seeds/sheaf", "models/sheaf", "tests/sheaf"};
constexpr const char* kMarkName = ".written-by-sheaf";

// So that a failure leaves the project as it was.
struct DbtStaging {
  fs::path path;

  ~DbtStaging() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
};

void refuse_foreign_folders(const fs::path& project) {
  for (const char* own : kOwnFolders) {
    if (!fs::exists(project / own) || fs::exists(project / own / kMarkName)) continue;
    fail("dbt_folder_taken", "Sheaf did not write this folder, and would replace it.",
         "Move it away, or give another project folder.", {.file = (project / own).string()});
  }
}

void move_into_project(const fs::path& staging, const fs::path& project) {
  for (const char* own : kOwnFolders) {
    fs::create_directories(staging / own);
    File::create(staging / own / kMarkName, 0666).write("`sheaf dbt` replaces this folder and all that it holds.\n");
  }
  for (const char* own : kOwnFolders) {
    fs::create_directories((project / own).parent_path());
    fs::remove_all(project / own);
    fs::rename(staging / own, project / own);
  }
  // A profile in the folder would hide the one that an existing project has in ~/.dbt.
  if (fs::exists(project / "dbt_project.yml")) return;
  for (const char* name : {"profiles.yml", "dbt_project.yml"}) {
    if (!fs::exists(project / name)) fs::rename(staging / name, project / name);
  }
}

}  // namespace

DbtReport write_dbt_project(const Context& context, const std::string& folder, const std::string& sources,
                            const Effort& effort) try {
  refuse_foreign_folders(folder);
  fs::create_directories(folder);
  const DbtStaging staging{fs::path(folder) / (".sheaf-" + random_hex(4))};
  const auto write_file = [&](const std::string& path, const std::function<void(const ByteSink&)>& produce) {
    fs::create_directories((staging.path / path).parent_path());
    const File file = File::create(staging.path / path, 0666);
    produce([&](std::string_view bytes) {
      throw_if_cancelled(effort.stop);
      file.write(bytes);
    });
  };
  DbtReport report = make_dbt_project(context, sources, write_file, effort);
  move_into_project(staging.path, folder);
  return report;
} catch (const fs::filesystem_error& error) {
  errno = error.code().value();
  fail_system("write " + error.path1().string());
}

}  // namespace sheaf
