// Checks a table against rules, and says where each offending value came from.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/effort.h"
#include "contract/rule.h"
#include "store/home.h"
#include "store/input_rights.h"
#include "store/manifest.h"

namespace sheaf::contract {

// A table that is checked, and what its rules may need beside it.
struct Subject {
  Home& home;
  const Datasource& datasource;
  std::string path;  // Of its Parquet file.
  const Manifest& manifest;
  Micros now = 0;
  std::int64_t rows_before = 0;  // Those of the version that it would replace.
  bool accepts_drop = false;
  const InputRights& rights;
  Effort effort;
};

struct Example {
  std::string value;      // As a message shows it; empty for a null.
  Place place;            // Empty for a flow. It has no cell where the sheet lacks the column.
  std::uint32_t row = 0;  // In the sheet.
  bool is_old = false;    // The file has changed or gone since this row was read.
};

struct Verdict {
  std::optional<Finding> finding;  // Nothing if the rule is kept.
  bool unchecked = false;          // It could not be evaluated, and so counts as broken.
  std::vector<Example> examples;
};

// One verdict for each rule. The table is read once for all of them, and once more if `unique` finds repeats.
std::vector<Verdict> check_rules(const Subject& subject, const std::vector<Rule>& rules);

// Changes when the rule does, or a table that it reads beside the checked one. Nothing if such a table is out of reach.
std::optional<std::string> rule_fingerprint(const Subject& subject, const Rule& rule);

}  // namespace sheaf::contract
