// What a snapshot was made from. It lets the next run use the snapshot as its cache, and traces any value to its cell.
// A manifest file is never changed: a run that learns something writes a new one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "store/history.h"
#include "table/stack.h"

namespace sheaf {

enum class FileState {
  fresh,
  stale,     // Broken or deferred: the table has its earlier rows, if any, and the next run tries it again.
  retained,  // No longer matched, and its rows stay.
};

// One successful reading of a file.
struct Reading {
  std::string tag;
  std::int64_t size = 0;
  Micros modified_at = 0;
  // RefreshSettings::rules_for(). Empty once its rows in the table have been made to follow other settings.
  std::string rules;
  std::string content;  // A digest of the bytes.
  std::string digest;   // A digest of the rows that they gave.
  std::int64_t rows = 0;

  // The same bytes give other rows after a change of settings, and the same rows can be saved as other bytes.
  bool same_content(const Reading& other) const { return digest == other.digest || content == other.content; }
  bool operator==(const Reading&) const = default;
};

// Why a file was skipped. It is not fetched again while its tag and rules stay the same.
struct Breakage {
  std::string tag;
  std::string rules;
  Finding warning;  // Without the file's name, which can change.

  bool operator==(const Breakage&) const = default;
};

// In append_by_key, the rows of a file's last reading whose keys other files have brought since. The table no longer
// has them, so these hashes are all that can tell whether a later edit of the file touched them.
struct ReplacedRows {
  std::int64_t rows = 0;
  std::uint64_t sum = 0;              // Of the rows' hashes.
  std::uint64_t columns = 0;          // A hash of the names of their columns.
  std::vector<std::uint64_t> groups;  // The same sum for each key. Empty if there are too many keys to list.

  bool operator==(const ReplacedRows&) const = default;
};

struct KnownFile {
  std::string path;
  std::string id;
  std::vector<Parameter> parameters;
  FileState state = FileState::fresh;
  std::optional<Reading> reading;  // The last that was applied.
  std::optional<Breakage> breakage;
  bool vanished = false;  // It was looked for where it should be, and is not there.
  std::string moved_to;   // Where it went then, if the store could say.
  bool foreign = false;   // It came through another connection, so its ID means nothing to this one.
  bool is_copy = false;   // Another file has the same rows, so the table has none of this one.
  ReplacedRows replaced;

  bool operator==(const KnownFile&) const = default;
};

// Rows that follow each other in the snapshot and came from one sheet in one reading.
struct StoredPart {
  std::size_t file = 0;
  Micros modified_at = 0;
  bool latest = true;  // From the file's last reading, rather than an earlier one.
  std::int64_t first_row = 0;
  Part part;

  bool operator==(const StoredPart&) const = default;
};

struct Manifest {
  // The settings that it was made under.
  std::string connection_id;
  std::string source;
  std::string rules;
  Json shaping = Json::object();
  std::vector<std::string> origin_columns;
  bool keeps_old_rows = false;
  std::vector<std::string> keys;  // In append_by_key.

  std::string digest;
  std::vector<Column> columns;
  std::vector<KnownFile> files;
  std::vector<UsedFile> inputs;         // The versions of other tables that it was made from.
  std::vector<StoredPart> parts;        // In the order of the rows.
  Findings findings;                    // Of the files and their stacking.
  std::vector<std::string> reported;    // A hash of each finding of the run, in order.
  std::vector<std::string> kept_rules;  // A hash of each rule of the contract that the table keeps, in order.
  Findings key_findings;                // Repeated and blank keys in the table.
  // Every warning that holds for the table, accepted or not: those above, and those of the run.
  Findings warnings;
  // The columns that someone last asked for or accepted. A difference from them stands as a warning.
  std::vector<Column> expected_columns;

  std::int64_t rows() const;
  // Of a file that the last run found. Empty if it found none.
  std::string last_id() const;
  // The part that holds this row of the table.
  const StoredPart& part_at(std::int64_t row) const;
  // For each of `files`, the parts of its last reading.
  std::vector<std::vector<const StoredPart*>> latest_parts_by_file() const;
  bool operator==(const Manifest&) const = default;
};

Origin origin_of(const KnownFile& file, const StoredPart& stored);

// A `newer_format` Error if a later release wrote it, and a `snapshot_damaged` one if it cannot be read.
Manifest read_manifest(const std::string& path);
// It does not sync: Storage::keep() does.
void write_manifest(const Manifest& manifest, const std::string& path);

// `what` reads "the manifest /path cannot be read".
[[noreturn]] void fail_damaged_snapshot(const std::string& what);

}  // namespace sheaf
