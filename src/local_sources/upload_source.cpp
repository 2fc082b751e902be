#include "local_sources/upload_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/shell_word.h"
#include "base/text.h"
#include "connectors/files/path_template.h"
#include "store/snapshots.h"

namespace sheaf {
namespace {

class UploadStore final : public FileStore {
 public:
  UploadStore(Home& home, Datasource datasource, const UploadedFile& file)
      : home_(home),
        datasource_(std::move(datasource)),
        item_{.id = file.name,
              .path = file.name,
              .tag = file.stored,
              .size = file.size,
              .modified_at = file.uploaded_at} {}

  bool has_lasting_ids() const override { return false; }
  unsigned concurrency() const override { return 1; }

  std::optional<Item> find(const std::string& path, const std::stop_token& stop) override {
    return path.empty() ? Item{.is_folder = true} : describe(path, stop);
  }

  std::vector<Item> list(const Item& /*folder*/, const std::stop_token& /*stop*/) override { return {item_}; }

  std::optional<Item> describe(const std::string& id, const std::stop_token& /*stop*/) override {
    return id == item_.id ? std::optional(item_) : std::nullopt;
  }

  std::optional<std::string> current_tag(const Item& file, const std::stop_token& /*stop*/) override {
    return file.tag;
  }

  std::optional<File> fetch(const Item& file, const std::string& /*spool_folder*/,
                            const std::stop_token& stop) override {
    return File::open(stored_file(home_, datasource_, file.tag, stop));
  }

 private:
  Home& home_;
  Datasource datasource_;
  Item item_;
};

}  // namespace

bool applies_to_upload(std::string_view setting) {
  constexpr std::string_view kOfOthers[] = {
      "connection", "sql",           "inputs",           "spreadsheet",    "tab",     "exclude",
      "on_error",   "missing_files", "lookback_seconds", "settle_seconds", "schedule"};
  return find_setting(path_settings(), setting) == nullptr && !std::ranges::contains(kOfOthers, setting);
}

void fail_without_upload(const Datasource& datasource) {
  fail("no_upload", fmt::format("no file has been sent to {} yet.", in_quotes(datasource.name)),
       fmt::format("Run `sheaf upload {} FILE`.", shell_word(datasource.name)));
}

std::unique_ptr<FileStore> open_upload(Home& home, const Datasource& datasource) {
  const std::optional<UploadedFile> file = uploaded_file(home.catalog(), datasource);
  if (!file) fail_without_upload(datasource);
  return std::make_unique<UploadStore>(home, datasource, *file);
}

}  // namespace sheaf
