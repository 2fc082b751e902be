#include "table/layout/reshaper.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

Cell placed_at(Cell cell, std::uint32_t position) {
  cell.column = static_cast<std::uint16_t>(position);
  return cell;
}

std::string part_text(const std::optional<HeldCell>& part) { return part ? cell_text(part->cell) : ""; }

}  // namespace

Reshaper::Reshaper(const Report& report) : report_(report), next_position_(report.columns.width()) {
  const LayoutSettings& layout = report.settings.layout;
  if (layout.unpivot) group_values(*layout.unpivot);
  if (groups_.empty()) groups_.emplace_back();
  if ((report.last_row + 1ULL) * groups_.size() > std::numeric_limits<std::uint32_t>::max()) {
    limits().cells.refuse("the number of rows times the columns to unpivot");
  }
  for (std::size_t index = 0; index < layout.cells.size(); ++index) {
    const TitleCells::Found& title = report.top.titles[index];
    const std::uint16_t position = add_column(layout.cells[index].name, {{0, {title.where}}});
    if (title.value) titles_.push_back(placed_at(title.value->cell, position));
  }
  add_sections();
  for (const ReportColumn& column : report.columns.all()) {
    const bool stays = column.use == ColumnUse::label || column.use == ColumnUse::remark ||
                       (column.use == ColumnUse::value && !layout.unpivot);
    if (!stays) continue;
    staying_.push_back(column.position);
    columns_.push_back({column.name, column.position, {.stretches = {{0, {{.column = column.position}}}}}});
  }
  if (layout.unpivot) add_unpivoted(*layout.unpivot);
  for (ReshapedColumn& column : columns_) {
    column.cells.orientation = report.sheet.orientation();
    column.cells.per_row = static_cast<std::uint32_t>(groups_.size());
  }
}

std::uint16_t Reshaper::add_column(std::string name, std::vector<ColumnCells::Stretch> stretches) {
  if (next_position_ > std::numeric_limits<std::uint16_t>::max()) limits().columns.refuse("the number of columns");
  columns_.push_back({std::move(name), next_position_, {.stretches = std::move(stretches)}});
  return static_cast<std::uint16_t>(next_position_++);
}

void Reshaper::group_values(const Unpivot& unpivot) {
  const auto value_level =
      static_cast<std::size_t>(std::ranges::find(unpivot.names, Unpivot::kValueLevel) - unpivot.names.begin());
  const bool has_value_level = value_level < unpivot.names.size();
  if (!has_value_level) value_names_.push_back(unpivot.value);
  std::map<std::string, std::size_t> group_indexes;
  std::map<std::string, std::size_t> value_indexes;
  for (const ReportColumn* column : report_.columns.used_as(ColumnUse::value)) {
    std::string key;
    for (std::size_t level = 0; level < column->parts.size(); ++level) {
      if (level != value_level) key += fold_case(part_text(column->parts[level])) + '\n';
    }
    const auto [group, is_new] = group_indexes.try_emplace(key, groups_.size());
    if (is_new) groups_.push_back({column});
    std::size_t value = 0;
    if (has_value_level) {
      const std::string name = column->parts[value_level] ? part_text(column->parts[value_level]) : unpivot.value;
      value = value_indexes.try_emplace(fold_case(name), value_names_.size()).first->second;
      if (value == value_names_.size()) value_names_.push_back(name);
    }
    auto& values = groups_[group->second].values;
    values.resize(std::max(values.size(), value + 1));
    if (values[value]) {
      const Orientation& orientation = report_.sheet.orientation();
      fail_file("repeated_name",
                fmt::format("{} and {} have the same name, {}, so their values could not be told apart.",
                            orientation.column_name(*values[value]), orientation.column_name(column->position),
                            in_quotes(column->name)),
                "Give each a name of its own. If another row of the header tells them apart, set header_rows.",
                {.cell = orientation.cell(report_.top.header_row, column->position)});
    }
    values[value] = column->position;
  }
  limits().cells.check(std::ssize(groups_) * std::ssize(value_names_) * 1000,
                       "the number of names times value columns");
}

void Reshaper::add_sections() {
  first_section_ = static_cast<std::uint16_t>(next_position_);
  const std::uint32_t first_column = report_.columns.all().empty() ? 0 : report_.columns.all()[0].position;
  const std::vector<std::string>& names = report_.settings.layout.sections;
  for (std::size_t level = 0; level < names.size(); ++level) {
    std::vector<ColumnCells::Stretch> stretches;
    for (const auto& [first_row, headings] : report_.sections.starts) {
      ColumnCells::Source source{.column = first_column};
      if (level < headings.size()) source = {headings[level].row, headings[level].cell.column};
      if (stretches.empty() || stretches.back().sources[0] != source) stretches.push_back({first_row, {source}});
    }
    add_column(names[level], std::move(stretches));
  }
}

void Reshaper::add_unpivoted(const Unpivot& unpivot) {
  const auto own_column = [](const Group& group) { return group.first != nullptr ? group.first->position : 0; };
  for (std::size_t level = 0; level < unpivot.names.size(); ++level) {
    if (unpivot.names[level] == Unpivot::kValueLevel) continue;
    std::vector<ColumnCells::Source> sources;
    for (Group& group : groups_) {
      if (group.first == nullptr || !group.first->parts[level]) {
        sources.push_back({report_.top.header_row, own_column(group)});
        continue;
      }
      const HeldCell& part = *group.first->parts[level];
      sources.push_back({part.row, part.cell.column});
      group.names.push_back(placed_at(part.cell, next_position_));
    }
    add_column(unpivot.names[level], {{0, std::move(sources)}});
  }
  first_value_ = static_cast<std::uint16_t>(next_position_);
  for (std::size_t value = 0; value < value_names_.size(); ++value) {
    std::vector<ColumnCells::Source> sources;
    for (Group& group : groups_) {
      group.values.resize(value_names_.size());
      sources.push_back({.column = group.values[value].value_or(own_column(group))});
    }
    add_column(value_names_[value], {{0, std::move(sources)}});
  }
}

class Reshaper::Writer {
 public:
  Writer(const Reshaper& shape, std::span<const std::uint32_t> fill_down, const std::function<void(Rows)>& consume)
      : shape_(shape),
        report_(shape.report_),
        consume_(consume),
        sections_(report_.sections.starts),
        fills_(report_.columns.width()),
        by_position_(report_.columns.width()) {
    for (const std::uint32_t position : fill_down) fills_[position] = true;
  }

  void add(const ReportRow& row, const Rows& block) {
    if (row.kind == ReportRow::Kind::header || report_.is_heading(row.view.number)) return;
    spread(row.view);
    if (report_.gives_rows(row)) {
      block_ = &block;
      write(row.view.number);
    }
    for (const Cell& cell : row.view.cells) {
      if (cell.column < by_position_.size()) by_position_[cell.column] = nullptr;
    }
    for (const auto& [position, carried] : carried_) by_position_[position] = nullptr;
  }

  void flush() {
    if (!out_.rows.empty()) consume_(std::move(out_));
    out_ = {};
    cells_.reset();
  }

 private:
  static constexpr std::size_t kBlockCells = 32 << 10;

  // A cell that also stands in the rows below it: a merged text, or any under fill_down.
  struct Carried {
    HeldCell held;
    std::uint32_t last_row = 0;
  };

  void spread(const RowView& row) {
    std::erase_if(carried_, [&](const auto& item) { return item.second.last_row < row.number; });
    const bool has_merges = !report_.sheet.merges().empty();
    for (const Cell& cell : row.cells) {
      if (cell.column >= by_position_.size() || (cell.kind == CellKind::text && is_blank(cell))) continue;
      by_position_[cell.column] = &cell;
      std::uint32_t last_row = fills_[cell.column] ? CellRange::kOpen : 0;
      if (last_row == 0 && has_merges &&
          (report_.columns.use(cell.column) == ColumnUse::label || report_.figures.is_word(cell))) {
        last_row = report_.sheet.area_of(row.number, cell.column).last_row;
      }
      if (last_row > row.number) carried_.insert_or_assign(cell.column, Carried{HeldCell(cell, row.number), last_row});
    }
    for (const auto& [position, carried] : carried_) {
      if (by_position_[position] == nullptr) by_position_[position] = &carried.held.cell;
    }
  }

  // The cells that all the rows from one row of the sheet share.
  void gather_shared(std::uint32_t row) {
    shared_.clear();
    for (const std::uint32_t position : shape_.staying_) {
      const Cell* cell = by_position_[position];
      if (cell == nullptr) continue;
      shared_.push_back(*cell);
      // Spaces that indent a label have become its sections.
      if (sections_.empty() || cell->kind != CellKind::text || report_.columns.use(position) != ColumnUse::label)
        continue;
      const std::string_view text = trim(cell->text());
      shared_.back().characters = text.data();
      shared_.back().size = static_cast<std::uint32_t>(text.size());
    }
    shared_.append_range(shape_.titles_);
    while (sections_.size() > 1 && sections_[1].first_row <= row) sections_ = sections_.subspan(1);
    if (sections_.empty()) return;
    std::uint32_t position = shape_.first_section_;
    for (const HeldCell& heading : sections_[0].headings) shared_.push_back(placed_at(heading.cell, position++));
  }

  bool has_value(const std::optional<std::uint32_t>& position) const {
    return position && by_position_[*position] != nullptr && !report_.figures.is_empty(*by_position_[*position]);
  }

  void write(std::uint32_t row) {
    gather_shared(row);
    const bool unpivots = report_.settings.layout.unpivot.has_value();
    auto number = static_cast<std::uint32_t>(row * shape_.groups_.size());
    bool keeps_texts = false;
    for (const Group& group : shape_.groups_) {
      const std::uint32_t own_number = number++;
      if (unpivots && std::ranges::none_of(group.values, [&](const auto& at) { return has_value(at); })) continue;
      if (make_room(shared_.size() + group.names.size() + group.values.size()) || !keeps_texts) keep_texts();
      keeps_texts = true;
      const std::size_t first = cells_->size();
      cells_->insert(cells_->end(), shared_.begin(), shared_.end());
      cells_->insert(cells_->end(), group.names.begin(), group.names.end());
      for (std::uint32_t index = 0; index < group.values.size(); ++index) {
        if (!has_value(group.values[index])) continue;
        cells_->push_back(placed_at(*by_position_[*group.values[index]], shape_.first_value_ + index));
      }
      if (cells_->size() > first)
        out_.rows.push_back({.cells = std::span(*cells_).subspan(first), .number = own_number});
    }
  }

  // Rows point into the block's cells, so these must never move. Returns whether a new block was begun.
  bool make_room(std::size_t cells) {
    if (cells_ && cells_->size() + cells <= cells_->capacity()) return false;
    const std::size_t capacity = cells_ ? kBlockCells : kBlockCells / 16;
    flush();
    cells_ = std::make_shared<std::vector<Cell>>();
    cells_->reserve(std::max(capacity, cells));
    out_.owners.push_back(cells_);
    kept_block_ = nullptr;
    return true;
  }

  void keep_texts() {
    const void* block = block_->owners.empty() ? nullptr : block_->owners[0].get();
    if (std::exchange(kept_block_, block) != block) out_.owners.append_range(block_->owners);
    for (const auto& [position, carried] : carried_) {
      if (carried.held.text) out_.owners.push_back(carried.held.text);
    }
  }

  const Reshaper& shape_;
  const Report& report_;
  const std::function<void(Rows)>& consume_;
  std::span<const SectionStart> sections_;  // From the one in force.
  std::vector<bool> fills_;
  std::vector<const Cell*> by_position_;  // Of the current row.
  std::map<std::uint32_t, Carried> carried_;
  std::vector<Cell> shared_;
  const Rows* block_ = nullptr;
  const void* kept_block_ = nullptr;
  std::shared_ptr<std::vector<Cell>> cells_;
  Rows out_;
};

void Reshaper::read(std::span<const std::uint32_t> fill_down, const std::function<void(Rows)>& consume) const {
  Writer writer(*this, fill_down, consume);
  report_.rows.read([&](const ReportRow& row, const Rows& block) { writer.add(row, block); });
  writer.flush();
}

}  // namespace sheaf
