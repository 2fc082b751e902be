#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "connectors/file_store.h"

namespace sheaf {

// Fetches files in order, several at a time and a bounded way ahead of whoever reads them.
class Downloads {
 public:
  Downloads(FileStore& store, std::vector<Item> files, std::string spool_folder, const std::stop_token& stop);
  Downloads(const Downloads&) = delete;
  Downloads& operator=(const Downloads&) = delete;
  ~Downloads();

  // Waits for a file, and gives what FileStore::fetch() gave or threw. Each is taken once, in roughly rising order.
  std::optional<File> take(std::size_t index);

 private:
  struct Slot {
    bool ready = false;
    std::optional<File> file;
    std::exception_ptr error;
  };

  void fetch_all();
  Slot fetch(const Item& file);

  FileStore& store_;
  std::vector<Item> files_;
  std::string spool_folder_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<Slot> slots_;
  std::size_t started_ = 0;
  std::size_t asked_for_ = 0;
  std::exception_ptr fatal_;  // The first failure that is not one file's own.
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> pass_on_stop_;
  std::vector<std::jthread> threads_;  // Last, so that they are joined while the rest still stands.
};

// The tags that these files have now; nothing for one that is gone.
std::vector<std::optional<std::string>> current_tags(FileStore& store, const std::vector<Item>& files,
                                                     const std::stop_token& stop);

}  // namespace sheaf
