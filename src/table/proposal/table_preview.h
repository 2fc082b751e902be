// The first rows of the table that some settings give, with the cell that each value came from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "table/part.h"

namespace sheaf {

struct PreviewValue {
  std::optional<std::string> text;   // As CSV would spell it. Nothing for null.
  std::string cell;                  // "D17"
  std::uint32_t position = 0;        // That cell's column, after `transpose`.
  std::vector<std::string> headers;  // The cells that say what it is. Only a SheetView has them.
};

struct TablePreview {
  std::vector<Column> columns;
  std::vector<std::vector<PreviewValue>> rows;
};

// Keeps each part that it is given, with its values.
class KeptParts final : public PartSink {
 public:
  struct Kept {
    Part part;
    std::vector<Batch> batches;

    TablePreview preview(std::size_t most_rows) const;
  };

  void begin(const std::string& /*sheet*/, const std::vector<PartColumn>& /*columns*/) override { batches_.clear(); }
  void write(Batch batch) override { batches_.push_back(std::move(batch)); }
  void end(Part part) override { parts.push_back({std::move(part), std::move(batches_)}); }

  std::vector<Kept> parts;

 private:
  std::vector<Batch> batches_;
};

}  // namespace sheaf
