#include "connectors/drive/drive_store.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "connectors/drive/drive_spreadsheet.h"
#include "connectors/json_reply.h"

namespace sheaf {
namespace {

constexpr int kDeepestDriveFolder = 100;  // Drive's own limit.
constexpr std::string_view kDanglingTag = "no target";

std::string name_in_path(const std::string& name, DriveFile::Kind kind) {
  const bool needs_ending = kind == DriveFile::Kind::spreadsheet && file_extension(name) != "xlsx";
  return join(split(name, '/'), "／") + (needs_ending ? ".xlsx" : "");
}

class DriveStore final : public FileStore {
 public:
  DriveStore(const ConnectionAccess& access, const std::stop_token& stop) : access_(access), files_(access) {
    const DriveLink link = parse_drive_link(text_member(access.settings, "url")).value();
    files_.remember_key(link);
    std::optional<DriveFile> top = files_.get(link.id, stop);
    if (!top) {
      fail("folder_not_found", fmt::format("the folder in url is deleted, or is not shared with {}.", files_.email()),
           fmt::format("Open it in Drive, choose Share, and add {} as Viewer.", files_.email()));
    }
    if (top->kind != DriveFile::Kind::folder) {
      fail_setting("url", "is a link to a single file.",
                   "Give the link to its folder. The file goes in a datasource's path.");
    }
    top_ = std::move(*top);
  }

  bool has_lasting_ids() const override { return true; }
  unsigned concurrency() const override { return concurrency_; }
  std::string top_name() const override { return top_.name; }

  std::optional<Item> find(const std::string& path, const std::stop_token& stop) override {
    if (path.empty()) return Item{.id = top_.id, .is_folder = true};
    std::unique_lock lock(mutex_);
    if (const auto known = folders_.find(path); known != folders_.end()) return known->second;
    lock.unlock();
    std::optional<Item> item = find_by_listing(*this, path, stop);
    if (item) refuse_faulty(*item);
    lock.lock();
    if (item && item->is_folder) folders_[path] = *item;
    return item;
  }

  std::vector<Item> list(const Item& folder, const std::stop_token& stop) override {
    refuse_faulty(folder);
    const auto children = files_.children(folder.id, stop);
    if (!children) fail_folder_gone(folder.path);
    std::vector<Item> items;
    std::map<std::string, std::string> ids;  // By path.
    for (const DriveFile& child : *children) {
      Item item = child.kind == DriveFile::Kind::shortcut ? target_of(child, folder.path, stop)
                                                          : item_of(child, child.name, folder.path);
      const auto [first, is_new] = ids.try_emplace(item.path, item.id);
      if (!is_new && first->second == item.id) continue;  // A file, and a shortcut to it.
      if (!is_new) {
        const std::scoped_lock lock(mutex_);
        twins_[item.id] = first->second;
        twins_[first->second] = item.id;
      }
      items.push_back(std::move(item));
    }
    return items;
  }

  std::optional<Item> describe(const std::string& id, const std::stop_token& stop) override {
    return describe_at(id, stop, 0);
  }

  std::optional<std::string> current_tag(const Item& file, const std::stop_token& stop) override {
    if (file.tag == kDanglingTag) return file.tag;
    return files_.get(file.id, stop).transform([&](const DriveFile& now) { return tag_of(now); });
  }

  std::optional<File> fetch(const Item& file, const Spool& spool, const std::stop_token& stop) override {
    refuse_faulty(file);
    File content = File::anonymous(spool.folder);
    if (file.tag != spreadsheet_tag_ && !files_.download(file, content, spool.first_bytes, stop)) return std::nullopt;
    return content;
  }

  std::optional<Document> open_document(const Item& file, const std::string& spool_folder,
                                        const std::stop_token& stop) override {
    if (file.tag != spreadsheet_tag_) return std::nullopt;
    return open_drive_spreadsheet(access_, file.id, spool_folder, stop);
  }

  std::optional<Item> follow_link(const std::string& text, const std::stop_token& stop) override {
    const auto link = parse_drive_link(text);
    if (link) files_.remember_key(*link);
    return link ? describe(link->id, stop) : std::nullopt;
  }

  std::string page_of(const Item& file, const std::stop_token& stop) override {
    const std::string page = files_.get(file.id, stop).value_or(DriveFile()).page;
    return page.starts_with("https://") ? page : "";
  }

 private:
  // The checksum comes first: the version also rises when a file is shared or commented on, and whoever uploads a file
  // can set its time.
  std::string tag_of(const DriveFile& file) const {
    if (file.kind == DriveFile::Kind::spreadsheet) return spreadsheet_tag_;
    return file.md5.empty() ? "version " + file.version : file.md5;
  }

  Item item_of(const DriveFile& file, const std::string& name, const std::string& folder) const {
    return {.id = file.id,
            .path = child_path(folder, name_in_path(name, file.kind)),
            .tag = tag_of(file),
            .size = file.size,
            .modified_at = file.modified_at,
            .is_folder = file.kind == DriveFile::Kind::folder};
  }

  // A shortcut whose target cannot be reached is listed all the same, so that a pattern does not pass over it in
  // silence.
  Item target_of(const DriveFile& shortcut, const std::string& folder, const std::stop_token& stop) {
    const std::optional<DriveFile> target = files_.get(shortcut.target_id, stop);
    Item item = item_of(target.value_or(shortcut), shortcut.name, folder);
    item.is_link = true;
    if (target) return item;
    item.tag = kDanglingTag;
    item.is_folder = shortcut.target_is_folder;
    return item;
  }

  // Refuses a dead shortcut, or one of two items with the same path. Only an item that is wanted is checked, so that
  // such faults elsewhere in its folder do no harm.
  void refuse_faulty(const Item& item) {
    const Failure failure = item.is_folder ? Failure::failed : Failure::bad_file;
    if (item.tag == kDanglingTag) {
      throw Error(failure,
                  make_error("broken_shortcut",
                             fmt::format("this shortcut leads to something that is deleted, or not shared with {}.",
                                         files_.email()),
                             "Share its target with that account, or remove the shortcut.", {.file = item.path}));
    }
    const std::scoped_lock lock(mutex_);
    if (!twins_.contains(item.id)) return;
    throw Error(failure, make_error("ambiguous_path",
                                    fmt::format("two items in Drive have this path, with the IDs {} and {}.", item.id,
                                                twins_[item.id]),
                                    "Rename or remove one of them. A Google spreadsheet counts as its name with .xlsx.",
                                    {.file = item.path}));
  }

  // Climbs through its folders to the top. Nothing if it lies outside.
  std::optional<Item> describe_at(const std::string& id, const std::stop_token& stop, int depth) {
    if (id == top_.id) return find("", stop);
    const std::optional<DriveFile> file = depth > kDeepestDriveFolder ? std::nullopt : files_.get(id, stop);
    const std::optional<Item> parent = file ? describe_at(file->parent_id, stop, depth + 1) : std::nullopt;
    return file && parent ? std::optional(item_of(*file, file->name, parent->path)) : std::nullopt;
  }

  const ConnectionAccess& access_;
  DriveFiles files_;
  DriveFile top_;
  unsigned concurrency_ = http_concurrency();
  // A formula's result changes with no change that Drive shows, so a spreadsheet has a new tag in each run.
  std::string spreadsheet_tag_ = "run " + random_hex(8);
  std::mutex mutex_;
  std::map<std::string, Item> folders_;       // Those that find() has reached, by the path that was asked for.
  std::map<std::string, std::string> twins_;  // For an ID, another that has the same path.
};

}  // namespace

std::unique_ptr<FileStore> open_drive(const ConnectionAccess& access, const std::stop_token& stop) {
  return std::make_unique<DriveStore>(access, stop);
}

}  // namespace sheaf
