#include "connectors/file_destination.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/glob.h"
#include "base/text.h"
#include "cells/a1.h"
#include "connectors/file_store.h"
#include "connectors/files/path_template.h"
#include "formats/open.h"
#include "table/value_text.h"
#include "writers/local_output.h"
#include "writers/output_format.h"

namespace sheaf {
namespace {

Target delivered_file(const Json& item, const Json& datasource, Micros now, std::optional<Micros> last_refresh) {
  Target target = delivered_path(item, datasource, now, last_refresh);
  const std::string extension = file_extension(target.name);
  if (extension != "parquet" && extension != "csv" && extension != "xlsx") {
    fail_setting("path", fmt::format("of a destination cannot be {}.", in_quotes(item["path"].get<std::string>())),
                 "Name one file that ends in .parquet, .csv or .xlsx. For a Delta table, set format: delta.");
  }
  return target;
}

Json content_mark(const File& content) { return {{"size", content.size()}, {"digest", content_digest(content)}}; }

// Empty for a file that is no workbook.
std::string cells_digest(File content, const Effort& effort) try {
  const auto workbook = open_workbook(std::move(content), "delivered.xlsx", Format::excel, {});
  Digest digest;
  const auto add_block = [&](const CellBlock& block) {
    for (const Row& row : block.rows) {
      for (const Cell& cell : block.cells_of(row)) digest.add(cell_name(row.number, cell.column)).add(cell_text(cell));
    }
    return true;
  };
  for (std::size_t sheet = 0; sheet < workbook->sheets().size(); ++sheet) workbook->read(sheet, add_block, effort);
  return digest.hex();
} catch (const Error&) {
  throw_if_cancelled(effort.stop);
  return "";
}

// A mark has the file's `tag` in its store, or the `size` and `digest` of its content, or both. The tag settles most
// checks without a download. The content still tells after the file was touched, or copied to a new server. A workbook
// that had to be written again to get its mark is known by its `cells`, since its bytes do not come out the same.
class FileDestination final : public Destination {
 public:
  FileDestination(std::unique_ptr<FileTarget> store, std::string path, const Json& item)
      : store_(std::move(store)),
        path_(std::move(path)),
        options_{.format = format_of_extension(path_).value(), .csv = csv_dialect(item)},
        overwrites_(item.value("overwrite", false)) {}

  Holding inspect(const Claim& claim, const Parcel& parcel) override {
    const std::optional<Item> file = look(/*may_be_blind=*/true, parcel);
    if (!file) return is_blind_ ? Holding::intact : Holding::gone;
    const std::optional<Json> mark = matching_mark(*file, claim.marks, parcel);
    if (mark && !std::ranges::contains(claim.marks, *mark)) claim.save({*mark});
    return mark || claim.is_unsure ? Holding::intact : Holding::changed;
  }

  Findings send(const Claim& claim, const Parcel& parcel) override {
    const File content = File::anonymous(parcel.scratch_folder);
    Findings findings = write(parcel, content);
    Json sent = content_mark(content);
    std::vector<Json> possible = {sent};
    const std::optional<Item> old = look(overwrites_ || claim.has_delivered(), parcel);
    if (old && !old->is_folder) possible.push_back(mark_to_replace(*old, sent, claim, parcel));
    if (is_blind_ && !claim.has_delivered()) claim.refuse_if_read("");
    claim.save(possible);
    store_->put(content, path_, parcel.effort.stop);
    if (const std::optional<Item> file = look(/*may_be_blind=*/true, parcel)) sent["tag"] = file->tag;
    claim.save({sent});
    return findings;
  }

  Json reconstruct_mark(const Parcel& parcel) override {
    File content = File::anonymous(parcel.scratch_folder);
    write(parcel, content);
    if (options_.format != OutputFormat::xlsx) return content_mark(content);
    return {{"cells", cells_digest(std::move(content), parcel.effort)}};
  }

 private:
  Findings write(const Parcel& parcel, const File& content) const {
    return write_table(
        parcel.snapshot(), options_, [&](std::string_view bytes) { content.write(bytes); }, parcel.effort);
  }

  // What is at the path. An account may be allowed to write and not to look: with `may_be_blind`, that sets is_blind_.
  std::optional<Item> look(bool may_be_blind, const Parcel& parcel) {
    try {
      // Where the ID is the path, letter case may matter, and find() would give another file that differs only in it.
      return store_->has_lasting_ids() ? store_->find(path_, parcel.effort.stop)
                                       : store_->describe(path_, parcel.effort.stop);
    } catch (const Error& error) {
      if (!may_be_blind || error.findings().front().code != "access_denied") throw;
      is_blind_ = true;
      return std::nullopt;
    }
  }

  // The one of `marks` that describes the file, with the tag that the file has now.
  std::optional<Json> matching_mark(const Item& file, const std::vector<Json>& marks, const Parcel& parcel) {
    if (file.is_folder || file.is_link) return std::nullopt;
    for (const Json& mark : marks) {
      if (mark.value("tag", Json()) == file.tag) return std::optional<Json>(std::in_place, mark);
    }
    std::optional<std::string> digest;
    for (Json mark : marks) {
      if (mark.contains("cells")) {
        std::optional<File> content = store_->fetch(file, {parcel.scratch_folder}, parcel.effort.stop);
        if (!content || mark["cells"] != cells_digest(std::move(*content), parcel.effort)) continue;
        return std::optional<Json>(std::in_place, Json{{"tag", file.tag}});
      }
      // An SFTP server need not tell the size, which then reads as 0.
      if (mark.value("size", Json()) != file.size && (file.size != 0 || !mark.contains("digest"))) continue;
      if (!digest)
        digest = store_->fetch(file, {parcel.scratch_folder}, parcel.effort.stop).transform([&](const File& stored) {
          return content_digest(stored, parcel.effort.stop);
        });
      if (!digest || mark.value("digest", *digest) != *digest) continue;
      mark.update({{"digest", *digest}, {"tag", file.tag}});
      return std::optional<Json>(std::in_place, std::move(mark));
    }
    return std::nullopt;
  }

  // Gives a mark for the file that is about to be replaced. It is an Error if the file may not be.
  Json mark_to_replace(const Item& file, const Json& sent, const Claim& claim, const Parcel& parcel) {
    // Another datasource may well read this one's own file: that is how the two are chained.
    if (const std::optional<Json> own = matching_mark(file, claim.marks, parcel)) return *own;
    claim.refuse_if_read(file.tag);
    if (overwrites_ || claim.is_unsure || matching_mark(file, {sent}, parcel)) return {{"tag", file.tag}};
    fail("foreign_file",
         claim.has_delivered() ? "the file has been changed or replaced since this datasource delivered it."
                               : "the file exists, and this datasource did not deliver it.",
         "Move it away, deliver to another path, or set overwrite: true on the destination to replace it.",
         {.file = path_});
  }

  std::unique_ptr<FileTarget> store_;
  std::string path_;
  OutputOptions options_;
  bool overwrites_;
  bool is_blind_ = false;
};

}  // namespace

Target delivered_path(const Json& item, const Json& datasource, Micros now, std::optional<Micros> last_refresh) {
  Json settings = {{"path", item["path"]}};
  for (const char* shared : {"timezone", "initial_last_refresh"}) {
    if (datasource.contains(shared)) settings[shared] = datasource[shared];
  }
  const std::string pattern = expand_path(settings, now, last_refresh).front().pattern;
  const std::string path = plain_text(pattern);
  if (has_wildcard(pattern) || path.empty() || is_within(fold_case(path), kStagingFolder)) {
    fail_setting("path", fmt::format("of a destination cannot be {}.", in_quotes(item["path"].get<std::string>())),
                 fmt::format("Name one file or Delta table, without wildcards and outside {}.", kStagingFolder));
  }
  return {path, fold_case(path)};  // Paths are matched without regard to case.
}

DestinationType file_destination(OpenFileTarget open) {
  Settings settings{{.name = "path",
                     .help = "The .parquet, .csv or .xlsx file to write, or a Delta table's folder. It may hold "
                             "placeholders such as {today}."}};
  settings.append_range(csv_output_settings());
  return {.settings = std::move(settings),
          .target = delivered_file,
          .open = [open = std::move(open)](const ConnectionAccess& access, const Target& target, const Json& item,
                                           const std::stop_token& stop) {
            return std::make_unique<FileDestination>(open(access, stop), target.name, item);
          }};
}

}  // namespace sheaf
