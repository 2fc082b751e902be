// The catalog's database: SQLite, or PostgreSQL for several machines. Statements keep to the SQL that both take.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/clock.h"

namespace sheaf {

using SqlArgument = std::variant<std::nullptr_t, std::int64_t, std::string_view>;

// A null reads as empty text, or as 0. A truth value reads as 1 or 0.
struct SqlRow {
  std::vector<std::string> values;

  const std::string& text(std::size_t column) const { return values.at(column); }
  std::int64_t integer(std::size_t column) const;
};

// One connection, used by one thread at a time.
class SqlEngine {
 public:
  virtual ~SqlEngine() = default;

  // For messages: it holds no password.
  virtual const std::string& name() const = 0;
  virtual bool is_postgres() const = 0;
  // Any thread may ask these two at any time.
  virtual Clock& clock() = 0;
  virtual std::unique_ptr<SqlEngine> connect_again() const = 0;

  virtual std::vector<SqlRow> run(std::string_view sql, std::span<const SqlArgument> arguments) = 0;
  virtual void run_script(const std::string& sql) = 0;

  // Waits until no other connection writes, and keeps them waiting until the end.
  virtual void begin() = 0;
  virtual void commit() = 0;
  virtual void roll_back() = 0;
};

std::unique_ptr<SqlEngine> open_sqlite(std::string path);

// Threads can share one. The catalog allows one writer at a time, so writers take turns on one connection, and a
// transaction keeps its turn until it ends. A SELECT never waits for that turn: it takes a connection from a small
// pool.
class Database {
 public:
  explicit Database(std::unique_ptr<SqlEngine> engine);

  // One statement, with parameters written $1, $2, ...
  std::vector<SqlRow> run(std::string_view sql, std::initializer_list<SqlArgument> arguments = {}) {
    return run_with(sql, {arguments.begin(), arguments.size()});
  }
  std::vector<SqlRow> run_with(std::string_view sql, std::span<const SqlArgument> arguments);
  void run_script(const std::string& sql);
  // Runs it, and says whether it gave a row. For a write with RETURNING, that is whether it took effect.
  bool gives_row(std::string_view sql, std::initializer_list<SqlArgument> arguments = {}) {
    return !run(sql, arguments).empty();
  }

  const std::string& name() const { return engine_->name(); }
  bool is_postgres() const { return engine_->is_postgres(); }
  // The time on which all who use the database agree.
  Clock& clock() const { return engine_->clock(); }
  // The end of a SELECT that picks a row which no other worker is picking. SQLite has one writer, and needs none.
  const char* skip_locked() const { return is_postgres() ? " FOR UPDATE SKIP LOCKED" : ""; }

 private:
  friend class Transaction;

  std::vector<SqlRow> read_from_pool(std::string_view sql, std::span<const SqlArgument> arguments);

  std::unique_ptr<SqlEngine> engine_;
  std::recursive_mutex mutex_;
  int depth_ = 0;

  struct Reader {
    std::mutex mutex;
    std::unique_ptr<SqlEngine> engine;  // Opened when it is first needed.
  };
  std::array<Reader, 3> readers_;
};

// All or nothing: without commit(), what was done since it began is undone. Other writers, in any process, wait for
// it, so send no request meanwhile. It may be nested.
class Transaction {
 public:
  explicit Transaction(Database& database);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database& database_;
  std::unique_lock<std::recursive_mutex> turn_;
  bool outermost_;
  bool committed_ = false;
};

}  // namespace sheaf
