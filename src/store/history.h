// A datasource's versions and runs, as the catalog keeps them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "store/catalog.h"
#include "table/column_type.h"

namespace sheaf {

// Beyond these, only the runs that made a kept version stay.
inline constexpr std::int64_t kKeptRuns = 200;

struct Version {
  std::int64_t number = 0;
  std::int64_t run = 0;  // The number of the run that made it.
  Micros created_at = 0;
  std::int64_t rows = 0;
  std::vector<Column> columns;
  std::string snapshot;  // Names of files in the datasource's folder. A rollback shares those of the old version.
  std::string manifest;
  std::optional<Micros> last_refresh;  // The datasource's when it was made, which a rollback restores.
  std::string checksum;                // Its content_digest(). Empty for a version of 0.1.0.
};

enum class RunStatus { running, succeeded, unchanged, failed, refused, cancelled };

const char* status_name(RunStatus status);
inline bool is_success(RunStatus status) { return status == RunStatus::succeeded || status == RunStatus::unchanged; }

struct FileCounts {
  std::int64_t matched = 0;
  std::int64_t read = 0;
  std::int64_t reused = 0;
  std::int64_t skipped = 0;   // Broken or deferred, with no earlier rows.
  std::int64_t stale = 0;     // Broken or deferred, so its earlier rows stay.
  std::int64_t retained = 0;  // No longer matched, and its rows stay.
};

void to_json(Json& json, const FileCounts& counts);

// With the exact names of the types, as the catalog and manifests keep them.
Json columns_to_json(const std::vector<Column>& columns);
std::vector<Column> columns_from_json(const Json& json);

// How a run left one of the datasource's destinations.
struct Delivery {
  std::string connection;
  std::string target;                    // The table or the path.
  RunStatus status = RunStatus::failed;  // `unchanged` if it had this version already.
  bool retry = false;
  std::int64_t version = 0;
  Findings findings;
};

void to_json(Json& json, const Delivery& delivery);
void from_json(const Json& json, Delivery& delivery);

struct Run {
  std::string id;
  std::int64_t number = 0;  // 1, 2, ... within its datasource.
  std::string action;       // "refresh", "rollback" or "forget"
  std::string actor;        // Who or what started it.
  RunStatus status = RunStatus::running;
  bool retry = false;  // It failed, and is worth trying later.
  Micros started_at = 0;
  std::optional<Micros> finished_at;
  std::int64_t version = 0;  // The current one when it ended, and that one's rows.
  std::int64_t rows = 0;
  FileCounts files;
  Findings findings;                // The errors, and what the last successful run had not found.
  std::int64_t known_findings = 0;  // How many more there were.
  std::vector<Delivery> deliveries;
};

// The version of a file whose rows a run's table holds.
struct UsedFile {
  std::string path;
  std::string tag;
  Micros modified_at = 0;

  auto operator<=>(const UsedFile&) const = default;
};

// For a list: of all these datasources at once, by their IDs.
std::map<std::string, Version> current_versions(Catalog& catalog, const std::vector<std::string>& ids);
std::map<std::string, Run> last_runs(Catalog& catalog, const std::vector<std::string>& ids);

// What the catalog knows of a table's health. Each part can be older than the last run.
struct Standing {
  Findings warnings;                 // See Manifest::warnings.
  std::optional<Run> last_refresh;   // The last one that ran to its end: not a cancelled one.
  std::optional<Run> last_delivery;  // The last run that tried to deliver, if it has destinations now.
};

std::map<std::string, Standing> standings(Catalog& catalog, const std::vector<Datasource>& datasources);

class History {
 public:
  History(Catalog& catalog, const Datasource& datasource);

  // Those that are kept, the newest first.
  std::vector<Version> versions();
  // The current one for 0. An Error says which versions there are, or that it has never been refreshed.
  Version version(std::int64_t number = 0);
  // The newest first. A run whose process died says `running` until mark_dead_runs() in snapshots.h.
  std::vector<Run> runs(std::int64_t most);
  Run run(std::int64_t number);
  // Empty for a run that did not succeed.
  std::vector<UsedFile> used_files(const Run& run);

  // The rest is for whoever holds the datasource's lock.
  // `job` is the ID of the server's job that it belongs to, or empty.
  Run start_run(const std::string& action, const std::string& actor, const std::string& job, Micros now);
  std::optional<Run> committed_run_of(const std::string& job);
  // False, and nothing is written, if it has been marked as ended meanwhile.
  bool finish_run(const Run& run);
  void fail_unfinished_runs();
  void record_used_files(const Run& run, std::vector<UsedFile> files);
  void add_version(const Version& version);
  // Writes the version, manifest, last_refresh and schedule_paused of `next`. False, and nothing is written, if the
  // datasource's settings or version are no longer those of `base`.
  bool advance(const Datasource& base, const Datasource& next);
  // Those that stand for the table from now on: see Manifest::warnings.
  void set_warnings(const Findings& warnings);
  // The grid that its last refresh found, whether or not that succeeded: see SubmissionGrid. Null before the first.
  Json submissions();
  void set_submissions(const Json& grid);
  // Drops all but the last `versions` versions, and the oldest runs.
  void trim(std::int64_t versions);
  // Ends the few minutes for which a snapshot stays after it has been replaced.
  void forget_replaced_snapshots();

 private:
  Database& database_;
  std::string id_;
  std::string name_;
};

}  // namespace sheaf
