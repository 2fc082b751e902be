// As much of MIME (RFC 2045 and 2046) as MHTML needs.
#pragma once

#include <functional>
#include <string_view>

#include "base/file.h"

namespace sheaf {

// Gives each part of type text/html, decoded into a temporary file, with the charset of its header if it has one.
void visit_html_parts(const File& message,
                      const std::function<void(const File& page, std::string_view charset)>& visit);

}  // namespace sheaf
