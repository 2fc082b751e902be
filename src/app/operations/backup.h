// A backup is a folder, the same for both forms of installation: docs/reference/operations.md describes it.
#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>

#include "app/context.h"
#include "base/finding.h"

namespace sheaf {

struct BackupRequest {
  std::string folder;
  std::stop_token stop;
  std::function<void(std::int64_t done, std::int64_t total)> progress;  // In files.
  bool with_key = false;  // For a backup: put the key to the secrets in it.
  std::string key_file;   // For a restore: where that key is, if not in the backup.
};

struct BackupReport {
  std::int64_t datasources = 0;
  std::int64_t files = 0;
  std::int64_t bytes = 0;
  bool holds_key = false;
  Findings findings;  // With an error, the backup was still made, of all that is left.
};

// Of one moment, while refreshes go on. The folder must not exist, and appears whole or not at all.
BackupReport back_up(const Context& context, const BackupRequest& request);

// Only into an installation that holds nothing. It is left so if anything fails. Its schedules and deliveries then wait
// for resume().
BackupReport restore(const Context& context, const BackupRequest& request);

// Lets them go on. For administrators. False if nothing was waiting.
bool resume(const Context& context);

}  // namespace sheaf
