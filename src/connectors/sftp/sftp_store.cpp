#include "connectors/sftp/sftp_store.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"

namespace sheaf {
namespace {

// Each session is a sign-in of its own, and servers allow a user only a few.
constexpr unsigned kMostSftpSessions = 4;
// How far the server's clock may be from ours.
constexpr Micros kClockSkew = 10 * kMinute;

class SftpStore final : public FileTarget {
 public:
  SftpStore(std::unique_ptr<SftpServer> server, std::string root, Clock& clock)
      : server_(std::move(server)), root_(std::move(root)), clock_(clock) {}

  bool has_lasting_ids() const override { return false; }
  bool shows_unfinished_files() const override { return true; }
  unsigned concurrency() const override { return concurrency_; }
  std::string top_name() const override { return std::string(file_name(root_)); }

  std::optional<Item> find(const std::string& path, const std::stop_token& stop) override {
    if (path.empty()) return Item{.is_folder = true};
    const auto look = [&](SftpSession& session) {
      return locate(session, path) ? examine(session, path) : std::nullopt;
    };
    const std::optional<Item> item = server_->ask(look, stop);
    return item ? item : find_by_listing(*this, path, stop);
  }

  std::vector<Item> list(const Item& folder, const std::stop_token& stop) override {
    const auto look = [&](SftpSession& session) {
      const auto resolved = locate(session, folder.path);
      const auto entries = resolved ? session.list(*resolved) : std::nullopt;
      if (!entries) fail_folder_gone(folder.path);
      std::vector<Item> items;
      for (const SftpEntry& entry : *entries) {
        if (auto item = item_of(session, child_path(folder.path, entry.name), entry)) items.push_back(std::move(*item));
      }
      return items;
    };
    return server_->ask(look, stop);
  }

  std::optional<Item> describe(const std::string& id, const std::stop_token& stop) override {
    const auto look = [&](SftpSession& session) {
      const auto folder = session.resolve_links(on_server(parent_path(id)));
      return folder && is_within(*folder, root_) ? examine(session, id) : std::nullopt;
    };
    return server_->ask(look, stop);
  }

  bool is_broken_link(const std::string& path, const std::stop_token& stop) override {
    const auto look = [&](SftpSession& session) {
      const auto entry = session.examine(on_server(path));
      return entry && entry->kind == SftpEntry::Kind::link && !item_of(session, path, *entry);
    };
    return server_->ask(look, stop);
  }

  std::optional<File> fetch(const Item& file, const Spool& spool, const std::stop_token& stop) override {
    if (!spool.first_bytes) wait_out_second(file, stop);
    File content = File::anonymous(spool.folder);
    const auto download = [&](SftpSession& session) {
      content.clear();
      const auto resolved = locate(session, file.path);
      return resolved && session.download(*resolved, file.size, spool.first_bytes.value_or(INT64_MAX), content);
    };
    if (!server_->ask(download, stop)) return std::nullopt;
    return content;
  }

  void put(const File& content, const std::string& path, const std::stop_token& stop) override {
    const std::string staged = on_server(staging_path());
    const auto deliver = [&](SftpSession& session) {
      make_folders(session, kStagingFolder);
      make_folders(session, parent_path(path));
      try {
        session.upload(content, staged);
        move_into_place(session, staged, path);
      } catch (const Error&) {
        session.remove(staged);
        throw;
      }
    };
    server_->use(deliver, stop);
  }

 private:
  std::string on_server(const std::string& path) const { return path.empty() ? root_ : child_path(root_, path); }

  std::optional<Item> examine(SftpSession& session, const std::string& path) {
    const auto entry = session.examine(on_server(path));
    return entry ? item_of(session, path, *entry) : std::nullopt;
  }

  std::optional<std::string> locate(SftpSession& session, const std::string& path) const {
    auto resolved = session.resolve_links(on_server(path));
    if (resolved && !is_within(*resolved, root_)) fail_outside_root(path);
    return resolved;
  }

  // A link that leads out of the root passes for a file, so that a glob that takes it gets an error and no shorter
  // table.
  std::optional<Item> item_of(SftpSession& session, const std::string& path, SftpEntry entry) {
    using enum SftpEntry::Kind;
    const bool is_link = entry.kind == link;
    if (is_link) {
      const auto target = session.resolve_links(on_server(path));
      if (!target) return std::nullopt;
      if (is_within(*target, root_)) entry = session.examine(*target).value_or(SftpEntry());
    }
    if (entry.kind == other) return std::nullopt;
    last_tag_at_ = clock_.monotonic();
    return Item{.id = path,
                .path = path,
                .tag = fmt::format("{}:{}{}", entry.size, entry.modified_at / kSecond,
                                   entry.has_size_and_time ? "" : run_mark_),
                .size = entry.size,
                .modified_at = entry.modified_at,
                .is_folder = entry.kind == folder,
                .is_link = is_link};
  }

  // SFTP's times are whole seconds, so a second write in the second of the first would leave the tag as it is. A second
  // after the tag was seen, the server's clock has moved on, whatever ours says, and every later write shows.
  void wait_out_second(const Item& file, const std::stop_token& stop) {
    if (std::abs(clock_.now() - file.modified_at) > kClockSkew) return;
    const Micros left = last_tag_at_ + kSecond - clock_.monotonic();
    if (left > 0) clock_.sleep(left, stop);
  }

  void make_folders(SftpSession& session, const std::string& folder) const {
    if (folder.empty()) return;
    make_folders(session, parent_path(folder));
    const auto entry = session.examine(on_server(folder));
    if (!entry) return session.make_folder(on_server(folder));
    if (entry->kind != SftpEntry::Kind::folder) fail_path_blocked(folder, "folder");
  }

  void move_into_place(SftpSession& session, const std::string& staged, const std::string& path) const {
    const std::string target = on_server(path);
    const auto old = session.examine(target);
    if (old && old->kind == SftpEntry::Kind::folder) fail_path_blocked(path, "file");
    if (!old || session.can_replace()) return session.rename(staged, target);
    // On such a server there is no file for a moment, but never half of one.
    const std::string set_aside = on_server(staging_path());
    session.rename(target, set_aside);
    try {
      session.rename(staged, target);
    } catch (const Error&) {
      session.rename(set_aside, target);
      throw;
    }
    session.remove(set_aside);
  }

  std::unique_ptr<SftpServer> server_;
  std::string root_;
  Clock& clock_;
  unsigned concurrency_ = std::min(http_concurrency(), kMostSftpSessions);
  // Ends the tag of a file whose size or time is unknown, so that every run reads that file again.
  std::string run_mark_ = ":" + random_hex(8);
  std::atomic<Micros> last_tag_at_ = 0;
};

}  // namespace

std::string find_sftp_root(SftpServer& server, const ConnectionAccess& access, const std::stop_token& stop) {
  const std::string given = access.settings.value("root", ".");
  const auto look = [&](SftpSession& session) {
    const auto resolved = session.resolve_links(given);
    const auto entry = resolved ? session.examine(*resolved) : std::nullopt;
    if (entry && entry->kind == SftpEntry::Kind::folder) return *resolved;
    fail("root_not_found", fmt::format("the server has no folder {}.", in_quotes(given)),
         fmt::format("Correct the root of the connection {}. Without a slash in front, it starts from {}.", access.name,
                     session.resolve_links(".").value_or("the user's home")));
  };
  return server.ask(look, stop);
}

std::unique_ptr<FileTarget> open_sftp_store(std::unique_ptr<SftpServer> server, std::string root, Clock& clock) {
  return std::make_unique<SftpStore>(std::move(server), std::move(root), clock);
}

}  // namespace sheaf
