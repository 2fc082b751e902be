// What is said of each rule once its rows have been looked at.
#pragma once

#include "contract/check.h"
#include "contract/scans/scan.h"
#include "table/table_file.h"

namespace sheaf::contract {

// One rule on its way through a check.
struct Trial {
  const Rule& rule;
  std::vector<Field> fields;
  std::unique_ptr<Scan> scan;
  Offenders offenders;
  std::optional<Finding> obstacle;  // Why it cannot be evaluated.
};

Verdict judge(const Subject& subject, const TableFile& table, const Trial& trial);

}  // namespace sheaf::contract
