#include "table/rules/chunk_typing.h"

#include <algorithm>
#include <map>

#include "table/rules/array_writer.h"
#include "table/rules/declared_fit.h"
#include "table/rules/number_spelling.h"
#include "table/rules/time_spelling.h"
#include "table/rules/total_label.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

constexpr bool is_ambiguous(Shape shape) {
  return is_two_way_number(shape) || shape == Shape::unordered_date || shape == Shape::unordered_timestamp;
}

// False for a value that is not of the type.
[[gnu::always_inline]] inline bool put_value(ArrayWriter& writer, std::int64_t row, TypeId type, const Value& value) {
  const auto put_if = [&](bool fits, auto stored) {
    if (fits) writer.put(row, stored);
    return fits;
  };
  switch (type) {
    case TypeId::int64: return put_if(value.shape == Shape::integer, value.integer);
    case TypeId::float64:
      return put_if(value.shape == Shape::real || (value.shape == Shape::integer && !value.has(Trait::beyond_float)),
                    value.number());
    case TypeId::date: return put_if(value.shape == Shape::date, static_cast<std::int32_t>(value.integer / kDay));
    case TypeId::timestamp: return put_if(value.shape == Shape::timestamp || value.shape == Shape::date, value.integer);
    case TypeId::utc_timestamp: return put_if(value.shape == Shape::utc_timestamp, value.integer);
    case TypeId::time: return put_if(value.shape == Shape::time, value.integer);
    case TypeId::duration:
      return put_if(family_of(value.shape) == Family::time,
                    value.shape == Shape::time ? static_cast<double>(value.integer) / kDay : value.real);
    case TypeId::boolean:
      if (value.shape == Shape::boolean) writer.put_boolean(row, value.integer != 0);
      return value.shape == Shape::boolean;
    default: return false;
  }
}

// Cells were made on another core, so they are fetched some rows before their turn.
constexpr std::size_t kRowsAhead = 12;

void expect_cells(const RowView& row) {
  constexpr std::size_t kCellsInLine = 64 / sizeof(Cell);
  for (std::size_t at = 0; at < row.cells.size(); at += kCellsInLine) __builtin_prefetch(&row.cells[at]);
}

// A cell of the table, and the place of its row in the chunk.
struct PlacedCell {
  const Cell* cell;
  std::uint32_t index;
  std::uint32_t row;
};

// By slot. Only a sparse chunk is searched, since in any other nearly every column has a cell.
std::vector<bool> columns_with_cells(std::span<const RowView> rows, const Layout& layout) {
  std::size_t cells = 0;
  for (const RowView& row : rows) cells += row.cells.size();
  const bool is_sparse = 16 * cells < rows.size() * layout.columns.size();
  std::vector<bool> has_cells(layout.columns.size(), !is_sparse);
  for (const RowView& row : is_sparse ? rows : rows.first(0)) {
    for (const Cell& cell : row.cells) {
      if (const std::int32_t slot = layout.slot(cell.column); slot >= 0) has_cells[slot] = true;
    }
  }
  return has_cells;
}

class ChunkTyper {
 public:
  ChunkTyper(std::span<const RowView> rows, const Layout& layout, const Plans* plans, const SheetRules& rules)
      : layout_(layout),
        plans_(plans),
        rules_(rules),
        // Evidence must not depend on the plan, so cells are first read under the settings alone.
        value_rules_(rules.value_rules(set_conventions(rules.settings))),
        typed_nulls_(std::ranges::any_of(rules.settings.null_values, [](const std::string& text) {
          return !text.empty() && family_of(text_value(text, {{'.'}, {}}).shape) > Family::text;
        })) {
    chunk_.seen.columns.resize(layout.columns.size());
    for (const LayoutColumn& column : layout.columns)
      needs_care_.push_back(column.wants_date() || (!column.declared && (column.hint.code || column.hint.maybe_code)));
    if (plans == nullptr) return;
    writers_.reserve(plans->size());
    has_cells_ = columns_with_cells(rows, layout);
    for (std::size_t slot = 0; slot < plans->size(); ++slot)
      writers_.emplace_back((*plans)[slot].type, has_cells_[slot] ? std::ssize(rows) : 0);
  }

  // A few rows at a time are sorted into columns, since the cells of one column take the same way through the code.
  void add_rows(std::span<const RowView> rows, std::int64_t rows_before) {
    constexpr std::size_t kStripCells = 4 << 10;
    const std::size_t columns = layout_.columns.size();
    const std::size_t strip = std::max<std::size_t>(kStripCells / std::max<std::size_t>(columns, 1), 16) | 1;
    const auto placed = std::make_unique_for_overwrite<PlacedCell[]>(strip * columns);
    std::vector<PlacedCell*> ends(columns);
    for (std::size_t first = 0; first < rows.size(); first += strip) {
      for (std::size_t slot = 0; slot < columns; ++slot) ends[slot] = &placed[slot * strip];
      for (std::size_t index = first; index < std::min(first + strip, rows.size()); ++index) {
        if (index + kRowsAhead < rows.size()) expect_cells(rows[index + kRowsAhead]);
        place_row(rows[index], static_cast<std::uint32_t>(index), ends.data());
      }
      for (std::size_t slot = 0; slot < columns; ++slot) {
        const std::span cells(&placed[slot * strip], ends[slot]);
        if (!cells.empty()) add_column(static_cast<std::int32_t>(slot), cells, SpellingSigns::kRows - rows_before);
      }
    }
  }

  TypedChunk finish() {
    std::map<std::string, std::shared_ptr<arrow::Array>> nulls;  // One for all the empty columns of a type.
    for (std::size_t slot = 0; slot < writers_.size(); ++slot) {
      if (has_cells_[slot]) {
        chunk_.batch.columns.push_back(writers_[slot].finish());
        continue;
      }
      const ColumnType type = (*plans_)[slot].type;
      std::shared_ptr<arrow::Array>& shared = nulls[exact_type_name(type)];
      if (!shared) shared = ArrayWriter(type, chunk_.batch.rows.size()).finish();
      chunk_.batch.columns.push_back(shared);
    }
    return std::move(chunk_);
  }

 private:
  void place_row(const RowView& row, std::uint32_t index, PlacedCell** ends) {
    for (const Cell& cell : row.cells) {
      const std::int32_t slot = layout_.slot(cell.column);
      if (slot >= 0) [[likely]] {
        *ends[slot]++ = {&cell, index, row.number};
        __builtin_prefetch(cell.kind == CellKind::text ? static_cast<const void*>(cell.characters) : &cell);
        continue;
      }
      if (slot == Layout::kUnnamed && !is_blank(cell)) chunk_.seen.unnamed[cell.column].note(row.number, cell);
      if (cell.kind == CellKind::text) note_label(cell);
    }
    chunk_.batch.rows.add(row.number);
  }

  void add_column(std::int32_t slot, std::span<const PlacedCell> cells, std::int64_t first_rows) {
    switch (plans_ != nullptr ? (*plans_)[slot].type.id : TypeId::empty) {
      case TypeId::text: return add_cells<TypeId::text>(slot, cells, first_rows);
      case TypeId::int64: return add_cells<TypeId::int64>(slot, cells, first_rows);
      case TypeId::float64: return add_cells<TypeId::float64>(slot, cells, first_rows);
      case TypeId::date: return add_cells<TypeId::date>(slot, cells, first_rows);
      case TypeId::timestamp: return add_cells<TypeId::timestamp>(slot, cells, first_rows);
      case TypeId::boolean: return add_cells<TypeId::boolean>(slot, cells, first_rows);
      default: return add_cells<TypeId::empty>(slot, cells, first_rows);
    }
  }

  // As cell_value(), but the spelling that is usual for the type is tried first, and without a call.
  template <TypeId Expected>
  [[gnu::always_inline]] Value value_of(const Cell& cell, bool has_null_values) const {
    if (cell.kind == CellKind::text && !cell.literal && !has_null_values) {
      Value value;
      if constexpr (Expected == TypeId::int64 || Expected == TypeId::float64) {
        [[clang::always_inline]] if (read_plain_number(cell.text(), value_rules_.conventions.decimal_separator, value))
          return value;
      } else if constexpr (Expected == TypeId::date || Expected == TypeId::timestamp) {
        [[clang::always_inline]] if (read_iso_date(cell.text(), value))
          return value;
      } else if constexpr (Expected == TypeId::text) {
        [[clang::always_inline]] return text_value(cell.text(), value_rules_);
      }
    }
    return cell_value(cell, value_rules_);
  }

  // `Expected` is the planned type, or TypeId::empty to serve any. `first_rows` of the chunk are among the sheet's
  // first.
  template <TypeId Expected>
  [[gnu::noinline]] void add_cells(std::int32_t slot, std::span<const PlacedCell> cells, std::int64_t first_rows) {
    Evidence& evidence = chunk_.seen.columns[slot];
    const bool needs_care = needs_care_[slot] != 0;
    const bool has_null_values = !value_rules_.null_values.empty();
    const bool typed_nulls = typed_nulls_;
    const ColumnPlan* const plan = plans_ != nullptr ? &(*plans_)[slot] : nullptr;
    ArrayWriter* const writer = plans_ != nullptr ? &writers_[slot] : nullptr;
    std::int64_t typed_cells = 0;
    for (const auto [at, index, row] : cells) {
      const Cell& cell = *at;
      Value value = value_of<Expected>(cell, has_null_values);
      if (needs_care || index < first_rows) value = look_closely(value, slot, cell, index < first_rows);
      if (typed_nulls && cell.kind != CellKind::text && means_null(cell)) [[unlikely]] {
        value = Value::of(Shape::null_value);
      }
      evidence.note(value, row, cell);
      if (family_of(value.shape) == Family::none && value.shape != Shape::blank) continue;
      typed_cells += cell.kind != CellKind::text ? 1 : 0;
      if (value.shape == Shape::word) note_label(cell);
      if (cell.unsure) [[unlikely]] {
        note_unsure(row, slot, cell);
      }
      if constexpr (Expected == TypeId::text) {
        cell.kind == CellKind::text ? writer->put_text(index, cell.text()) : put_as_text(*writer, index, cell, *plan);
      } else if (Expected != TypeId::empty || plan != nullptr) {
        if (is_ambiguous(value.shape) || value.has(Trait::uncertain_month) || cell.literal) [[unlikely]] {
          value = settled_value(cell, *plan, rules_);
        }
        if (put_value(*writer, index, Expected == TypeId::empty ? plan->type.id : Expected, value)) [[likely]] {
          continue;
        }
        put_unusual(value, slot, {at, index, row});
      }
    }
    evidence.typed_cells += typed_cells;
  }

  // A value that is not of its column's type may still fit a declared one.
  [[gnu::noinline]] void put_unusual(Value value, std::int32_t slot, PlacedCell placed) {
    if (value.shape != Shape::blank && layout_.columns[slot].declared &&
        !put_declared(writers_[slot], placed.index, (*plans_)[slot], value, *placed.cell, rules_.settings)) {
      chunk_.seen.columns[slot].of(Trait::misfit).note(placed.row, *placed.cell);
    }
  }

  void note_label(const Cell& cell) {
    chunk_.seen.total_label = std::max(chunk_.seen.total_label, total_label(cell.text()));
  }

  void note_unsure(std::uint32_t row, std::int32_t slot, const Cell& cell) {
    UnsureResults& results = chunk_.seen.unsure[slot];
    // Under a date format, 0 is no date, or is midnight.
    const bool zero = cell.kind != CellKind::text && cell.kind != CellKind::boolean && cell.integer == 0;
    if (zero) return results.zeros.note(row, cell);
    ++results.others;
  }

  bool means_null(const Cell& cell) const { return std::ranges::contains(value_rules_.null_values, cell_text(cell)); }
  static void put_as_text(ArrayWriter& writer, std::int64_t index, const Cell& cell, const ColumnPlan& plan) {
    writer.put_text(index, plan.shows_marks ? marked_text(cell) : cell_text(cell));
  }

  // What only the first rows and a few columns need, kept out of the loop over every cell.
  [[gnu::noinline]] Value look_closely(Value value, std::int32_t slot, const Cell& cell, bool among_first) {
    const LayoutColumn& column = layout_.columns[slot];
    if (column.wants_date()) {
      ValueRules rules = value_rules_;
      rules.date_pattern = column.date_pattern;
      return wanted_date_value(cell, rules);
    }
    // Beyond the first rows, a column of plain IDs has nothing more to show.
    const bool telling = family_of(value.shape) == Family::number || value.shape == Shape::code;
    if (telling && (among_first || value.shape != Shape::integer)) chunk_.seen.columns[slot].signs.note(value, cell);
    return value;
  }

  const Layout& layout_;
  const Plans* plans_;
  const SheetRules& rules_;
  ValueRules value_rules_;
  bool typed_nulls_;                      // Whether null_values has one, such as -999, that a typed cell can be.
  std::vector<std::uint8_t> needs_care_;  // By slot.
  std::vector<bool> has_cells_;
  std::vector<ArrayWriter> writers_;
  TypedChunk chunk_;
};

}  // namespace

void Observations::add(const Observations& later) {
  columns.resize(later.columns.size());
  for (std::size_t index = 0; index < columns.size(); ++index) columns[index].add(later.columns[index]);
  for (const auto& [position, tally] : later.unnamed) unnamed[position].add(tally);
  for (const auto& [slot, results] : later.unsure) {
    unsure[slot].zeros.add(results.zeros);
    unsure[slot].others += results.others;
  }
  total_label = std::max(total_label, later.total_label);
}

TypedChunk type_chunk(std::span<const RowView> rows, const Layout& layout, const Plans* plans, const SheetRules& rules,
                      std::int64_t rows_before) {
  ChunkTyper typer(rows, layout, plans, rules);
  typer.add_rows(rows, rows_before);
  return typer.finish();
}

Value settled_value(const Cell& cell, const ColumnPlan& plan, const SheetRules& rules) {
  ValueRules settled = rules.value_rules(plan.conventions);
  settled.date_pattern = plan.date_pattern;
  Cell plain = cell;
  plain.literal = cell.literal && plan.type.id <= TypeId::text;  // A declared type converts even ="00123".
  const Value value = plan.wants_date ? wanted_date_value(plain, settled) : cell_value(plain, settled);
  return value.has(Trait::uncertain_month) ? Value() : value;
}

}  // namespace sheaf
