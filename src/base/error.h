// The one exception that Sheaf throws for anything a user can cause or cure. It carries findings, and is caught where
// a decision is due: around one file, one run, one command. Any other exception is a bug of ours.
#pragma once

#include <exception>
#include <stop_token>
#include <string>

#include "base/finding.h"

namespace sheaf {

enum class Failure {
  failed,     // Exit status 1.
  bad_file,   // A file cannot be read as a table: the only failure that `on_error: skip` passes over. Status 1.
  refused,    // The table was read, and a policy keeps it from being published. Status 1.
  usage,      // Status 2.
  try_later,  // Throttled, unreachable or already running. Status 75.
  cancelled,  // Status 130.
};

class Error : public std::exception {
 public:
  Error(Failure failure, Findings findings);
  Error(Failure failure, Finding finding);

  Failure failure() const { return failure_; }
  // At least one is an error. Warnings and notices that were found on the way may come with it.
  const Findings& findings() const { return findings_; }
  Findings& findings() { return findings_; }
  const char* what() const noexcept override { return summary_.c_str(); }

 private:
  Failure failure_;
  Findings findings_;
  std::string summary_;
};

// The `status` and `findings` of a command or job that it stopped, and `retry` if that is worth while.
Json failure_report(const Error& error);

[[noreturn]] void fail(std::string code, std::string message, std::string remedy, Place place = {}, Fixes fixes = {});
[[noreturn]] void fail_file(std::string code, std::string message, std::string remedy, Place place = {},
                            Fixes fixes = {});
[[noreturn]] void fail_usage(std::string code, std::string message, std::string remedy, Place place = {},
                             Fixes fixes = {});
[[noreturn]] void fail_later(std::string code, std::string message, std::string remedy, Place place = {},
                             Fixes fixes = {});

// Reports errno. `action` reads "write /data/x.parquet".
[[noreturn]] void fail_system(const std::string& action);

[[noreturn]] void fail_cancelled();

inline void throw_if_cancelled(const std::stop_token& stop) {
  if (stop.stop_requested()) fail_cancelled();
}

}  // namespace sheaf
