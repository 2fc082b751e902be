// From evidence to types. The decimal separator and the day order are proved here, never guessed.
#pragma once

#include <vector>

#include "table/rules/code_columns.h"
#include "table/rules/evidence.h"
#include "table/rules/layout.h"
#include "table/spelling.h"

namespace sheaf {

// Why a column that looks typed is text.
enum class Trouble {
  none,
  mixture,
  ambiguous_numbers,
  ambiguous_dates,
  both_separators,
  both_orders,
  several_currencies,
  too_precise,
  short_years,
  stored_as_text,
  codes,  // See ColumnPlan::codes.
  some_percent,
  unsettled_marks,
  shortened,
  minutes_or_hours,
  other_calendar,
  uncertain_month,
};

struct ColumnPlan {
  ColumnType type;
  Conventions conventions;  // For the cells that can be read both ways.
  Trouble trouble = Trouble::none;
  bool digits = false;  // As in PartColumn.
  bool fits_float = true;
  CodeKind codes = CodeKind::none;
  bool shows_marks = false;    // As text, its numbers keep the currency and the Dr or Cr of their formats.
  bool assumes_point = false;  // Only the file's commas between fields say that 2.500 has decimals.
  bool wants_date = false;     // These two are as in LayoutColumn.
  std::string date_pattern;
};

using Plans = std::vector<ColumnPlan>;

// Those that the settings give.
Conventions set_conventions(const SheetSettings& settings);

Plans plan_columns(const Layout& layout, const std::vector<Evidence>& evidence, const SheetRules& rules);

// What the cells prove, for the table's other files.
Spelling proved_spelling(const Layout& layout, const Plans& plans, const std::vector<Evidence>& evidence,
                         const SheetRules& rules);

// Whether the cells behind `evidence` come out the same under both.
bool plans_agree(const Plans& trusted, const Plans& proved, const std::vector<Evidence>& evidence);

// The family that the other cells of a mixture are the odd ones beside.
Family usual_family(const Evidence& evidence);

}  // namespace sheaf
