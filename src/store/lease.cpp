// A lease is a lock on a number: one byte of the home folder's lock file, or an advisory lock of PostgreSQL. A row with
// an end time would serve too, but the work of a killed process would then wait for that time.
#include "store/lease.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <mutex>
#include <thread>
#include <utility>

#include "base/digest.h"
#include "base/error.h"
#include "base/file.h"
#include "store/database/postgres_engine.h"

namespace sheaf {
namespace {

std::int64_t lease_number(const std::string& name) {
  return std::stoll(Digest().add(name).hex().substr(0, 15), nullptr, 16);
}

// Unlike flock(), these locks can be asked about without being taken, which would turn a starting run away.
class FileLease final : public Lease {
 public:
  FileLease(const std::string& path, std::int64_t number)
      : file_(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), path), number_(number) {
    if (file_.descriptor() < 0) fail_system("open " + path);
  }

  bool try_lock() const {
    struct flock lock = byte();
    if (::fcntl(file_.descriptor(), F_OFD_SETLK, &lock) == 0) return true;
    if (errno != EAGAIN && errno != EACCES) fail_system("lock " + file_.path());
    return false;
  }

  bool is_locked() const {
    struct flock lock = byte();
    if (::fcntl(file_.descriptor(), F_OFD_GETLK, &lock) != 0) fail_system("examine " + file_.path());
    return lock.l_type != F_UNLCK;
  }

  bool is_mine() override { return true; }

 private:
  struct flock byte() const { return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = number_, .l_len = 1}; }

  File file_;
  std::int64_t number_;
};

// A session of its own holds the lock, and the server ends that session when it falls silent.
class SessionLease final : public Lease {
 public:
  SessionLease(const std::string& url, std::int64_t number) : session_(open_postgres(url)), number_(number) {}

  ~SessionLease() override {
    heartbeat_ = {};
    // Closing would free it too, but only a moment after this process has gone on.
    send("SELECT pg_advisory_unlock_all()");
  }

  bool try_lock() {
    const std::string sql =
        fmt::format("SELECT pg_try_advisory_lock({}), set_config('idle_session_timeout', '{}', false)", number_,
                    length_ / kMillisecond);
    if (session_->run(sql, {}).front().integer(0) == 0) return false;
    heartbeat_ = std::jthread([this](const std::stop_token& stop) {
      try {
        do system_clock().sleep(length_ / 5, stop);
        while (is_mine());
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it was told to stop.
      }
    });
    return true;
  }

  bool is_mine() override { return send("SELECT 1"); }

 private:
  // As a script, which never connects again: a new session would not hold the lock.
  bool send(const std::string& sql) {
    const std::scoped_lock turn(mutex_);
    try {
      if (session_) session_->run_script(sql);
    } catch (const Error&) {
      session_.reset();
    }
    return session_ != nullptr;
  }

  std::mutex mutex_;
  std::unique_ptr<SqlEngine> session_;
  std::int64_t number_;
  Micros length_ = lease_length();
  std::jthread heartbeat_;
};

template <class Kind>
std::unique_ptr<Lease> take_lease(const std::string& where, const std::string& name) {
  auto lease = std::make_unique<Kind>(where, lease_number(name));
  return lease->try_lock() ? std::move(lease) : nullptr;
}

std::string lock_file_path(const Home& home) { return home.path() + "/locks"; }

}  // namespace

std::unique_ptr<Lease> Lease::take(Home& home, const std::string& name) {
  return home.is_shared() ? take_lease<SessionLease>(home.catalog_url(), name)
                          : take_lease<FileLease>(lock_file_path(home), name);
}

bool Lease::is_held(Home& home, const std::string& name) {
  if (!home.is_shared()) return FileLease(lock_file_path(home), lease_number(name)).is_locked();
  return home.catalog().database().gives_row(
      "SELECT 1 FROM pg_locks JOIN pg_database ON pg_database.oid = database WHERE datname = current_database() "
      "AND locktype = 'advisory' AND granted AND objsubid = 1 AND (classid::bigint << 32) + objid::bigint = $1",
      {lease_number(name)});
}

void fail_lease_lost() {
  fail_later(
      "lease_lost",
      "this process was paused or cut off from PostgreSQL for too long, so another may have taken over its work.",
      "Run it again. If it keeps happening, check the network, or raise CATALOG__LEASE_SECONDS.");
}

}  // namespace sheaf
