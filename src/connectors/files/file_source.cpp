#include "connectors/files/file_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/digest.h"
#include "base/glob.h"
#include "base/limits.h"
#include "base/text.h"
#include "connectors/connection.h"
#include "connectors/file_target.h"
#include "connectors/files/downloads.h"
#include "connectors/files/file_tables.h"
#include "connectors/files/match.h"
#include "connectors/files/path_template.h"
#include "connectors/files/unfinished_file.h"
#include "table/reading/read_file.h"

namespace sheaf {
namespace {

void add_bytes(Digest& digest, const File& file, std::int64_t offset, std::int64_t end) {
  std::array<char, 64 << 10> buffer;
  while (const std::size_t count =
             file.read_at(offset, std::span(buffer).first(std::min(std::ssize(buffer), end - offset)))) {
    digest.add_bytes(buffer.data(), count);
    offset += static_cast<std::int64_t>(count);
  }
}

// The digest of the file's bytes. On the way it finds whether the earlier content is still at its start.
ReadResult digest_content(const FileRequest& request, const File& file) {
  const std::int64_t old_size = std::min(request.earlier_size, file.size());
  Digest digest;
  add_bytes(digest, file, 0, old_size);
  const bool has_grown = old_size > 0 && digest.hex() == request.earlier_digest && has_line_break(file, old_size - 1);
  add_bytes(digest, file, old_size, file.size());
  return {.digest = digest.hex(), .has_grown = has_grown};
}

class FileSource final : public TableSource {
 public:
  FileSource(std::unique_ptr<FileStore> store, SourceSetup setup, std::string only_path)
      : store_(std::move(store)), setup_(std::move(setup)), only_path_(std::move(only_path)) {}

  Traits traits() const override {
    return {true, store_->has_lasting_ids(), store_->renaming_keeps_time(), store_->concurrency()};
  }

  SourceListing list(const std::string& /*last_id*/) override {
    expansions_ = only_path_.empty() ? expand_path(setup_.settings, setup_.now, setup_.last_refresh)
                                     : std::vector<Expansion>{{literal_pattern(only_path_)}};
    return match(expansions_, unmatched_);
  }

  std::vector<ListedFile> list_missed(Micros since) override {
    const std::vector<Expansion> missed = missed_expansions(setup_.settings, since, setup_.now, setup_.last_refresh);
    std::vector<std::size_t> unmatched;
    return missed.empty() ? std::vector<ListedFile>() : match(missed, unmatched).files;
  }

  std::vector<MissingFile> missing(const std::vector<std::string>& also_found) const override {
    std::vector<MissingFile> files;
    for (const std::size_t index : unmatched_) {
      const Expansion& expansion = expansions_[index];
      const auto is_taken = [&](const std::string& path) { return takes(expansion, path); };
      if (expansion.parameters.empty() || std::ranges::any_of(also_found, is_taken)) continue;
      files.push_back({expansion.parameters, plain_text(expansion.pattern)});
    }
    return files;
  }

  std::optional<std::vector<Parameter>> parameters_at(const std::string& path) const override {
    const auto found = std::ranges::find_if(expansions_, [&](const Expansion& each) { return takes(each, path); });
    return found == expansions_.end() ? std::nullopt : std::optional(parameters_of(*found, path));
  }

  std::optional<Item> look_up(const std::string& id, const std::string& path) override {
    std::optional<Item> item = store_->describe(id, setup_.stop);
    if (!item && !path.empty()) item = store_->find(path, setup_.stop);
    return item && !item->is_folder ? item : std::nullopt;
  }

  bool is_broken_link(const std::string& path) override { return store_->is_broken_link(path, setup_.stop); }

  void read_ahead(const std::vector<Item>& files) override {
    downloads_.emplace(*store_, files, setup_.scratch_folder, setup_.stop);
  }

  ReadResult read(const FileRequest& request, PartSink& sink, const Effort& effort) override {
    std::optional<File> file = downloads_.value().take(request.index);
    if (!file) return {ReadResult::Status::gone};
    const std::string& path = request.item.path;
    refuse_misnamed(path);
    const bool awaits_writers = !setup_.is_preview && setup_.settings.value("settle_seconds", 1) != 0;
    if (awaits_writers && is_unfinished(*store_, request.item, *file, setup_.clock, effort.stop)) {
      return {ReadResult::Status::being_written};
    }
    const ReadFileOptions options{request.last_sheet, setup_.is_preview && request.index == 0 ? &sheets_ : nullptr};
    if (const auto document = store_->open_document(request.item, setup_.scratch_folder, effort.stop)) {
      read_opened_file(*document->workbook, path, setup_.reading, sink, effort, options);
      return {.digest = document->digest()};
    }
    ReadResult result = digest_content(request, *file);
    read_file(std::move(*file), path, setup_.reading, sink, effort, options);
    return result;
  }

  std::vector<std::optional<std::string>> current_tags(const std::vector<Item>& files) override {
    downloads_.reset();
    return sheaf::current_tags(*store_, files, setup_.stop);
  }

  std::vector<SheetInfo> sheets() const override { return sheets_; }

  SourceCells cells(const Place& place, const CellRange& /*window*/) override {
    std::string path = place.file;
    std::optional<Item> item;
    // The path of a file within an archive goes on after the archive's own.
    while (!std::ranges::contains(split(path, '/'), "..") && !(item = store_->find(path, setup_.stop)) &&
           path.contains('/') && path != "/") {
      path = parent_path(path);
    }
    if (item) limits().file_bytes.check(item->size, "the file's size");
    auto file = item && !item->is_folder ? store_->fetch(*item, {setup_.scratch_folder}, setup_.stop) : std::nullopt;
    if (!file) fail("file_gone", "this file is not there any more.", "Refresh the datasource.", {.file = place.file});
    const std::string member = place.file.substr(std::min(path.size() + 1, place.file.size()));
    auto document = store_->open_document(*item, setup_.scratch_folder, setup_.stop);
    return {document ? std::move(document->workbook)
                     : open_file(std::move(*file), path, member, setup_.reading, setup_.stop),
            store_->page_of(*item, setup_.stop)};
  }

 private:
  bool takes(const Expansion& expansion, const std::string& path) const {
    return pattern_takes(expansion.pattern, path, setup_.reading) && (!expansion.names || expansion.names->fits(path));
  }

  static std::vector<Parameter> parameters_of(const Expansion& expansion, const std::string& path) {
    std::vector<Parameter> parameters = expansion.parameters;
    if (expansion.names) parameters.append_range(expansion.names->values(path).value_or(std::vector<Parameter>()));
    return parameters;
  }

  // A file whose name gives its variables no valid values is listed all the same, and refused here. Otherwise its rows
  // would be left out in silence.
  void refuse_misnamed(const std::string& path) const {
    for (const Expansion& expansion : expansions_) {
      if (!expansion.names || !takes(expansion, path)) continue;
      const auto values = expansion.names->values(path);
      if (!values)
        fail_file("name_does_not_fit", values.error(), "Rename or move the file, or leave it out with exclude.");
      return;
    }
  }

  SourceListing match(const std::vector<Expansion>& expansions, std::vector<std::size_t>& unmatched) const {
    SourceListing listing;
    std::vector<std::string> patterns;
    for (const Expansion& expansion : expansions) {
      patterns.push_back(expansion.pattern);
      listing.searched.push_back(plain_text(expansion.pattern));
    }
    Matches matches = match_files(*store_, patterns, setup_.reading, setup_.stop);
    listing.notices = std::move(matches.notices);
    std::vector<std::string> unfit;
    for (MatchedFile& file : matches.files) {
      const Expansion& expansion = expansions[file.pattern];
      if (expansion.names && !expansion.names->fits(file.item.path)) {
        unfit.push_back(std::move(file.item.path));
        continue;
      }
      std::vector<Parameter> parameters = parameters_of(expansion, file.item.path);
      listing.files.push_back({std::move(file.item), std::move(parameters)});
    }
    if (!unfit.empty()) {
      const std::string message =
          fmt::format("{} not named as the path says: {}.",
                      unfit.size() == 1 ? "1 file is" : count_of(std::ssize(unfit), "file") + " are", list_some(unfit));
      const char* remedy = "If one belongs to the table, rename it. To stop this notice, list them in exclude.";
      listing.notices.push_back(make_notice("files_not_taken", message, remedy, {}, std::ssize(unfit)));
      matches.findings.push_back(make_error("no_files", message, "Correct the path, or the format of its dates."));
    }
    listing.if_empty = std::move(matches.findings);
    unmatched = std::move(matches.unmatched);
    return listing;
  }

  std::unique_ptr<FileStore> store_;
  SourceSetup setup_;
  std::string only_path_;
  std::vector<Expansion> expansions_;
  std::vector<std::size_t> unmatched_;  // Those of them that took no file.
  std::vector<SheetInfo> sheets_;
  std::optional<Downloads> downloads_;
};

Item browsed_item(FileStore& store, const std::string& place, const std::stop_token& stop) {
  if (const std::string link(trim(place)); ascii_lower(link).starts_with("https://")) {
    if (auto item = store.follow_link(link, stop)) return std::move(*item);
    // A sharing link can itself give access, so the message does not repeat it.
    fail("no_files", "the link leads to nothing that this connection reaches.",
         "A connection reaches one library, or one folder of it. Make a connection with the link as its url.");
  }
  const auto found = find_typed_path(store, place, stop);
  if (!found) {
    fail("no_files", fmt::format("the connection reaches no folder {}.", in_quotes(place)),
         "Browse the folder above it to see what is there. Paths start at the connection's top, and cannot leave it.");
  }
  return *found;
}

// A folder's items, the folders first.
Browsed browse_folder(const ConnectionAccess& access, const std::string& place, const std::string& search,
                      const std::stop_token& stop) {
  const std::unique_ptr<FileStore> store = access.type.open_store(access, stop);
  const Item found = browsed_item(*store, place, stop);
  std::vector<Item> items = found.is_folder ? store->list(found, stop) : std::vector{found};
  std::erase_if(items, [&](const Item& item) {
    return item.path == kStagingFolder || !fold_case(file_name(item.path)).contains(fold_case(search));
  });
  std::ranges::sort(items, [](const Item& left, const Item& right) {
    return left.is_folder != right.is_folder ? left.is_folder : path_less(left.path, right.path);
  });
  Browsed browsed{{"path", "modified", "bytes"}};
  for (const Item& item : items) {
    browsed.rows.push_back({item.path + (item.is_folder ? "/" : ""), to_the_second(item.modified_at),
                            item.is_folder ? "" : with_thousands(item.size)});
    browsed.entries.push_back({{"path", item.path},
                               {"kind", item.is_folder ? "folder" : "file"},
                               {"size", item.size},
                               {"modified_at", format_utc_timestamp(item.modified_at)}});
  }
  return browsed;
}

}  // namespace

const SourceType& files_source_type() {
  static const SourceType type{
      .name = "files",
      .label = "Files",
      .words = "files, which are chosen by path and sheet",
      .settings = path_settings(),
      .offers = {Needs::cells, Needs::file, Needs::file_list, Needs::connection, Needs::polling},
      .audience = Audience::files,
      .check = check_path,
      .open =
          [](const SourceSetup& setup) {
            return open_file_source(setup.connection->type.open_store(*setup.connection, setup.stop), setup);
          },
      .title = [](const Json& settings) { return settings.value("path", ""); },
      .dataset =
          [](const StoreAddress& address, const Item& file, const std::string& /*sheet*/) {
            return DatasetName{address.space, child_path(address.top, file.path)};
          },
      .browse = browse_folder,
      .discover = find_file_tables};
  return type;
}

std::unique_ptr<TableSource> open_file_source(std::unique_ptr<FileStore> store, const SourceSetup& setup,
                                              const std::string& only_path) {
  return std::make_unique<FileSource>(std::move(store), setup, only_path);
}

}  // namespace sheaf
