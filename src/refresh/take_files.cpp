// Reads the files that changed, and makes sure that each held still meanwhile.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/digest.h"
#include "base/text.h"
#include "connectors/files/downloads.h"
#include "refresh/intake.h"
#include "connectors/files/unfinished_file.h"
#include "table/read_table.h"

namespace sheaf {
namespace {

using Outcome = FoundFile::Outcome;

void add_bytes(Digest& digest, const File& file, std::int64_t offset, std::int64_t end) {
  std::array<char, 64 << 10> buffer;
  while (const std::size_t count =
             file.read_at(offset, std::span(buffer).first(std::min(std::ssize(buffer), end - offset)))) {
    digest.add_bytes(buffer.data(), count);
    offset += static_cast<std::int64_t>(count);
  }
}

// Gives the digest of the file's bytes, and notes on the way whether it has only grown.
std::string digest_content(const Work& work, FoundFile& found, const File& file) {
  const std::optional<Reading> applied = found.known ? work.previous.files[*found.known].reading : std::nullopt;
  const std::int64_t old_size = applied ? std::min(applied->size, file.size()) : 0;
  Digest digest;
  add_bytes(digest, file, 0, old_size);
  found.has_grown = old_size > 0 && digest.hex() == applied->content && has_line_break(file, old_size - 1);
  add_bytes(digest, file, old_size, file.size());
  return digest.hex();
}

void defer(FoundFile& file, std::string message, std::string remedy) {
  file.outcome = Outcome::deferred;
  file.warning = make_warning("file_deferred", std::move(message), std::move(remedy));
}

void defer_unsteady(FoundFile& file) {
  defer(file, "it kept changing while it was being fetched.", "The next refresh will take it.");
}

// Whether to read a file although its tag may be the same.
bool is_doubted(const Work& work, const Item& item) {
  // What an append mode kept of a file need not be all that it holds.
  if (work.previous.keeps_old_rows && !work.keeps_old_rows()) return true;
  const std::optional<Micros> last = work.datasource.last_refresh;
  return work.request.full || !work.has_same_source() ||
         (work.settings.lookback > 0 && last && item.modified_at >= *last - work.settings.lookback);
}

// Returns true if the file must be read. If not, records why: it is unchanged, still broken, or too recent.
bool needs_reading(const Work& work, FoundFile& file) {
  const Item& item = file.item;
  // A time far ahead is a wrong clock, and no sign of writing.
  const bool is_settling = std::abs(work.now() - item.modified_at) < work.settings.settle;
  if (file.known && (is_settling ? work.has_same_source() : !is_doubted(work, item))) {
    const KnownFile& known = work.previous.files[*file.known];
    const auto describes = [&](const auto& record) {
      return record && known.id == item.id && record->tag == item.tag &&
             record->rules == work.settings.rules_for(item.path);
    };
    if (known.state != FileState::stale && describes(known.reading)) return false;
    if (work.settings.reading.skip_bad_files && describes(known.breakage)) {
      file.outcome = Outcome::broken;
      file.warning = known.breakage->warning;
      return false;
    }
  }
  if (!is_settling) return true;
  defer(file,
        fmt::format("it was modified at {}, within settle_seconds, so it may still be being written.",
                    format_utc_timestamp(item.modified_at)),
        "A later refresh will take it.");
  return false;
}

// Reads the files, and returns those that changed or went meanwhile, whose rows and errors it has dropped.
std::vector<FoundFile*> read_once(const Work& work, FileStore& store, const std::vector<FoundFile*>& files) {
  const std::stop_token& stop = work.request.effort.stop;
  std::vector<Item> items;
  items.reserve(files.size());
  for (const FoundFile* file : files) items.push_back(file->item);
  std::vector<char> is_being_written(files.size());
  Downloads downloads(store, items, work.scratch_folder, stop);
  stage_files(work, files, [&](std::size_t index, PartSink& sink, const Effort& effort) -> std::optional<std::string> {
    std::optional<File> file = downloads.take(index);
    if (!file) return std::nullopt;
    if (work.settings.awaits_writers && is_unfinished(store, items[index], *file, work.home.clock(), effort.stop)) {
      is_being_written[index] = 1;
      return std::nullopt;
    }
    std::string content = digest_content(work, *files[index], *file);
    const std::string& path = items[index].path;
    read_file(std::move(*file), path, work.settings.reading.for_file(path), sink, effort);
    return content;
  });
  const std::vector<std::optional<std::string>> tags = current_tags(store, items, stop);
  std::vector<FoundFile*> unsteady;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (files[i]->outcome != Outcome::unsteady && tags[i] == items[i].tag) continue;
    if (is_being_written[i] != 0 && tags[i] == items[i].tag) {
      defer(*files[i], "it is still being written.",
            "A later refresh will take it. If the file is complete as it stands, set settle_seconds: 0.");
      continue;
    }
    files[i]->outcome = Outcome::unsteady;
    files[i]->parts.clear();
    files[i]->errors.clear();
    unsteady.push_back(files[i]);
  }
  return unsteady;
}

// Brings the item up to date, under the path that the listing gave. False if the file is gone.
bool find_again(const Work& work, FileStore& store, Item& item) {
  std::optional<Item> now = store.describe(item.id, work.request.effort.stop);
  if (!now) now = store.find(item.path, work.request.effort.stop);
  if (!now || now->is_folder) return false;
  now->path = item.path;
  item = std::move(*now);
  return true;
}

void read_changed_files(const Work& work, FileStore& store, Intake& intake) {
  std::vector<FoundFile*> wanted;
  for (FoundFile& file : intake.files) {
    if (needs_reading(work, file)) wanted.push_back(&file);
  }
  std::vector<FoundFile*> again;
  for (FoundFile* file : read_once(work, store, wanted)) {
    if (find_again(work, store, file->item)) {
      again.push_back(file);
    } else {
      work.add(make_notice("file_removed", "it was removed while the run was reading it.", "Nothing needs doing.",
                           {.file = file->item.path}));
      if (file->known) intake.vanished[*file->known] = "";
    }
  }
  for (FoundFile* file : read_once(work, store, again)) defer_unsteady(*file);
  std::erase_if(intake.files, [](const FoundFile& file) { return file.outcome == Outcome::unsteady; });
}

// Reads again the files whose rows were left out as an old file's, and that are no rename of it.
void read_copies(const Work& work, FileStore& store, Intake& intake) {
  std::vector<FoundFile*> copies;
  for (FoundFile& file : intake.files) {
    file.needs_rows = file.outcome == Outcome::read && file.parts.empty() && !has_applied_content(work, file);
    if (file.needs_rows) copies.push_back(&file);
  }
  for (FoundFile* file : read_once(work, store, copies)) defer_unsteady(*file);
}

}  // namespace

Intake take_files(const Work& work, FileStore& store) {
  Intake intake = find_files(work, store);
  read_changed_files(work, store, intake);
  if (work.keeps_old_rows()) {
    recognise_renames(work, store, intake);
    read_copies(work, store, intake);
  }
  conclude_intake(work, intake);
  if (work.keeps_old_rows()) refuse_edited_renames(work, store, intake);
  return intake;
}

}  // namespace sheaf
