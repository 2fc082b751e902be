// Finds the files that globs take in a store. Only folders that can match are listed, each once, several at a time.
#pragma once

#include <cstddef>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "connectors/file_store.h"
#include "table/read_settings.h"

namespace sheaf {

struct MatchedFile {
  Item item;
  std::size_t pattern = 0;  // The first that takes it.
};

struct Matches {
  std::vector<MatchedFile> files;      // Each once, in the order of their paths.
  std::vector<std::size_t> unmatched;  // The patterns that take no file, in rising order.
  // When `files` is empty: the error `no_files`, which says what was found instead. The caller throws it.
  Findings findings;
  Findings notices;
};

// A wildcard passes over lock files and what `format` does not take; `exclude` applies to every file. Going past the
// limit on files, folders or total bytes is an Error, and so is any listing that could not be had in full.
Matches match_files(FileStore& store, const std::vector<std::string>& patterns, const ReadSettings& settings,
                    const std::stop_token& stop);

// Whether match_files() would take a file at `path` for this pattern, if there were one.
bool pattern_takes(std::string_view pattern, std::string_view path, const ReadSettings& settings);

// For `sheaf read`: the local files that the arguments name or match, each once, in the order of their paths. An
// argument that is an existing file's name is no glob. One that gives no file is an Error. An item's path is spelt as
// its argument began, and File::open() takes it.
std::vector<Item> match_local_files(const std::vector<std::string>& arguments, const ReadSettings& settings,
                                    const std::stop_token& stop, Findings* notices = nullptr);

}  // namespace sheaf
