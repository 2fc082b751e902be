#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "base/error.h"
#include "base/file.h"

namespace sheaf {

// Sorts any number of plain records in 16 MiB: runs of them go to a temporary file, and are merged as they are taken.
template <class Record>
class DiskSort {
 public:
  explicit DiskSort(std::stop_token stop) : stop_(std::move(stop)) {}

  void add(const Record& record) {
    held_.push_back(record);
    if (held_.size() == kRunRecords) write_run();
  }

  // After the last add().
  void finish() {
    if (!held_.empty()) write_run();
    held_ = std::vector<Record>();
    for (Run& run : runs_) {
      refill(run);
      heap_.push_back(&run);
    }
    std::ranges::make_heap(heap_, is_later);
  }

  // The least record that has not been taken, or null.
  const Record* peek() const { return heap_.empty() ? nullptr : &heap_.front()->first(); }

  Record take() {
    std::ranges::pop_heap(heap_, is_later);
    Run& run = *heap_.back();
    const Record record = run.buffer[run.taken++];
    if (run.taken == run.buffer.size()) refill(run);
    if (run.buffer.empty()) {
      heap_.pop_back();
    } else {
      std::ranges::push_heap(heap_, is_later);
    }
    return record;
  }

 private:
  static constexpr std::size_t kRunRecords = 1 << 19;
  static constexpr std::size_t kBufferRecords = 1 << 11;

  struct Run {
    std::size_t next = 0;  // In the file, in records.
    std::size_t end = 0;
    std::vector<Record> buffer;
    std::size_t taken = 0;

    const Record& first() const { return buffer[taken]; }
  };

  static bool is_later(const Run* left, const Run* right) { return right->first() < left->first(); }

  void write_run() {
    throw_if_cancelled(stop_);
    std::sort(held_.begin(), held_.end());
    if (!file_) file_ = File::anonymous(temporary_folder());
    file_->write({reinterpret_cast<const char*>(held_.data()), held_.size() * sizeof(Record)});
    const std::size_t start = runs_.empty() ? 0 : runs_.back().end;
    runs_.push_back({start, start + held_.size()});
    held_.clear();
  }

  void refill(Run& run) {
    throw_if_cancelled(stop_);
    run.buffer.resize(std::min(kBufferRecords, run.end - run.next));
    file_.value().read_at(static_cast<std::int64_t>(run.next * sizeof(Record)),
                          {reinterpret_cast<char*>(run.buffer.data()), run.buffer.size() * sizeof(Record)});
    run.next += run.buffer.size();
    run.taken = 0;
  }

  std::stop_token stop_;
  std::vector<Record> held_;
  std::optional<File> file_;
  std::vector<Run> runs_;
  std::vector<Run*> heap_;
};

}  // namespace sheaf
