#include "cells/currency.h"

#include <algorithm>

namespace sheaf {
namespace {

// In the order of their bytes.
constexpr std::string_view kCurrencySigns[] = {
    "",    "$",   "A$",  "AED", "AFN", "ALL", "AMD", "ANG", "AOA",  "ARS", "AUD", "AWG", "AZN", "BAM", "BBD", "BDT",
    "BGN", "BHD", "BIF", "BMD", "BND", "BOB", "BOV", "BRL", "BSD",  "BTN", "BWP", "BYN", "BZD", "C$",  "CA$", "CAD",
    "CDF", "CHE", "CHF", "CHW", "CLF", "CLP", "CNY", "COP", "COU",  "CRC", "CUC", "CUP", "CVE", "CZK", "DJF", "DKK",
    "DOP", "DZD", "EGP", "ERN", "ETB", "EUR", "FJD", "FKP", "Fr.",  "Ft",  "GBP", "GEL", "GHS", "GIP", "GMD", "GNF",
    "GTQ", "GYD", "HK$", "HKD", "HNL", "HRK", "HTG", "HUF", "IDR",  "ILS", "INR", "IQD", "IRR", "ISK", "JMD", "JOD",
    "JPY", "KES", "KGS", "KHR", "KMF", "KPW", "KRW", "KWD", "KYD",  "KZT", "Kč",  "LAK", "LBP", "LKR", "LRD", "LSL",
    "LYD", "MAD", "MDL", "MGA", "MKD", "MMK", "MNT", "MOP", "MRU",  "MUR", "MVR", "MWK", "MX$", "MXN", "MXV", "MYR",
    "MZN", "NAD", "NGN", "NIO", "NOK", "NPR", "NT$", "NZ$", "NZD",  "OMR", "PAB", "PEN", "PGK", "PHP", "PKR", "PLN",
    "PYG", "QAR", "R$",  "RM",  "RON", "RSD", "RUB", "RWF", "Rp",   "Rs",  "Rs.", "S$",  "SAR", "SBD", "SCR", "SDG",
    "SEK", "SGD", "SHP", "SLE", "SLL", "SOS", "SRD", "SSP", "STN",  "SVC", "SYP", "SZL", "THB", "TJS", "TMT", "TND",
    "TOP", "TRY", "TTD", "TWD", "TZS", "UAH", "UGX", "US$", "USD",  "USN", "UYI", "UYU", "UYW", "UZS", "VED", "VES",
    "VND", "VUV", "WST", "XAF", "XAG", "XAU", "XCD", "XCG", "XDR",  "XOF", "XPD", "XPF", "XPT", "YER", "ZAR", "ZMW",
    "ZWG", "ZWL", "kr",  "kr.", "lei", "zł",  "£",   "¥",   "руб.", "฿",   "₦",   "₩",   "₪",   "₫",   "€",   "₱",
    "₴",   "₸",   "₹",   "₺",   "₽",   "元",  "円",  "원",  "￥"};

static_assert(std::size(kCurrencySigns) <= 256 && std::ranges::is_sorted(kCurrencySigns));
static_assert(std::ranges::max(kCurrencySigns, {}, &std::string_view::size).size() == kLongestCurrency);

}  // namespace

std::uint8_t currency_id(std::string_view sign) {
  const auto* found = std::ranges::lower_bound(kCurrencySigns, sign);
  return found != std::end(kCurrencySigns) && *found == sign ? static_cast<std::uint8_t>(found - kCurrencySigns) : 0;
}

std::string_view currency_sign(std::uint8_t currency) { return kCurrencySigns[currency]; }

}  // namespace sheaf
