// Sums among the formulas of xls and xlsb, which are stored as tokens in postfix order ([MS-XLS] 2.5.198).
#pragma once

#include <optional>

#include "formats/biff/areas.h"
#include "formats/containers/sum_formulas.h"

namespace sheaf {

// The tokens that follow their count. None if the record is too short.
Fields take_tokens(Fields& body, Biff format);

// Whether the tokens only point to a formula that cells share.
bool points_to_shared_formula(Fields tokens);

// Nothing for any formula but SUM or SUBTOTAL of one range on its own sheet.
std::optional<SumPattern> biff_sum(Fields tokens, Biff format);

}  // namespace sheaf
