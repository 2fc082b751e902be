#include "table/sheet/total_signs.h"

#include <arrow/array/array_primitive.h>

#include <algorithm>
#include <cmath>

namespace sheaf {
namespace {

// A table this short is looked at again on a slight sign, since that costs little.
constexpr std::int64_t kShortTableRows = 2000;

bool is_small_whole(double value, double limit) { return std::abs(value) < limit && value == std::round(value); }

}  // namespace

template <class ValueAt>
void TotalSigns::add_column(const Batch& batch, std::size_t column, ValueAt value_at) {
  Running& running = columns_[column];
  const std::int64_t rows = batch.rows.size();
  if (rows_ == 0) running.first = value_at(0);
  running.last = value_at(rows - 1);
  const double twice_first = 2 * running.first;
  const double near_first = 1e-9 * std::abs(twice_first);
  double sum = running.sum;
  for (std::int64_t row = 0; row < rows; ++row) {
    const double value = value_at(row);
    if (std::abs(value - sum) < 1e-9 * std::abs(value)) [[unlikely]] {
      if (rows_ + row > 1) note_sum(batch, row, value);
    }
    sum += value;
    if (std::abs(sum - twice_first) < near_first) [[unlikely]] {
      if (rows_ + row > 1 && value != 0) note_sum(batch, rows_ == 0 ? 0 : row, running.first);
    }
  }
  running.sum = sum;
}

void TotalSigns::note_sum(const Batch& batch, std::int64_t row, double value) {
  if (is_small_whole(value, 10)) return;
  slight_ = true;
  strong_ |= !is_small_whole(value, 1000) ||
             std::ranges::any_of(batch.columns, [&](const auto& column) { return column->IsNull(row); });
}

void TotalSigns::add(const Batch& batch) {
  if (batch.rows.size() == 0 || strong_) return;
  columns_.resize(std::max(columns_.size(), batch.columns.size()));
  for (std::size_t column = 0; column < batch.columns.size(); ++column) {
    const arrow::Array& array = *batch.columns[column];
    // ArrayWriter leaves a zero under each null.
    if (array.type_id() == arrow::Type::INT64) {
      const auto* values = array.data()->GetValues<std::int64_t>(1);
      add_column(batch, column, [&](std::int64_t row) { return static_cast<double>(values[row]); });
    } else if (array.type_id() == arrow::Type::DOUBLE) {
      const auto* values = array.data()->GetValues<double>(1);
      add_column(batch, column, [&](std::int64_t row) { return values[row]; });
    } else if (array.type_id() == arrow::Type::DECIMAL128) {
      // Without their scale, and only the low half: a sum shows all the same.
      const auto* halves = array.data()->GetValues<std::int64_t>(1);
      add_column(batch, column, [&](std::int64_t row) { return static_cast<double>(halves[2 * row]); });
    }
  }
  rows_ += batch.rows.size();
}

void TotalSigns::note_rows(const Rows& rows, const Header& header) {
  const std::uint32_t first_column = header.names.empty() ? 0 : header.names[0].position;
  for (const RowView& row : rows.rows) {
    strong_ |= row.formula != RowFormula::none;
    // A subtotal without a label leaves the first column empty.
    slight_ |= row.cells[0].column > first_column;
  }
  sheet_rows_ += std::ssize(rows.rows);
}

bool TotalSigns::any(TotalLabel label) const {
  const bool is_short = sheet_rows_ <= kShortTableRows;
  if (strong_ || label >= TotalLabel::result || (is_short && (slight_ || label >= TotalLabel::average))) return true;
  // With each level of totals, the column holds the grand total once more. Its figures may be rounded.
  const auto is_share = [&](double value, double sum) {
    const double times = std::round(sum / value);
    return rows_ > 2 && !is_small_whole(value, is_short ? 10 : 1000) && times >= 2 && times <= 4 &&
           std::abs(sum / value - times) <= (is_short ? 0.02 : 1e-4);
  };
  return std::ranges::any_of(columns_, [&](const Running& column) {
    return is_share(column.last, column.sum) || is_share(column.first, column.sum);
  });
}

}  // namespace sheaf
