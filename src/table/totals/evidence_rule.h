// How much arithmetic it takes to call a line a total. The less its label says, the more.
#pragma once

#include <array>
#include <cstddef>

#include "table/totals/agreement.h"

namespace sheaf {

// Lines of one kind vouch for each other: where most "Total ..." lines add up, so should the rest.
enum class LineKind : std::uint8_t { named, sparse, hinted, labelled, marked };

template <class Value>
struct ByKind {
  std::array<Value, static_cast<std::size_t>(LineKind::marked) + 1> values{};

  Value& operator[](LineKind kind) { return values[static_cast<std::size_t>(kind)]; }
  const Value& operator[](LineKind kind) const { return values[static_cast<std::size_t>(kind)]; }
};

// Of an entry that is one line.
LineKind kind_of(const Entry& entry);

// Whether the line has other texts beside its name, and no fewer than these lines: it looks like a record.
bool is_full(const FigureLine& line, const Sums& sums);

// A line, and the lines before it that it may be the total of.
struct TotalClaim {
  const Entry& entry;
  const Sums& sums;
  Agreement agreement;
  bool natural = false;      // They start at a boundary.
  bool whole_table = false;  // They are all the other lines.
  bool has_totals = false;   // There are totals among them.
  bool signed_sum = false;
  bool wary = false;     // Lines of its kind have turned out to be data here.
  bool vouched = false;  // Another line of its kind is a total.
  Size size = Size::unknown;
};

bool holds(const TotalClaim& claim);

}  // namespace sheaf
