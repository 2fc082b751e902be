// The first stage of a run: which files there are, and the rows of those that changed.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "connectors/table_source.h"
#include "refresh/work.h"

namespace sheaf {

// A file that this run found.
struct FoundFile {
  enum class Outcome {
    unchanged,  // It was not read.
    read,
    broken,
    deferred,
    being_written,  // Like `unsteady`, and it is to be deferred unless its tag has changed.
    unsteady,       // It changed or went while it was fetched. No found file is left so once the intake has ended.
  };

  Item item;
  std::vector<Parameter> parameters;
  std::optional<std::size_t> known;  // The same file among the previous manifest's.
  Outcome outcome = Outcome::unchanged;
  Reading reading;                 // When it was read.
  std::vector<PlannedPart> parts;  // Its rows then, unless they are those that an append mode has already applied.
  bool needs_rows = false;         // Keep them even if they look so.
  bool is_correction = false;      // `known` is another file, which it replaces under `latest_per`.
  bool has_grown = false;          // Its bytes are those that were last applied, and more lines.
  bool is_copy = false;            // As in KnownFile.
  // For a file that has lost rows to other files and was read again: those rows as this reading gives them.
  ReplacedRows replaced;
  Findings errors;  // When it was just found broken.
  Finding warning;  // When it is broken or deferred.
};

struct Intake {
  std::vector<FoundFile> files;  // In the order of their paths.
  // Known files that are not where they should be, each with where it went, if the store can say.
  std::map<std::size_t, std::string> vanished;
  std::string broken_link;  // One that leads nowhere, on the way to some of those.
  std::vector<MissingFile> missing;
  std::vector<UsedFile> inputs;  // See SourceListing.

  // The places of the previous manifest's files that are among `files`.
  std::set<std::size_t> known_found() const;
};

// The known files that were not found, and whose last reading an append mode keeps. None in snapshot mode.
std::vector<const KnownFile*> retained_files(const Work& work, const Intake& intake);

// What the previous manifest has of the file.
std::optional<Reading> last_reading(const Work& work, const FoundFile& file);

// These throw when the run cannot go on: no file, a broken one without `on_error: skip`, a store that does not answer.
Intake take_files(const Work& work, TableSource& source);

// The first half of take_files(): it lists, and reads nothing.
Intake find_files(const Work& work, TableSource& source);

// Applies `latest_per`.
void keep_latest_files(const Work& work, Intake& intake);

// Sets the report's grid of submissions from the files as they are known so far.
void note_submissions(const Work& work, const Intake& intake);

// Leaves out the files that are copies of others, and refuses those that may be. Returns the files that were left out
// before and no longer are, which must be read.
std::vector<FoundFile*> judge_copies(const Work& work, Intake& intake);

// Reads files in parallel into one new table, and sets their outcomes.
void stage_files(const Work& work, TableSource& source, const std::vector<FoundFile*>& files);

// In an append mode, tells renamed files from new ones, and reports them.
void recognise_renames(const Work& work, TableSource& source, Intake& intake);
// Refuses a new file that may be a file that has just gone, renamed and edited: its rows would count twice.
void refuse_edited_renames(const Work& work, const TableSource& source, const Intake& intake);

// Whether the file was read, and holds what was last applied from it.
bool has_applied_content(const Work& work, const FoundFile& file);

// Counts the outcomes on the report, then throws the errors of all broken files, unless they are to be skipped.
void conclude_intake(const Work& work, const Intake& intake);

}  // namespace sheaf
