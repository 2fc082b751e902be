// A first pass keeps only a hash of each row's key. If no two are equal, as is usual, that is all. Otherwise a second
// pass compares the keys that have those hashes.
#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <xxhash.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "contract/scans/scan.h"

namespace sheaf::contract {
namespace {

class RepeatScan : public Scan {
 public:
  explicit RepeatScan(std::vector<Field> fields) : fields_(std::move(fields)) {}

  void add(const arrow::RecordBatch& batch, std::int64_t first_row) override {
    const arrow::ArrayVector& columns = batch.columns();
    for (std::int64_t row = 0; row < batch.num_rows(); ++row) {
      if (!make_key(columns, row)) continue;
      const std::size_t hash = XXH3_64bits(key_.data(), key_.size());
      if (suspects_.empty()) {
        hashes_.push_back(hash);
      } else if (suspects_.contains(hash)) {
        groups_[key_].add(first_row + row);
      }
    }
  }

  bool end_pass() override {
    if (!suspects_.empty()) {
      gather_offenders();
      return false;
    }
    std::vector<std::size_t> hashes = std::exchange(hashes_, {});
    std::ranges::sort(hashes);
    for (std::size_t i = 1; i < hashes.size(); ++i) {
      if (hashes[i] == hashes[i - 1]) suspects_.insert(hashes[i]);
    }
    return !suspects_.empty();
  }

 private:
  // False for a row with a null, which equals no other.
  bool make_key(const arrow::ArrayVector& columns, std::int64_t row) {
    key_.clear();
    for (const Field& field : fields_) {
      const arrow::Array& values = *columns[field.index];
      if (values.IsNull(row)) return false;
      // Within one column, equal whole numbers and times have equal bytes, which saves spelling them out.
      const bool is_whole = field.type.id == TypeId::int64 || field.type.id == TypeId::timestamp;
      const std::string_view part =
          is_whole ? std::string_view(reinterpret_cast<const char*>(values.data()->GetValues<std::int64_t>(1) + row),
                                      sizeof(std::int64_t))
                   : key_at(values, field.type, row, buffer_);
      const auto size = static_cast<std::uint32_t>(part.size());
      key_.append(reinterpret_cast<const char*>(&size), sizeof size).append(part);
    }
    return true;
  }

  // Rows that repeat each other stay together, so that the reader is shown both.
  void gather_offenders() {
    std::vector<const Offenders*> repeated;
    for (const auto& [key, group] : groups_) {
      if (group.count > 1) repeated.push_back(&group);
    }
    std::ranges::sort(repeated, {}, [](const Offenders* group) { return group->examples.front(); });
    for (const Offenders* group : repeated) {
      offenders.count += group->count;
      for (const std::int64_t row : group->examples) {
        if (offenders.examples.size() < kMostExamples) offenders.examples.push_back(row);
      }
    }
  }

  std::vector<Field> fields_;
  std::string key_;
  std::string buffer_;
  std::vector<std::size_t> hashes_;
  std::unordered_set<std::size_t> suspects_;
  std::unordered_map<std::string, Offenders> groups_;
};

}  // namespace

std::unique_ptr<Scan> scan_repeats(std::vector<Field> fields) {
  return std::make_unique<RepeatScan>(std::move(fields));
}

}  // namespace sheaf::contract
