// Finds the totals among lines of figures, and checks them. A line is a row or, for total columns, a column.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "table/rules/total_label.h"
#include "table/rules/value.h"

namespace sheaf {

struct Figure {
  std::uint32_t place = 0;  // Its column, in a row.
  double value = 0;
  double unit = 0;  // Of its last digit as shown: 0.01 for 12.50. With 0, the values of its place show it.
};

// Nothing for a cell that is no number or length of time, or can be read two ways. Its place is the cell's column.
std::optional<Figure> figure_of(const Cell& cell, const Value& value);

struct FigureLine {
  std::uint32_t number = 0;
  std::vector<Figure> figures;  // None in a heading.
  TotalLabel label = TotalLabel::none;
  std::string name;         // Its label or first text, for messages.
  std::uint32_t texts = 0;  // Its cells that are no figures, the label included. A total often has fewer.
  bool after_gap = false;
};

// A line that a total adds or subtracts. It may be a total itself.
struct Term {
  std::uint32_t number = 0;
  int sign = 1;
};

struct Total {
  enum class Verdict {
    proved,
    wrong,     // Plainly a total, but the figure `stated` at `place` should be `sum`.
    unproved,  // Named or placed like a sum or difference of other lines, which the figures do not prove.
  };

  std::uint32_t number = 0;
  Verdict verdict = Verdict::proved;
  std::vector<Term> terms;  // If they were asked for. None for an average.
  std::string name;         // This and the rest are left empty for those that are proved.
  std::uint32_t place = 0;
  double stated = 0;
  double sum = 0;
};

// Takes any number of lines, in order, and holds only a few thousand.
class TotalsProof {
 public:
  // Terms are complete only while all lines are held.
  explicit TotalsProof(bool with_terms = false);
  ~TotalsProof();

  void add(FigureLine line);
  // By rising number. All other lines are data.
  std::vector<Total> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sheaf
