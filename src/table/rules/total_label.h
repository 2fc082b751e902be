// The words that mark a total, in the widely used languages.
#pragma once

#include <cstdint>
#include <string_view>

namespace sheaf {

// From the weakest claim to the strongest.
enum class TotalLabel : std::uint8_t {
  none,
  opening,  // "Opening balance", which a total may pass over.
  average,  // "Average", which is also a grade.
  hint,     // "All regions", "Net cash from sales": a total only if it adds up.
  result,   // "Gross profit", "EBITDA": a sum or difference of totals.
  within,   // "North Total", "Total 2026"; but also "Total Care".
  whole,    // "Total", which is also a company.
  certain,  // "Subtotal", "Grand total", or a SUM formula over other rows.
  // No text gives these two.
  listed,    // A setting names it, so it must be proved.
  declared,  // The workbook says that it is a total, and it need not be a sum.
};

TotalLabel total_label(std::string_view text);

}  // namespace sheaf
