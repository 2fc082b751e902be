// Makes a part from rows whose types are known beforehand, so that no rule for cells applies to them.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "table/part.h"
#include "table/rules/part_digest.h"

namespace sheaf {

// As its column's type has it: Micros for a timestamp, and those of midnight for a date. Empty text is no value.
using TypedValue = std::variant<std::monostate, std::string, std::int64_t, double, bool>;

class TypedRows {
 public:
  TypedRows(PartSink& sink, const std::vector<Column>& columns);

  // One value for each column.
  void add(std::vector<TypedValue> row);
  void finish(Findings findings = {});

 private:
  void write_waiting();

  PartSink& sink_;
  Part part_;
  PartDigest digest_;
  std::vector<std::vector<TypedValue>> waiting_;
};

}  // namespace sheaf
