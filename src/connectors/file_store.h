// The interface of every store of files. Globs, variables and incremental runs are written once, on top of it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/calendar.h"
#include "base/file.h"
#include "cells/workbook.h"

namespace sheaf {

struct Item {
  std::string id;    // Where the store has lasting IDs, it survives a rename. Elsewhere it is the path.
  std::string path;  // From the store's top, spelt as the store spells it. Empty for the top itself.
  std::string tag;   // Differs whenever the content may.
  std::int64_t size = 0;
  Micros modified_at = 0;
  bool is_folder = false;
  bool is_link = false;  // `**` does not go through a link to a folder, which could lead in a circle.

  bool operator==(const Item&) const = default;
};

// Where a download goes: to a nameless file in `folder`.
struct Spool {
  std::string folder;
  std::optional<std::int64_t> first_bytes;  // For a sample: the download may end anywhere once it has about so many.
};

struct Document {
  std::unique_ptr<Workbook> workbook;   // It fetches a sheet when that is first read.
  std::function<std::string()> digest;  // Of the sheets that have been read.
};

// Safe to share between threads. A partial answer is never returned: what cannot be had in full is an Error.
class FileStore {
 public:
  virtual ~FileStore() = default;

  virtual bool has_lasting_ids() const = 0;
  // Whether a file keeps its modification time when it is renamed.
  virtual bool renaming_keeps_time() const { return true; }
  // Whether a file can be seen before its writer has finished, as on a disk. Object stores show only whole files.
  virtual bool shows_unfinished_files() const { return false; }
  // False where the store cannot tell.
  virtual bool is_open_for_writing(const Item& /*file*/) { return false; }
  // Whether `path` is a link that leads nowhere. A listing leaves those out.
  virtual bool is_broken_link(const std::string& /*path*/, const std::stop_token& /*stop*/) { return false; }

  // How many requests are worth having under way at once.
  virtual unsigned concurrency() const = 0;
  // What its top folder is called, if anything.
  virtual std::string top_name() const { return {}; }

  // The file or folder at a path without wildcards, whatever its letter case. "" is the top.
  virtual std::optional<Item> find(const std::string& path, const std::stop_token& stop) = 0;
  // Everything in the folder, in no order.
  virtual std::vector<Item> list(const Item& folder, const std::stop_token& stop) = 0;
  // The item with this ID as it is now, wherever it has moved to; nothing if it is gone.
  virtual std::optional<Item> describe(const std::string& id, const std::stop_token& stop) = 0;
  // The file's tag now; nothing if it is gone. A store overrides this where it costs less than describe().
  virtual std::optional<std::string> current_tag(const Item& file, const std::stop_token& stop);

  // The file's content; nothing if it is gone. A local file is opened in place, and can change while it is read:
  // compare current_tag() once done with the bytes.
  virtual std::optional<File> fetch(const Item& file, const Spool& spool, const std::stop_token& stop) = 0;

  // For a file that has cells and no bytes, such as a Google spreadsheet. fetch() gives an empty file for it.
  virtual std::optional<Document> open_document(const Item& /*file*/, const std::string& /*spool_folder*/,
                                                const std::stop_token& /*stop*/) {
    return std::nullopt;
  }
  // The file or folder that an address copied from a browser leads to. Nothing if that is not within the store.
  virtual std::optional<Item> follow_link(const std::string& /*link*/, const std::stop_token& /*stop*/) {
    return std::nullopt;
  }
  // The https address at which a person opens the file, where the store has one.
  virtual std::string page_of(const Item& /*file*/, const std::stop_token& /*stop*/) { return {}; }
};

std::string child_path(const std::string& folder, const std::string& name);
std::string parent_path(const std::string& path);
// The names in a path that a user typed. Empty ones and `.` are left out, so a slash in front does no harm.
std::vector<std::string> path_names(const std::string& path);

// FileStore::find() for a path that a user typed. Nothing if it holds `..`.
std::optional<Item> find_typed_path(FileStore& store, const std::string& path, const std::stop_token& stop);

// For a store's find(), when asking for the path as it is spelt found nothing: looks through the listing of its folder.
std::optional<Item> find_by_listing(FileStore& store, const std::string& path, const std::stop_token& stop);

// For a path that a link takes out of the connection's root.
[[noreturn]] void fail_outside_root(const std::string& path);

// For a store's list(), when the folder is no longer there.
[[noreturn]] void fail_folder_gone(const std::string& path);

}  // namespace sheaf
