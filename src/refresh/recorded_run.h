// The last stage of a run, and the frame around all of them: the lock, the record in the catalog, the one commit point.
#pragma once

#include <functional>

#include "refresh/assemble.h"
#include "store/snapshots.h"

namespace sheaf {

// What a run wants committed. The files that it names are on the disk.
struct Publication {
  std::optional<Version> version;  // Without number, run and time. Nothing when the table stays as it is.
  std::string manifest;
  std::optional<Micros> last_refresh;
  bool schedule_paused = false;
  std::vector<UsedFile> files;
  Findings warnings;
};

// What `step` throws, as an Error, so that a run is recorded and reported however it ends.
std::optional<Error> failure_of(const std::function<void()>& step);

// One refresh, rollback or forget. Call lock(), start() and one function of refresh.h, then finish() with whatever
// those threw. The lock is held until this is destroyed.
class RecordedRun {
 public:
  RecordedRun(Home& home, Datasource datasource, const std::string& action, const RunRequest& request);

  // Takes the datasource's lock, and reads the datasource again: decide from datasource() whether the run may start.
  void lock();
  // Records the run. False if its job has been committed already, in which case report() holds that run.
  bool start(InputRights rights);
  // Commits what `act` returns. Its Work has no previous snapshot yet.
  void publish(const std::function<Publication(Work&)>& act);
  // Records a failure, and tidies the folder. True if the run was recorded and not cancelled, and no later one has
  // replaced it, so that its version may be delivered.
  bool finish(std::optional<Error> failure);

  const Datasource& datasource() const { return datasource_; }
  RunReport& report() { return report_; }

 private:
  Datasource datasource_;
  RunReport report_;
  Work work_;
  std::optional<DatasourceLock> lock_;
};

// A run without lock, record or commit, and with its scratch files in the temporary folder.
RunReport trial_run(Home& home, const Datasource& datasource, const RunRequest& request, const InputRights& rights,
                    const std::function<void(Work&)>& act);

// Gives the table and its manifest their lasting names and syncs them, as far as they differ from the previous ones.
Publication save(const Work& work, Assembled& assembled);

std::vector<UsedFile> used_files(const Manifest& manifest);

// Leaves on the run the findings that are neither accepted nor known, errors first. Gives the hashes of all.
std::vector<std::string> sort_findings(const Work& work);

}  // namespace sheaf
