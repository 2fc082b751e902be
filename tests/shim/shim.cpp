// Loaded into the real program with LD_PRELOAD, to make the machine misbehave. The end-to-end tests compile it.
//
//   SHIM_FAULT=kill|full|once  at step SHIM_STEP: die by SIGKILL, find the disk full from then on, or fail only then
//   SHIM_AFTER=<name>          count steps only from the first mkdirat() of this name, and none for SQLite's pages
//   SHIM_PAUSE=1               stop by SIGSTOP before the first rename that must not replace a file
//   SHIM_DISK=<folder>         let the files in this folder hold at most SHIM_ROOM bytes together
//   SHIM_NOW=<seconds>         start the wall clock at this time
//   SHIM_CLOCK=<link>          stop the wall clock at the seconds that this symbolic link names at each reading
//
// A step is a call that makes or changes a file or folder, or syncs one. The shim says "shim: hit" when the step comes.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

namespace {

long steps = 0;
bool has_passed_mark = false;

bool is_fault(const char* name) {
  const char* fault = getenv("SHIM_FAULT");
  return fault != nullptr && strcmp(fault, name) == 0;
}

// Removing and syncing still work on a full disk.
bool fails(bool needs_room) {
  const char* chosen = getenv("SHIM_STEP");
  if (chosen == nullptr || (!has_passed_mark && getenv("SHIM_AFTER") != nullptr)) return false;
  const long past = __atomic_add_fetch(&steps, 1, __ATOMIC_SEQ_CST) - atol(chosen);
  if (past == 0) syscall(SYS_write, STDERR_FILENO, "shim: hit\n", 10);
  if (past >= 0 && is_fault("kill")) raise(SIGKILL);
  const bool failing = (past == 0 && is_fault("once")) || (past >= 0 && needs_room && is_fault("full"));
  if (failing) errno = ENOSPC;
  return failing;
}

bool is_file(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

thread_local long used_bytes = 0;

int add_size(const char* /*path*/, const struct stat* status, int kind, FTW* /*place*/) {
  if (kind == FTW_F) used_bytes += status->st_size;
  return 0;
}

// Whether the file is in SHIM_DISK, and has no room there to grow to `end`.
bool lacks_room(int file, off_t end) {
  const char* disk = getenv("SHIM_DISK");
  char link[32] = {}, path[4096] = {};
  struct stat status{};
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  if (disk == nullptr || readlink(link, path, sizeof path - 1) < 0 || strstr(path, disk) != path) return false;
  if (fstat(file, &status) != 0 || end <= status.st_size) return false;
  used_bytes = end - status.st_size;
  nftw(disk, add_size, 8, FTW_PHYS);
  errno = ENOSPC;
  return used_bytes > atol(getenv("SHIM_ROOM"));
}

bool is_new(const char* path) { return access(path, F_OK) != 0; }

}  // namespace

#define REAL(name) reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name))

extern "C" {

ssize_t write(int file, const void* bytes, size_t size) {
  return is_file(file) && (fails(true) || lacks_room(file, lseek(file, 0, SEEK_CUR) + size))
             ? -1
             : REAL(write)(file, bytes, size);
}
ssize_t pwrite(int file, const void* bytes, size_t size, off_t at) {
  const bool is_step = getenv("SHIM_AFTER") == nullptr;
  return (is_step && fails(true)) || lacks_room(file, at + size) ? -1 : REAL(pwrite)(file, bytes, size, at);
}
ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t at) { return pwrite(file, bytes, size, at); }
int posix_fallocate(int file, off_t at, off_t size) {
  return lacks_room(file, at + size) ? ENOSPC : REAL(posix_fallocate)(file, at, size);
}
int ftruncate(int file, off_t size) { return fails(false) ? -1 : REAL(ftruncate)(file, size); }
int ftruncate64(int file, off64_t size) { return ftruncate(file, size); }
int fsync(int file) { return fails(false) ? -1 : REAL(fsync)(file); }
int fdatasync(int file) { return fails(false) ? -1 : REAL(fdatasync)(file); }
int rename(const char* from, const char* to) { return fails(false) ? -1 : REAL(rename)(from, to); }
int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  static bool has_paused = false;
  if (getenv("SHIM_PAUSE") != nullptr && !has_paused) has_paused = raise(SIGSTOP) == 0;
  return fails(false) ? -1 : REAL(renameat2)(from_folder, from, to_folder, to, flags);
}
int mkdirat(int folder, const char* name, mode_t mode) {
  if (const char* mark = getenv("SHIM_AFTER")) has_passed_mark |= strcmp(name, mark) == 0;
  return REAL(mkdirat)(folder, name, mode);
}
int unlink(const char* path) { return fails(false) ? -1 : REAL(unlink)(path); }
int mkdir(const char* path, mode_t mode) { return is_new(path) && fails(true) ? -1 : REAL(mkdir)(path, mode); }
int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return (flags & O_CREAT) != 0 && is_new(path) && fails(true) ? -1 : REAL(open)(path, flags, mode);
}
int open64(const char* path, int flags, ...) __attribute__((alias("open")));
int symlink(const char* target, const char* path) { return fails(true) ? -1 : REAL(symlink)(target, path); }

int clock_gettime(clockid_t clock, timespec* time) {
  const int status = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  if (const char* link = getenv("SHIM_CLOCK"); clock == CLOCK_REALTIME && link != nullptr) {
    char seconds[32] = {};
    if (readlink(link, seconds, sizeof seconds - 1) > 0) *time = {atol(seconds), 0};
    return status;
  }
  const char* start = getenv("SHIM_NOW");
  if (clock != CLOCK_REALTIME || start == nullptr) return status;
  static const time_t shift = atol(start) - time->tv_sec;
  time->tv_sec += shift;
  return status;
}
}
