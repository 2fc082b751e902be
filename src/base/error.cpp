#include "base/error.h"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace sheaf {

Error::Error(Failure failure, Findings findings) : failure_(failure), findings_(std::move(findings)) {
  for (const Finding& finding : findings_) {
    if (finding.severity == Severity::error && summary_.empty()) summary_ = describe(finding);
  }
}

Error::Error(Failure failure, Finding finding) : Error(failure, Findings{std::move(finding)}) {}

Json failure_report(const Error& error) {
  Json report = {{"status", error.failure() == Failure::cancelled ? "cancelled" : "failed"}};
  if (error.failure() == Failure::try_later) report["retry"] = true;
  report["findings"] = error.findings();
  return report;
}

void fail(std::string code, std::string message, std::string remedy, Place place, Fixes fixes) {
  throw Error(Failure::failed, Finding{Severity::error, std::move(code), std::move(message), std::move(remedy),
                                       std::move(place), 0, std::move(fixes)});
}

void fail_file(std::string code, std::string message, std::string remedy, Place place, Fixes fixes) {
  throw Error(Failure::bad_file, Finding{Severity::error, std::move(code), std::move(message), std::move(remedy),
                                         std::move(place), 0, std::move(fixes)});
}

void fail_usage(std::string code, std::string message, std::string remedy, Place place, Fixes fixes) {
  throw Error(Failure::usage, Finding{Severity::error, std::move(code), std::move(message), std::move(remedy),
                                      std::move(place), 0, std::move(fixes)});
}

void fail_later(std::string code, std::string message, std::string remedy, Place place, Fixes fixes) {
  throw Error(Failure::try_later, Finding{Severity::error, std::move(code), std::move(message), std::move(remedy),
                                          std::move(place), 0, std::move(fixes)});
}

void fail_system(const std::string& action) {
  const int number = errno;
  std::string message = fmt::format("could not {}: {}.", action, std::generic_category().message(number));
  if (number == ENOSPC || number == EDQUOT || number == EFBIG) {
    fail("disk_full", std::move(message), "Free some space on that disk, and try again.");
  }
  fail("file_access", std::move(message), "Check that the path exists and that this user may use it.");
}

void fail_cancelled() { throw Error(Failure::cancelled, make_error("cancelled", "interrupted.", "Run it again.")); }

}  // namespace sheaf
