#pragma once

#include <atomic>
#include <memory>

#include "connectors/file_target.h"
#include "connectors/sftp/sftp_server.h"

namespace sheaf {

// The files under an sftp connection's root. Links are treated as in a local folder: none leads out of the root.
class SftpStore final : public FileTarget {
 public:
  SftpStore(const ConnectionAccess& access, std::unique_ptr<SftpServer> server, const std::stop_token& stop);

  // As the server spells it, without links.
  const std::string& root() const { return root_; }

  bool has_lasting_ids() const override { return false; }
  bool shows_unfinished_files() const override { return true; }
  bool is_broken_link(const std::string& path, const std::stop_token& stop) override;
  unsigned concurrency() const override { return concurrency_; }
  std::string top_name() const override { return std::string(file_name(root_)); }
  std::optional<Item> find(const std::string& path, const std::stop_token& stop) override;
  std::vector<Item> list(const Item& folder, const std::stop_token& stop) override;
  std::optional<Item> describe(const std::string& id, const std::stop_token& stop) override;
  std::optional<File> fetch(const Item& file, const Spool& spool, const std::stop_token& stop) override;
  void put(const File& content, const std::string& path, const std::stop_token& stop) override;

 private:
  std::string on_server(const std::string& path) const { return path.empty() ? root_ : child_path(root_, path); }
  std::optional<std::string> locate(SftpSession& session, const std::string& path) const;
  std::optional<Item> item_of(SftpSession& session, const std::string& path, SftpEntry entry);
  void wait_out_second(const Item& file, const std::stop_token& stop);
  void make_folders(SftpSession& session, const std::string& folder) const;
  void move_into_place(SftpSession& session, const std::string& staged, const std::string& path) const;

  std::unique_ptr<SftpServer> server_;
  Clock& clock_;
  unsigned concurrency_;
  // Ends the tag of a file whose size or time is unknown, so that every run reads that file again.
  std::string run_mark_ = ":" + random_hex(8);
  std::string root_;
  std::atomic<Micros> last_tag_at_ = 0;
};

}  // namespace sheaf
