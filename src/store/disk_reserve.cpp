#include "store/disk_reserve.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace sheaf {
namespace {

constexpr std::int64_t kReserveStep = 256 << 10;
constexpr std::int64_t kLargestReserve = 64 << 20;

std::string reserve_path(const Home& home) { return home.path() + "/reserve"; }

std::int64_t bytes_in_file(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 ? status.st_size : 0;
}

}  // namespace

void fill_reserve(const Home& home) {
  if (home.is_shared()) return;
  // A journal holds each page of the catalog at most once.
  const std::int64_t steps = bytes_in_file(home.path() + "/catalog.db") / kReserveStep + 2;
  const std::int64_t wanted = std::min(steps * kReserveStep, kLargestReserve);
  std::int64_t held = bytes_in_file(reserve_path(home));
  if (held >= wanted) return;
  const int file = ::open(reserve_path(home).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) return;
  // In steps, so that a disk that is still full gives back most of what was lent.
  while (held < wanted && ::posix_fallocate(file, held, kReserveStep) == 0) held += kReserveStep;
  ::close(file);
}

ReserveLoan::ReserveLoan(const Home& home) : home_(home) {
  if (!home.is_shared()) ::unlink(reserve_path(home).c_str());
}

}  // namespace sheaf
