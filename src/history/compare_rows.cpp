#include "history/compare_rows.h"

#include <xxhash.h>

#include <limits>
#include <tuple>

#include "history/cell_hashes.h"
#include "history/disk_sort.h"

namespace sheaf {
namespace {

constexpr std::int64_t kNoRow = std::numeric_limits<std::int64_t>::max();

struct KeyedRow {
  std::uint64_t key = 0;     // With the file, if rows of different files are different rows.
  std::uint64_t values = 0;  // 0 once the equal rows have cancelled out, so that the rest sort by their places.
  std::int64_t place = 0;
  std::int64_t is_only_row = 0;

  bool operator<(const KeyedRow& other) const {
    return std::tie(key, values, place) < std::tie(other.key, other.values, other.place);
  }
};

struct RowPair {
  std::int64_t after = kNoRow;
  std::int64_t before = kNoRow;
  std::int64_t is_only_row = 0;

  bool operator<(const RowPair& other) const { return std::tie(after, before) < std::tie(other.after, other.before); }
};

using SortedRows = DiskSort<KeyedRow>;

// The hashes of the earlier snapshot's cells, in a temporary file: a row's partner can be anywhere in it.
class EarlierCells {
 public:
  explicit EarlierCells(const Comparison& comparison)
      : width_(comparison.columns.size()), spans_(comparison.before.spans) {
    std::int64_t rows = 0;
    for (const RowSpan& span : spans_) rows_before_.push_back(std::exchange(rows, rows + span.count));
  }

  void add(std::span<const std::uint64_t> cells) {
    buffer_.append_range(cells);
    if (buffer_.size() >= kBufferCells) flush();
  }

  void flush() {
    file_.write({reinterpret_cast<const char*>(buffer_.data()), buffer_.size() * sizeof(std::uint64_t)});
    buffer_.clear();
  }

  // After flush().
  std::span<const std::uint64_t> at(std::int64_t place) {
    const std::size_t span = std::ranges::upper_bound(spans_, place, {}, &RowSpan::first) - spans_.begin() - 1;
    const std::size_t first = (rows_before_[span] + place - spans_[span].first) * width_;
    if (first < buffer_start_ || first + width_ > buffer_start_ + buffer_.size()) {
      // Reading ahead pays only while the rows come in their order.
      buffer_.resize(first == buffer_start_ + buffer_.size() ? width_ * (1 + kBufferCells / (1 + width_)) : width_);
      buffer_start_ = first;
      file_.read_at(static_cast<std::int64_t>(first * sizeof(std::uint64_t)),
                    {reinterpret_cast<char*>(buffer_.data()), buffer_.size() * sizeof(std::uint64_t)});
    }
    return std::span(buffer_).subspan(first - buffer_start_, width_);
  }

 private:
  static constexpr std::size_t kBufferCells = 8 << 10;

  std::size_t width_;
  const std::vector<RowSpan>& spans_;
  std::vector<std::int64_t> rows_before_;  // For each span.
  File file_ = File::anonymous(temporary_folder());
  std::vector<std::uint64_t> buffer_;
  std::size_t buffer_start_ = 0;
};

SortedRows sort_rows(const Comparison& comparison, EarlierCells* earlier, bool is_after, const std::stop_token& stop) {
  SortedRows rows(stop);
  std::vector<std::uint64_t> key;
  hash_cells(comparison, is_after, stop,
             [&](std::int64_t place, const RowSpan& span, std::span<const std::uint64_t> cells) {
               key.assign(1, comparison.by_file ? span.file : 0);
               for (std::size_t i = 0; i < cells.size(); ++i) {
                 if (comparison.columns[i].is_key) key.push_back(cells[i]);
               }
               rows.add({XXH3_64bits(key.data(), key.size() * sizeof key[0]),
                         XXH3_64bits(cells.data(), cells.size_bytes()), place});
               if (earlier != nullptr) earlier->add(cells);
             });
  rows.finish();
  return rows;
}

// Takes the rows of both sides in step, and gives `use` a row of each where they have the same key and values.
template <class Use>
void merge_sides(SortedRows& before, SortedRows& after, Use use) {
  while (before.peek() != nullptr || after.peek() != nullptr) {
    const auto is_due = [](const KeyedRow* own, const KeyedRow* other) {
      return own != nullptr &&
             (other == nullptr || std::tie(own->key, own->values) <= std::tie(other->key, other->values));
    };
    const bool has_before = is_due(before.peek(), after.peek());
    const bool has_after = is_due(after.peek(), before.peek());
    use(has_before ? std::optional(before.take()) : std::nullopt,
        has_after ? std::optional(after.take()) : std::nullopt);
  }
}

// The rows of one side that the other lacks.
struct Unmatched {
  void note(const std::optional<KeyedRow>& row, bool is_matched, const KeyedRow* next) {
    if (!row) return;
    const bool is_only_row =
        std::exchange(last_key, row->key) != row->key && (next == nullptr || next->key != row->key);
    if (!is_matched) rows.add({row->key, 0, row->place, is_only_row ? 1 : 0});
  }

  SortedRows rows;
  std::optional<std::uint64_t> last_key;
};

DiskSort<RowPair> pair_rows(const Comparison& comparison, EarlierCells& earlier, const std::stop_token& stop) {
  SortedRows before = sort_rows(comparison, comparison.has_keys ? &earlier : nullptr, false, stop);
  earlier.flush();
  SortedRows after = sort_rows(comparison, nullptr, true, stop);
  Unmatched removed{SortedRows(stop)};
  Unmatched added{SortedRows(stop)};
  merge_sides(before, after, [&](const std::optional<KeyedRow>& old_row, const std::optional<KeyedRow>& new_row) {
    removed.note(old_row, new_row.has_value(), before.peek());
    added.note(new_row, old_row.has_value(), after.peek());
  });
  removed.rows.finish();
  added.rows.finish();
  DiskSort<RowPair> pairs(stop);
  merge_sides(removed.rows, added.rows,
              [&](const std::optional<KeyedRow>& old_row, const std::optional<KeyedRow>& new_row) {
                if (old_row && new_row && comparison.has_keys)
                  return pairs.add({new_row->place, old_row->place, old_row->is_only_row & new_row->is_only_row});
                if (old_row) pairs.add({.before = old_row->place});
                if (new_row) pairs.add({.after = new_row->place});
              });
  pairs.finish();
  return pairs;
}

}  // namespace

void compare_rows(const Comparison& comparison, const Effort& effort,
                  const std::function<void(const RowDifference&)>& consume) {
  if (comparison.before.spans.empty() && comparison.after.spans.empty()) return;
  EarlierCells earlier(comparison);
  DiskSort<RowPair> pairs = pair_rows(comparison, earlier, effort.stop);
  std::string differs(comparison.columns.size(), '0');
  const auto compare_cells = [&](std::int64_t place, const RowSpan& /*span*/, std::span<const std::uint64_t> cells) {
    if (pairs.peek() == nullptr || pairs.peek()->after != place) return;
    const RowPair pair = pairs.take();
    if (pair.before == kNoRow) return consume({.after = place});
    std::ranges::transform(earlier.at(pair.before), cells, differs.begin(),
                           [](auto was, auto is) { return was == is ? '0' : '1'; });
    consume({pair.before, place, differs, pair.is_only_row != 0});
  };
  if (comparison.has_keys) hash_cells(comparison, true, effort.stop, compare_cells);
  while (pairs.peek() != nullptr) {
    const RowPair lone = pairs.take();
    consume(lone.after == kNoRow ? RowDifference{.before = lone.before} : RowDifference{.after = lone.after});
  }
}

}  // namespace sheaf
