#include <fcntl.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/error.h"
#include "store/database/database.h"

namespace sheaf {
namespace {

constexpr int kBusyMilliseconds = 60'000;

int bind_argument(sqlite3_stmt* statement, int index, const SqlArgument& argument) {
  if (const auto* number = std::get_if<std::int64_t>(&argument)) return sqlite3_bind_int64(statement, index, *number);
  const auto* text = std::get_if<std::string_view>(&argument);
  if (!text) return sqlite3_bind_null(statement, index);
  return sqlite3_bind_text64(statement, index, text->empty() ? "" : text->data(), text->size(), SQLITE_STATIC,
                             SQLITE_UTF8);
}

SqlRow current_row(sqlite3_stmt* statement) {
  SqlRow row;
  const int columns = sqlite3_column_count(statement);
  row.values.reserve(columns + 1);  // Some readers add a key to sort by.
  for (int column = 0; column < columns; ++column) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
    row.values.emplace_back(text ? text : "", sqlite3_column_bytes(statement, column));
  }
  return row;
}

// SQLite would make the file readable by all. Only a new file is opened here: closing one drops its locks.
bool create_if_missing(const std::string& path) {
  const int created = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  return created < 0 ? errno == EEXIST : ::close(created) == 0;
}

class SqliteEngine final : public SqlEngine {
 public:
  explicit SqliteEngine(std::string path);

  const std::string& name() const override { return path_; }
  bool is_postgres() const override { return false; }
  Clock& clock() override { return system_clock(); }
  std::unique_ptr<SqlEngine> connect_again() const override { return open_sqlite(path_); }
  std::vector<SqlRow> run(std::string_view sql, std::span<const SqlArgument> arguments) override;
  void run_script(const std::string& sql) override;
  void begin() override { run_script("BEGIN IMMEDIATE"); }
  void commit() override { run_script("COMMIT"); }
  void roll_back() override { run_script("ROLLBACK"); }

 private:
  [[noreturn]] void fail_last() const;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

SqliteEngine::SqliteEngine(std::string path) : path_(std::move(path)), handle_(nullptr, sqlite3_close_v2) {
  if (!create_if_missing(path_)) fail_system("create " + path_);
  sqlite3* handle = nullptr;
  const int status = sqlite3_open_v2(path_.c_str(), &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  if (status != SQLITE_OK) fail_last();
  sqlite3_busy_timeout(handle, kBusyMilliseconds);
  // A rollback journal rather than a write-ahead log, which needs new files even to read, and so fails on a full disk.
  run_script("PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
}

std::vector<SqlRow> SqliteEngine::run(std::string_view sql, std::span<const SqlArgument> arguments) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(handle_.get(), sql.data(), static_cast<int>(sql.size()), &prepared, nullptr) != SQLITE_OK) {
    fail_last();
  }
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
  int number = 0;
  for (const SqlArgument& argument : arguments) {
    const int index = sqlite3_bind_parameter_index(prepared, fmt::format("${}", ++number).c_str());
    if (bind_argument(prepared, index, argument) != SQLITE_OK) fail_last();
  }
  std::vector<SqlRow> rows;
  int status = SQLITE_OK;
  while ((status = sqlite3_step(prepared)) == SQLITE_ROW) rows.push_back(current_row(prepared));
  if (status != SQLITE_DONE) fail_last();
  return rows;
}

void SqliteEngine::run_script(const std::string& sql) {
  if (sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail_last();
}

void SqliteEngine::fail_last() const {
  const int code = sqlite3_errcode(handle_.get());
  std::string message = fmt::format("could not use the catalog {}: {}.", path_, sqlite3_errmsg(handle_.get()));
  // When it cannot create its journal, SQLite tries to open it for reading, and keeps only the reason for that.
  if (code == SQLITE_CANTOPEN && !create_if_missing(path_ + "-journal")) fail_system("create " + path_ + "-journal");
  if (code == SQLITE_FULL || (code != SQLITE_BUSY && sqlite3_system_errno(handle_.get()) == ENOSPC)) {
    fail("disk_full", std::move(message), "Free some space on that disk, and try again.");
  }
  if (code == SQLITE_BUSY) fail_later("catalog_busy", std::move(message), "Another process holds it. Try again.");
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    fail("catalog_damaged", std::move(message), "Restore a backup into a new home folder.", {},
         {action_fix("Restore", "restore")});
  }
  fail("catalog_failed", std::move(message), "Check that the disk has room and that this user may write there.");
}

}  // namespace

std::unique_ptr<SqlEngine> open_sqlite(std::string path) { return std::make_unique<SqliteEngine>(std::move(path)); }

}  // namespace sheaf
