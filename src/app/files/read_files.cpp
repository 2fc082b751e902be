#include "app/files/read_files.h"

#include <algorithm>
#include <filesystem>

#include "connectors/files/match.h"
#include "table/reading/read_file.h"
#include "table/reading/read_table.h"

namespace sheaf {
namespace {

// Run twice, `read *.csv -o all.csv` would count every row twice.
void refuse_output_among(const std::vector<Item>& files, const std::string& output) {
  std::error_code missing;
  if (!std::filesystem::exists(output, missing)) return;
  for (const Item& file : files) {
    if (!std::filesystem::equivalent(file.path, output, missing)) continue;
    fail_usage("output_is_input", "this file would be both read and replaced.",
               "Write to another name or folder, or leave it out with --exclude.", {.file = file.path});
  }
}

}  // namespace

FilesRead read_local_files(const ReadRequest& request, const Effort& effort) {
  const ReadSettings settings = parse_read_settings(request.settings, Audience::one_off);
  const std::vector<Item> files = match_local_files(request.paths, settings, effort.stop);
  refuse_output_among(files, request.output);

  std::vector<Findings> skipped(files.size());
  const auto produce = [&](std::size_t index, StackInput& input, const Effort& share) {
    const Item& file = files[index];
    input.set_origin({.path = file.path, .id = file.id, .modified_at = file.modified_at});
    try {
      read_file(File::open(file.path), file.path, settings, input, share);
    } catch (const Error& error) {
      if (error.failure() != Failure::bad_file || !settings.skip_bad_files) throw;
      input.discard();
      skipped[index] = {skipped_file_warning(error)};
    }
  };
  const auto add_skipped = [&](Findings& findings) {
    for (Findings warnings : skipped) {
      settings.drop_accepted(warnings);
      append(findings, std::move(warnings));
    }
  };
  const auto progress = [&](std::size_t done) { request.progress(done, files.size()); };
  progress(0);
  try {
    Stacked table = stack({settings, files.size(), produce, progress, request.scratch_prefix}, effort);
    add_skipped(table.findings);
    return {std::move(table), files.size(), files.size() - std::ranges::count(skipped, Findings())};
  } catch (Error& error) {
    add_skipped(error.findings());
    throw;
  }
}

}  // namespace sheaf
