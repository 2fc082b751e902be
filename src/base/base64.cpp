#include "base/base64.h"

#include <simdutf.h>

namespace sheaf {
namespace {

std::string encode_base64(std::string_view bytes, simdutf::base64_options options) {
  std::string text(simdutf::base64_length_from_binary(bytes.size(), options), '\0');
  simdutf::binary_to_base64(bytes.data(), bytes.size(), text.data(), options);
  return text;
}

}  // namespace

std::string base64(std::string_view bytes) { return encode_base64(bytes, simdutf::base64_default); }

std::string base64url(std::string_view bytes, bool padded) {
  return encode_base64(bytes, padded ? simdutf::base64_url_with_padding : simdutf::base64_url);
}

std::string from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  const auto result = simdutf::base64_to_binary(text.data(), text.size(), bytes.data(), simdutf::base64_default_or_url);
  bytes.resize(result.error == simdutf::SUCCESS ? result.count : 0);
  return bytes;
}

}  // namespace sheaf
