#include "connectors/files/downloads.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/ordered_jobs.h"

namespace sheaf {
namespace {

// Each file that waits holds a descriptor and some disk.
constexpr std::size_t kFilesAheadPerThread = 3;

// From this many files in one folder, listing it again takes fewer requests than asking for each.
constexpr std::size_t kFilesWorthListing = 32;

std::unordered_map<std::string, std::string> listed_tags(FileStore& store, const std::vector<Item>& files,
                                                         const std::stop_token& stop) {
  std::map<std::string, std::size_t> files_in_folder;
  for (const Item& file : files) ++files_in_folder[parent_path(file.path)];
  std::unordered_map<std::string, std::string> tags;
  OrderedJobs<std::vector<Item>> jobs(store.concurrency(), [&](const std::vector<Item>& items) {
    for (const Item& item : items) tags[item.id] = item.tag;
  });
  for (const auto& [path, count] : files_in_folder) {
    if (count < kFilesWorthListing) continue;
    jobs.submit([&] {
      const std::optional<Item> folder = store.find(path, stop);
      return folder && folder->is_folder ? store.list(*folder, stop) : std::vector<Item>();
    });
  }
  jobs.finish();
  return tags;
}

}  // namespace

Downloads::Downloads(FileStore& store, std::vector<Item> files, std::string spool_folder, const std::stop_token& stop)
    : store_(store),
      files_(std::move(files)),
      spool_folder_(std::move(spool_folder)),
      slots_(files_.size()),
      pass_on_stop_(stop, [this] { stop_.request_stop(); }) {
  while (threads_.size() < std::min<std::size_t>(store.concurrency(), files_.size())) {
    threads_.emplace_back([this] { fetch_all(); });
  }
}

Downloads::~Downloads() { stop_.request_stop(); }

void Downloads::fetch_all() {
  const std::size_t most_ahead = kFilesAheadPerThread * store_.concurrency();
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop_.get_token(), [&] { return started_ < asked_for_ + most_ahead; })) {
    if (started_ == files_.size() || stop_.stop_requested()) return;
    const std::size_t index = started_++;
    lock.unlock();
    Slot slot = fetch(files_[index]);
    lock.lock();
    slots_[index] = std::move(slot);
    changed_.notify_all();
  }
}

Downloads::Slot Downloads::fetch(const Item& file) {
  try {
    limits().file_bytes.check(file.size, "the size of the file");
    return {.ready = true, .file = store_.fetch(file, {spool_folder_}, stop_.get_token())};
  } catch (const std::exception& caught) {
    const auto* error = dynamic_cast<const Error*>(&caught);
    if (error && error->failure() == Failure::bad_file) return {.ready = true, .error = std::current_exception()};
    const std::scoped_lock lock(mutex_);
    if (!fatal_) fatal_ = std::current_exception();
  }
  stop_.request_stop();
  return {};
}

std::optional<File> Downloads::take(std::size_t index) {
  std::unique_lock lock(mutex_);
  asked_for_ = std::max(asked_for_, index + 1);
  changed_.notify_all();
  Slot& slot = slots_[index];
  changed_.wait(lock, stop_.get_token(), [&] { return slot.ready; });
  if (fatal_) std::rethrow_exception(fatal_);
  if (!slot.ready) fail_cancelled();
  if (slot.error) std::rethrow_exception(slot.error);
  return std::move(slot.file);
}

std::vector<std::optional<std::string>> current_tags(FileStore& store, const std::vector<Item>& files,
                                                     const std::stop_token& stop) {
  const auto listed = listed_tags(store, files, stop);
  std::vector<std::optional<std::string>> tags;
  OrderedJobs<std::optional<std::string>> jobs(store.concurrency(),
                                               [&](std::optional<std::string> tag) { tags.push_back(std::move(tag)); });
  for (const Item& file : files) {
    jobs.submit([&]() -> std::optional<std::string> {
      const auto found = listed.find(file.id);
      if (found != listed.end()) return found->second;
      return store.current_tag(file, stop);
    });
  }
  jobs.finish();
  return tags;
}

}  // namespace sheaf
