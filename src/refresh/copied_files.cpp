// Keeps a file's rows from entering the table twice, under two names.
#include "history/submissions.h"
#include "refresh/intake.h"
#include "table/copies.h"

namespace sheaf {
namespace {

FileRows rows_of_file(const std::string& path, const std::vector<Parameter>& parameters, const Reading& reading) {
  FileRows file{path, reading.digest, reading.rows};
  for (const Parameter& parameter : parameters) file.group += value_text(parameter) + "/";
  return file;
}

// The found files, in their order, and then those whose rows an append mode keeps.
std::vector<FileRows> files_to_compare(const Work& work, const Intake& intake) {
  std::vector<FileRows> files;
  for (const FoundFile& file : intake.files) {
    const bool was_read = file.outcome == FoundFile::Outcome::read;
    const Reading earlier = last_reading(work, file).value_or(Reading());
    files.push_back(rows_of_file(file.item.path, file.parameters, was_read ? file.reading : earlier));
    if (!file.known) continue;
    files.back().settled = work.keeps_old_rows() && earlier.rows > 0 && !work.previous.files[*file.known].is_copy;
  }
  for (const KnownFile* file : retained_files(work, intake)) {
    if (file->is_copy) continue;
    files.push_back(rows_of_file(file->path, file->parameters, *file->reading));
    files.back().settled = files.back().is_gone = true;
  }
  return files;
}

}  // namespace

std::vector<FoundFile*> judge_copies(const Work& work, Intake& intake) {
  // Where rows replace each other by their own values, a copy changes nothing, and a later version is a correction.
  const bool is_harmless = work.replaces_by_key() && !work.settings.is_keyed_by_file();
  const std::vector<FileRows> files = files_to_compare(work, intake);
  Copies copies = is_harmless ? Copies{std::vector<bool>(files.size())} : find_copies(files);
  work.settings.reading.drop_accepted(copies.findings);
  work.add_or_throw(std::move(copies.findings), Failure::failed);

  std::vector<FoundFile*> wanted;
  for (std::size_t i = 0; i < intake.files.size(); ++i) {
    FoundFile& file = intake.files[i];
    file.is_copy = copies.left_out[i];
    if (file.is_copy) file.parts.clear();
    if (file.is_copy || !file.known || !work.previous.files[*file.known].is_copy) continue;
    file.is_copy = file.outcome != FoundFile::Outcome::read && file.outcome != FoundFile::Outcome::unchanged;
    file.needs_rows = !file.is_copy && file.parts.empty();
    if (file.needs_rows) wanted.push_back(&file);
  }
  return wanted;
}

}  // namespace sheaf
