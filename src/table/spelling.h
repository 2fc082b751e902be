// How a file writes numbers and dates, as far as its own cells have proved it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/json_fwd.h"

namespace sheaf {

struct Spelling {
  // As the settings spell them. Empty if a setting gives it, if no cell proves it, or if the columns differ.
  std::string decimal_separator;
  std::string date_order;
  bool between_commas = false;  // It is a CSV file with commas between its fields.
  // The first column in which 2.500 was given decimals for that reason alone.
  std::string assumed_column;
  // Whether the proofs, as settings, would leave the reading of every column of this file as it is.
  bool separator_fits_all = true;
  bool order_fits_all = true;

  bool operator==(const Spelling&) const = default;
};

void to_json(Json& json, const Spelling& spelling);
void from_json(const Json& json, Spelling& spelling);

// The settings that these files prove and none of them contradicts: {"date_order": "dmy"}. Saved with a new datasource,
// they settle the later files that prove nothing.
Json proved_settings(std::span<const Spelling> files);

}  // namespace sheaf
