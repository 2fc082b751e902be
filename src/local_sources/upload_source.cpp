#include "local_sources/upload_source.h"

#include <fmt/format.h>

#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/files/file_source.h"
#include "local_sources/local_access.h"
#include "store/snapshots.h"
#include "store/uploaded_file.h"

namespace sheaf {
namespace {

class UploadStore final : public FileStore {
 public:
  UploadStore(const LocalAccess& local, const UploadedFile& file)
      : local_(local),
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

  std::optional<File> fetch(const Item& file, const Spool& /*spool*/, const std::stop_token& stop) override {
    return File::open(local_.draft ? local_.draft->path : stored_file(local_.home, local_.datasource, file.tag, stop));
  }

 private:
  const LocalAccess& local_;
  Item item_;
};

std::unique_ptr<TableSource> open_upload(const SourceSetup& setup) {
  const Datasource& datasource = setup.local.datasource;
  const UploadDraft* draft = setup.local.draft;
  const std::optional<UploadedFile> file =
      draft ? UploadedFile{draft->name, "draft", File::open(draft->path).size(), setup.now}
            : uploaded_file(setup.local.home.catalog(), datasource);
  if (!file) {
    fail("no_upload", fmt::format("no file has been sent to {} yet.", in_quotes(datasource.name)),
         "Upload a file to it.", {}, {action_fix("Upload a file", "upload", datasource.name)});
  }
  return open_file_source(std::make_unique<UploadStore>(setup.local, *file), setup, file->name);
}

}  // namespace

const SourceType& upload_source_type() {
  static const SourceType type{
      .name = "upload",
      .label = "An upload",
      .kind = "upload",
      .words = "an upload, which reads the one file that it is sent",
      .settings = {{.name = "upload",
                    .type = SettingType::boolean,
                    .help = "It reads the last file that was sent to it. The first upload sets this.",
                    .affects = Affects::reading,
                    .form = {.shown = InForm::apart}}},
      .offers = {Needs::cells, Needs::file},
      .audience = Audience::upload,
      .saves_proofs = true,
      .open = open_upload};
  return type;
}

}  // namespace sheaf
