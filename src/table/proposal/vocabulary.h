// What the words of a header say about their columns.
#pragma once

#include <string>
#include <string_view>

namespace sheaf::proposal {

// From the finest to the coarsest.
enum class Period { none, month, quarter, year };

// A date, a day or a week counts as a month.
Period period_of(std::string_view text);

// "Actual", "Budget", "Forecast".
bool is_scenario(std::string_view text);
// "YTD", "Full year", "Total".
bool names_total(std::string_view text);
// "Variance", "% change".
bool names_comparison(std::string_view text);

// "Cost centre:" gives cost_centre.
std::string column_name_for(std::string_view label);

}  // namespace sheaf::proposal
