// The signs and codes of currencies, each with a small number. 0 stands for none.
#pragma once

#include <cstdint>
#include <string_view>

namespace sheaf {

// The longest sign, in bytes.
inline constexpr std::size_t kLongestCurrency = 7;

// For a sign such as € or R$, or a code of ISO 4217, exactly as written; otherwise 0.
std::uint8_t currency_id(std::string_view sign);

// Empty for 0.
std::string_view currency_sign(std::uint8_t currency);

}  // namespace sheaf
