#include "table/stacking/stacked_copies.h"

#include <fmt/format.h>

#include <map>

#include "table/copies.h"

namespace sheaf {
namespace {

std::vector<FileRows> rows_by_file(PartList parts, bool across_inputs) {
  std::vector<FileRows> files;
  for (const StackedPart* part : parts) {
    if (!across_inputs && part->part.member.empty()) continue;
    if (files.empty() || files.back().path != part->path())
      files.push_back({.path = part->path(), .group = across_inputs ? "" : std::to_string(part->input) + "/"});
    files.back().digest += part->part.digest;
    files.back().rows += part->part.rows.size();
  }
  return files;
}

}  // namespace

StackedCopies stacked_copies(PartList parts, bool across_inputs) {
  const std::vector<FileRows> files = rows_by_file(parts, across_inputs);
  Copies found = find_copies(files, across_inputs);
  StackedCopies copies{.findings = std::move(found.findings)};
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (found.left_out[index]) copies.left_out.insert(files[index].path);
  }
  std::set<std::string> reported;
  for (const Finding& finding : copies.findings) reported.insert(finding.place.file);
  std::map<std::string, const StackedPart*> by_digest;
  for (const StackedPart* part : parts) {
    if (part->part.rows.size() == 0 || reported.contains(part->path())) continue;
    const StackedPart* first = by_digest.emplace(part->part.digest, part).first->second;
    if (first->path() == part->path()) continue;
    copies.findings.push_back(make_warning(
        "duplicate_rows",
        fmt::format("its rows are the same as those of {}. Both are in the table.", describe(place_of(*first))),
        "If one was sent by mistake, delete it or leave it out with exclude.", place_of(*part)));
  }
  return copies;
}

}  // namespace sheaf
