#pragma once

#include <cstdint>
#include <vector>

namespace sheaf {

// The source row of each row of a table, run-length coded: a sheet without gaps is one run.
class RowNumbers {
 public:
  struct Run {
    std::uint32_t first;
    std::uint32_t count;

    bool operator==(const Run&) const = default;
  };

  void add(std::uint32_t first, std::uint32_t count = 1) {
    if (count == 0) return;
    size_ += count;
    if (!runs_.empty() && runs_.back().first + runs_.back().count == first) {
      runs_.back().count += count;
    } else {
      if (runs_.size() % kRunsPerMark == 0) marks_.push_back(size_ - count);
      runs_.push_back({first, count});
    }
  }
  void add(const RowNumbers& more);

  std::int64_t size() const { return size_; }
  const std::vector<Run>& runs() const { return runs_; }
  std::uint32_t at(std::int64_t index) const;
  RowNumbers slice(std::int64_t offset, std::int64_t count) const;

  bool operator==(const RowNumbers&) const = default;

 private:
  static constexpr std::size_t kRunsPerMark = 256;

  std::vector<Run> runs_;
  std::vector<std::int64_t> marks_;  // The index at which every so many runs start, since an unpivot can make millions.
  std::int64_t size_ = 0;
};

}  // namespace sheaf
