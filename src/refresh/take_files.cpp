// Reads the files that changed, and makes sure that each held still meanwhile.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "base/text.h"
#include "refresh/intake.h"
#include "table/reading/read_file.h"
#include "table/reading/read_table.h"

namespace sheaf {
namespace {

using Outcome = FoundFile::Outcome;

void defer(FoundFile& file, std::string message, std::string remedy) {
  file.outcome = Outcome::deferred;
  file.warning = make_warning("file_deferred", std::move(message), std::move(remedy));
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
std::vector<FoundFile*> read_once(const Work& work, TableSource& source, const std::vector<FoundFile*>& files) {
  const auto items = std::ranges::to<std::vector>(files | std::views::transform(&FoundFile::item));
  stage_files(work, source, files);
  const std::vector<std::optional<std::string>> tags = source.current_tags(items);
  std::vector<FoundFile*> unsteady;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const bool is_steady = files[i]->outcome != Outcome::unsteady && tags[i] == items[i].tag;
    if (is_steady && files[i]->outcome != Outcome::being_written) continue;
    if (is_steady) {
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

// A second reading in one run: a file that does not hold still waits for the next.
void read_or_defer(const Work& work, TableSource& source, const std::vector<FoundFile*>& files) {
  for (FoundFile* file : read_once(work, source, files)) {
    defer(*file, "it kept changing while it was being fetched.", "The next refresh will take it.");
  }
}

// Brings the item up to date, under the path that the listing gave. False if the file is gone.
bool find_again(TableSource& source, Item& item) {
  std::optional<Item> now = source.look_up(item.id, item.path);
  if (!now) return false;
  now->path = item.path;
  item = std::move(*now);
  return true;
}

void read_changed_files(const Work& work, TableSource& source, Intake& intake) {
  std::vector<FoundFile*> wanted;
  for (FoundFile& file : intake.files) {
    if (!source.traits().has_cheap_tags || needs_reading(work, file)) wanted.push_back(&file);
  }
  std::vector<FoundFile*> again;
  for (FoundFile* file : read_once(work, source, wanted)) {
    if (find_again(source, file->item)) {
      again.push_back(file);
    } else {
      work.add(make_notice("file_removed", "it was removed while the run was reading it.", "Nothing needs doing.",
                           {.file = file->item.path}));
      if (file->known) intake.vanished[*file->known] = "";
    }
  }
  read_or_defer(work, source, again);
  std::erase_if(intake.files, [](const FoundFile& file) { return file.outcome == Outcome::unsteady; });
}

// Reads again the files whose rows were left out as an old file's, and that are no rename of it.
void read_lookalikes(const Work& work, TableSource& source, Intake& intake) {
  std::vector<FoundFile*> copies;
  for (FoundFile& file : intake.files) {
    file.needs_rows = file.outcome == Outcome::read && file.parts.empty() && !has_applied_content(work, file);
    if (file.needs_rows) copies.push_back(&file);
  }
  read_or_defer(work, source, copies);
}

}  // namespace

Intake take_files(const Work& work, TableSource& source) {
  Intake intake = find_files(work, source);
  read_changed_files(work, source, intake);
  if (work.keeps_old_rows()) {
    recognise_renames(work, source, intake);
    read_lookalikes(work, source, intake);
  }
  note_submissions(work, intake);
  conclude_intake(work, intake);
  if (const std::vector<FoundFile*> no_longer_copies = judge_copies(work, intake); !no_longer_copies.empty()) {
    read_or_defer(work, source, no_longer_copies);
    conclude_intake(work, intake);
  }
  if (work.keeps_old_rows()) refuse_edited_renames(work, source, intake);
  return intake;
}

}  // namespace sheaf
