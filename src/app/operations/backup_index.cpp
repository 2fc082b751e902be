#include "app/operations/backup_index.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/digest.h"
#include "base/error.h"
#include "base/file.h"
#include "base/iso_time.h"
#include "base/json.h"
#include "base/text.h"
#include "store/secrets.h"
#include "store/snapshot.h"
#include "writers/local_output.h"

namespace sheaf {
namespace {

constexpr int kBackupFormat = 1;
constexpr const char* kIndexName = "backup.json";

bool is_path_of_backup(const std::string& path) {
  if (path == kBackupCatalog || path == kKeyFileName) return true;
  const std::vector<std::string> parts = split(path, '/');
  const auto is_plain = [](const std::string& part) { return !part.empty() && part[0] != '.' && !part.contains('\0'); };
  return parts.size() == 3 && parts[0] == "datasources" && std::ranges::all_of(parts, is_plain);
}

}  // namespace

void fail_damaged_backup(const std::string& folder, const std::string& what) {
  fail("backup_damaged", fmt::format("the backup {} is damaged: {}.", folder, what),
       "Copy it again from where it is kept, or use another. Nothing was restored.");
}

bool is_damaged_copy(const std::string& path, const std::vector<Version>& versions, const std::stop_token& stop) {
  try {
    if (path.ends_with(".manifest.json")) read_manifest(path);
    const auto version = std::ranges::find(versions, file_name(path), &Version::snapshot);
    if (version != versions.end()) verify_snapshot(path, *version, stop);
  } catch (const Error& error) {
    if (error.findings().front().code != "snapshot_damaged") throw;
    return true;
  }
  return false;
}

void write_backup_index(const BackupIndex& index, const std::string& folder) {
  Json files = Json::array();
  for (const auto& [path, sum] : index.files) {
    files.push_back({{"path", path}, {"bytes", sum.bytes}, {"xxh128", sum.digest}});
  }
  const Json json = {{"format", kBackupFormat}, {"made_at", format_utc_timestamp(index.made_at)}, {"files", files}};
  const File file = File::create(folder + "/" + kIndexName);
  file.write(json.dump(1) + "\n");
  file.sync();
}

BackupIndex read_backup_index(const std::string& folder) {
  const std::string path = folder + "/" + kIndexName;
  if (std::error_code missing; !std::filesystem::exists(path, missing) && !missing) {
    fail("backup_damaged", fmt::format("{} is no backup: it has no {}.", folder, kIndexName),
         "Give a folder that `sheaf backup` made.");
  }
  BackupIndex index;
  try {
    const Json json = Json::parse(read_small_file(path, 1 << 30));
    if (json.at("format").get<int>() > kBackupFormat) {
      fail("newer_format", fmt::format("the backup {} was made by a newer Sheaf.", folder), "Upgrade Sheaf.");
    }
    index.made_at = parse_iso_time(json.at("made_at").get<std::string>()).value_or(IsoTime()).value;
    for (const Json& file : json.at("files")) {
      const std::string name = file.at("path");
      if (!is_path_of_backup(name)) fail_damaged_backup(folder, fmt::format("it lists {}", in_quotes(name)));
      index.files[name] = {file.at("bytes"), file.at("xxh128")};
    }
  } catch (const Json::exception&) {
    fail_damaged_backup(folder, fmt::format("{} cannot be read", kIndexName));
  }
  return index;
}

FileSum sum_file(const std::string& path, const std::string& copy, const std::stop_token& stop) {
  const File source = File::open(path);
  const std::optional<File> target = copy.empty() ? std::nullopt : std::optional(File::create(copy));
  Digest digest;
  copy_bytes(source, [&](std::string_view bytes) {
    throw_if_cancelled(stop);
    digest.add_bytes(bytes.data(), bytes.size());
    if (target) target->write(bytes);
  });
  return {source.size(), digest.hex()};
}

}  // namespace sheaf
