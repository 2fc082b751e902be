#include "sources/file_destination.h"

#include <fmt/format.h>

#include <utility>

#include "base/error.h"
#include "base/glob.h"
#include "base/text.h"
#include "sources/file_store.h"
#include "sources/path_template.h"
#include "writers/output_format.h"

namespace sheaf {
namespace {

Target delivered_file(const std::string& declared, const Json& datasource, Micros now,
                      std::optional<Micros> last_refresh) {
  Json settings = {{"path", declared}};
  for (const char* shared : {"timezone", "initial_last_refresh"}) {
    if (datasource.contains(shared)) settings[shared] = datasource[shared];
  }
  const std::string pattern = expand_path(settings, now, last_refresh).front().pattern;
  const std::string path = plain_text(pattern);
  const std::string extension = file_extension(path);
  if (has_wildcard(pattern) || (extension != "parquet" && extension != "csv" && extension != "xlsx") ||
      fold_case(path).starts_with(child_path(kStagingFolder, ""))) {
    fail_setting("path", fmt::format("of a destination cannot be {}.", in_quotes(declared)),
                 fmt::format("Name one file that ends in .parquet, .csv or .xlsx, outside {}.", kStagingFolder));
  }
  return {path, fold_case(path)};  // Paths are matched without regard to case.
}

class FileDestination final : public Destination {
 public:
  FileDestination(std::unique_ptr<FileTarget> store, std::string path, const Json& item)
      : store_(std::move(store)),
        path_(std::move(path)),
        options_{.format = format_of_extension(path_).value(), .raw = item.value("raw", false)} {}

  Findings send(const Parcel& parcel) override {
    const File content = File::anonymous(parcel.scratch_folder);
    Findings findings = write(parcel, content);
    store_->put(content, path_, parcel.effort.stop);
    return findings;
  }

 private:
  Findings write(const Parcel& parcel, const File& content) const {
    return write_table(parcel.snapshot, options_, [&](std::string_view bytes) { content.write(bytes); }, parcel.effort);
  }

  std::unique_ptr<FileTarget> store_;
  std::string path_;
  OutputOptions options_;
};

}  // namespace

DestinationType file_destination(OpenFileTarget open) {
  return {.settings = {{.name = "path",
                        .help = "The .parquet, .csv or .xlsx file to write. It may hold placeholders such as {today}."},
                       {.name = "raw",
                        .type = SettingType::boolean,
                        .help = "In CSV, put no apostrophe before text that a spreadsheet would run as a formula.",
                        .fallback = "false"}},
          .target = delivered_file,
          .open = [open = std::move(open)](const ConnectionAccess& access, const Target& target, const Json& item,
                                           const std::stop_token& stop) {
            return std::make_unique<FileDestination>(open(access, stop), target.name, item);
          }};
}

}  // namespace sheaf
