// Makes the rows of the table from those of a report that has been studied.
#pragma once

#include <functional>
#include <vector>

#include "table/layout/report.h"

namespace sheaf {

struct ReshapedColumn {
  std::string name;
  // Where its cells are in the rows that Reshaper gives. A column that stays has its position in the sheet.
  std::uint32_t position = 0;
  ColumnCells cells;
};

class Reshaper {
 public:
  // Two columns that would give the same rows are a bad_file Error.
  explicit Reshaper(const Report& report);

  // Title cells, sections, the columns that stay, the names of the others, and their values.
  const std::vector<ReshapedColumn>& columns() const { return columns_; }

  // Reads the sheet once more. The rows are numbered as ColumnCells says. `fill_down` lists positions in the sheet.
  void read(std::span<const std::uint32_t> fill_down, const std::function<void(Rows)>& consume) const;

 private:
  class Writer;

  // The columns that give one row of the table for each row of the sheet.
  struct Group {
    const ReportColumn* first = nullptr;
    std::vector<Cell> names;
    std::vector<std::optional<std::uint32_t>> values;  // For each value column, its position in the sheet.
  };

  void group_values(const Unpivot& unpivot);
  void add_sections();
  void add_unpivoted(const Unpivot& unpivot);
  std::uint16_t add_column(std::string name, std::vector<ColumnCells::Stretch> stretches);

  const Report& report_;
  std::vector<ReshapedColumn> columns_;
  std::vector<std::uint32_t> staying_;
  std::vector<Cell> titles_;
  std::vector<std::string> value_names_;
  std::vector<Group> groups_;
  std::uint32_t next_position_;
  std::uint16_t first_section_ = 0;
  std::uint16_t first_value_ = 0;
};

}  // namespace sheaf
