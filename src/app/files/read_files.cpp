#include "app/files/read_files.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/limits.h"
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

// A workbook is not read from front to back, and a CSV file may be read twice.
File spool_standard_input(const std::stop_token& stop) {
  File file = File::anonymous(temporary_folder());
  std::string buffer(1 << 16, '\0');
  for (std::int64_t size = 0;;) {
    throw_if_cancelled(stop);
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    if (::poll(&input, 1, 100) <= 0) continue;
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count < 0) fail_system("read standard input");
    if (count == 0) return file;
    limits().file_bytes.check(size += count, "the size of the file");
    file.write({buffer.data(), static_cast<std::size_t>(count)});
  }
}

}  // namespace

FilesRead read_local_files(const ReadRequest& request, const Effort& effort) {
  const bool is_piped = request.paths == std::vector<std::string>{"-"};
  ReadSettings settings = parse_read_settings(request.settings, Audience::one_off);
  settings.common.unpack |= is_piped;  // There is no name to say that it is packed.
  Findings notices;
  const std::vector<Item> files = is_piped ? std::vector<Item>{{.id = "-", .path = "standard input"}}
                                           : match_local_files(request.paths, settings, effort.stop, &notices);
  refuse_output_among(files, request.output);

  std::vector<Findings> skipped(files.size());
  const auto produce = [&](std::size_t index, StackInput& input, const Effort& share) {
    const Item& file = files[index];
    input.set_origin({.path = file.path, .id = file.id, .modified_at = file.modified_at});
    try {
      read_file(is_piped ? spool_standard_input(share.stop) : File::open(file.path), file.path, settings, input, share);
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
    StackJob job{settings, files.size(), produce, progress, request.scratch_prefix};
    job.finds_copies = true;
    Stacked table = stack(job, effort);
    settings.drop_accepted(notices);
    append(table.findings, std::move(notices));
    add_skipped(table.findings);
    return {std::move(table), files.size(), files.size() - std::ranges::count(skipped, Findings())};
  } catch (Error& error) {
    add_skipped(error.findings());
    throw;
  }
}

}  // namespace sheaf
