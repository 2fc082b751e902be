#include "formats/containers/row_log.h"

#include "base/error.h"
#include "cells/block_builder.h"

namespace sheaf {
namespace {

struct RowHead {
  std::uint32_t number, repeats, runs, text_bytes, sums;
  std::uint16_t hidden, outline;
};

void add_logged_row(const LoggedRow& row, std::uint32_t number, BlockBuilder& cells) {
  if (row.hidden || row.outline > 0) cells.describe_row(number, row.hidden, row.outline);
  std::string_view text = row.text;
  auto sum = row.sums.begin();
  for (const auto& [cell, columns] : row.runs) {
    for (std::uint32_t column = cell.column; column < cell.column + columns; ++column) {
      if (cell.text_bytes() > 0) {
        cells.add_text(number, column, text.substr(0, cell.size), cell.kind);
        Cell& added = *cells.last_added(number, column);
        added.set_look({cell.indent, cell.bold});
        added.literal = cell.literal;
      } else {
        cells.add(number, column, cell);
      }
      if (sum != row.sums.end() && sum->column == column) cells.add_sum(*sum++);
    }
    text.remove_prefix(cell.text_bytes());
  }
}

class LoggedWorkbook : public Workbook {
 public:
  explicit LoggedWorkbook(LoggedBook book) : book_(std::move(book)) {}

  const std::vector<SheetInfo>& sheets() const override { return book_.infos; }
  std::vector<NamedRange> named_ranges() override { return book_.names; }
  bool untyped() const override { return book_.untyped; }
  SheetNotes survey(std::size_t sheet, const Effort& /*effort*/) override { return book_.sheets.at(sheet).notes; }

  SheetNotes read(std::size_t sheet, const BlockSink& sink, const Effort& effort) override {
    const LoggedSheet& rows = book_.sheets.at(sheet);
    book_.log.replay(rows.begin, rows.end, sink, effort);
    return rows.notes;
  }

 private:
  LoggedBook book_;
};

}  // namespace

std::unique_ptr<Workbook> open_logged(LoggedBook book) { return std::make_unique<LoggedWorkbook>(std::move(book)); }

void LoggedRow::add(std::uint32_t column, Cell cell, std::uint64_t columns) {
  cell.column = static_cast<std::uint16_t>(column);
  runs.push_back({cell, columns});
  if (cell.text_bytes() > 0) text += cell.text();
}

void LoggedRow::clear() {
  runs.clear();
  text.clear();
  sums.clear();
}

template <class Item>
void RowLog::put(std::span<const Item> items) {
  recent_.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
}

// A row is spilled whole, so what is asked for lies either in the file or in memory.
template <class Item>
void RowLog::get(std::int64_t& offset, std::span<Item> items) const {
  const std::span<char> into(reinterpret_cast<char*>(items.data()), items.size_bytes());
  if (offset < spilled_bytes_) {
    spilled_->read_at(offset, into);
  } else {
    recent_.copy(into.data(), into.size(), offset - spilled_bytes_);
  }
  offset += std::ssize(into);
}

void RowLog::append(const LoggedRow& row) {
  constexpr std::size_t kMostRecentBytes = 4 << 20;
  const auto count = [](const auto& items) { return static_cast<std::uint32_t>(items.size()); };
  const RowHead head{row.number,      row.repeats, count(row.runs), count(row.text),
                     count(row.sums), row.hidden,  row.outline};
  put<RowHead>({&head, 1});
  put<LoggedRow::Run>(row.runs);
  put<char>(row.text);
  if (!row.sums.empty()) put<SumFormula>(row.sums);
  if (recent_.size() < kMostRecentBytes) return;
  if (!spilled_) spilled_ = File::anonymous(temporary_folder());
  spilled_->write(recent_);
  spilled_bytes_ += std::ssize(recent_);
  recent_.clear();
}

void RowLog::replay(std::int64_t begin, std::int64_t end, const BlockSink& sink, const Effort& effort) const {
  BlockBuilder cells(sink);
  LoggedRow row;
  for (std::int64_t offset = begin; offset < end && cells.wanted();) {
    RowHead head{};
    get<RowHead>(offset, {&head, 1});
    row.runs.resize(head.runs);
    row.text.resize(head.text_bytes);
    row.sums.resize(head.sums);
    row.hidden = head.hidden != 0;
    row.outline = static_cast<std::uint8_t>(head.outline);
    get<LoggedRow::Run>(offset, row.runs);
    get<char>(offset, row.text);
    get<SumFormula>(offset, row.sums);
    for (std::uint32_t repeat = 0; repeat < head.repeats && cells.wanted(); ++repeat) {
      throw_if_cancelled(effort.stop);
      add_logged_row(row, head.number + repeat, cells);
      row.sums.clear();  // They name the first of the rows.
    }
  }
  cells.finish();
}

}  // namespace sheaf
