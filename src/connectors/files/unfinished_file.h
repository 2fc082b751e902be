// Tells a file that is still being copied from a finished one, without making every refresh wait.
#pragma once

#include <stop_token>

#include "base/clock.h"
#include "connectors/file_store.h"

namespace sheaf {

// `content` is the item as it was fetched. If that is recent and shows signs of writing, this watches it for a few
// seconds. True if it changed meanwhile, or if the signs are too strong to pass over.
bool is_unfinished(FileStore& store, const Item& item, const File& content, Clock& clock, const std::stop_token& stop);

// Whether one of the two bytes from `offset` ends a line. Two, so that it holds for UTF-16.
bool has_line_break(const File& file, std::int64_t offset);

}  // namespace sheaf
