// What the rows of a table suggest: sections, labels to fill down, or that it lies on its side.
#pragma once

#include "table/proposal/framed_table.h"

namespace sheaf::proposal {

// A likelihood runs from 0 to 1. That of a clean table as it stands is kAsItStands.
inline constexpr double kAsItStands = 0.5;

struct Headings {
  std::size_t levels = 0;  // At most so many. Those that stay empty are taken off after the trial.
  double likelihood = 0;
};

Headings find_headings(const FramedTable& table);

struct Gaps {
  std::vector<std::size_t> columns;
  double likelihood = 0;
};

// The labels that are written once for several rows.
Gaps find_gaps(const FramedTable& table);

// How likely it is that each column is a record, and each row one of its fields.
double likelihood_of_transpose(const FramedTable& table);

}  // namespace sheaf::proposal
