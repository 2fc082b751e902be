#include "table/proposal/table_preview.h"

#include <arrow/array/array_base.h>

#include "table/value_text.h"

namespace sheaf {

TablePreview KeptParts::Kept::preview(std::size_t most_rows) const {
  TablePreview preview;
  for (const PartColumn& column : part.columns) preview.columns.push_back({column.name, column.type});
  for (const Batch& batch : batches) {
    for (std::int64_t row = 0; row < batch.rows.size() && preview.rows.size() < most_rows; ++row) {
      std::vector<PreviewValue>& values = preview.rows.emplace_back();
      for (std::size_t index = 0; index < part.columns.size(); ++index) {
        const PartColumn& column = part.columns[index];
        const std::uint32_t number = batch.rows.at(row);
        PreviewValue& value =
            values.emplace_back(std::nullopt, column.cell(number),
                                column.cells.is_moved() ? column.cells.source(number).column : column.position);
        if (batch.columns[index]->IsNull(row)) continue;
        append_value(value.text.emplace(), *batch.columns[index], column.type, row);
      }
    }
  }
  return preview;
}

}  // namespace sheaf
