// Doubts about where the header is. Their fixes name labels rather than rows, so that they still hold once the sender
// has added or removed a title.
#pragma once

#include <cstdint>
#include <string>

#include "base/finding.h"

namespace sheaf {

// `label` is a text that is first met in row `top`, or is empty if the settings already put the header there.
Finding tall_header_doubt(std::uint32_t top, std::uint32_t bottom, std::uint32_t column, const std::string& label);

}  // namespace sheaf
