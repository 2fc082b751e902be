#include "store/database/database.h"

#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace sheaf {

std::int64_t SqlRow::integer(std::size_t column) const { return parse_integer(text(column)).value_or(0); }

Database::Database(std::unique_ptr<SqlEngine> engine) : engine_(std::move(engine)) {}

std::vector<SqlRow> Database::run_with(std::string_view sql, std::span<const SqlArgument> arguments) {
  // Within its own transaction a thread always gets the lock, and so sees what it has written.
  std::unique_lock turn(mutex_, std::try_to_lock);
  if (!turn && sql.starts_with("SELECT")) return read_from_pool(sql, arguments);
  if (!turn) turn.lock();
  return engine_->run(sql, arguments);
}

std::vector<SqlRow> Database::read_from_pool(std::string_view sql, std::span<const SqlArgument> arguments) {
  // The first that is free; if all are busy, it waits for the last.
  Reader* reader = readers_.data();
  while (reader != &readers_.back() && !reader->mutex.try_lock()) ++reader;
  if (reader == &readers_.back()) reader->mutex.lock();
  const std::scoped_lock turn(std::adopt_lock, reader->mutex);
  if (!reader->engine) reader->engine = engine_->connect_again();
  return reader->engine->run(sql, arguments);
}

void Database::run_script(const std::string& sql) {
  const std::scoped_lock turn(mutex_);
  engine_->run_script(sql);
}

Transaction::Transaction(Database& database)
    : database_(database), turn_(database.mutex_), outermost_(database.depth_ == 0) {
  outermost_ ? database_.engine_->begin() : database_.run_script("SAVEPOINT inner_work");
  ++database_.depth_;
}

Transaction::~Transaction() {
  --database_.depth_;
  if (committed_) return;
  try {
    outermost_ ? database_.engine_->roll_back() : database_.run_script("ROLLBACK TO inner_work; RELEASE inner_work");
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a full disk or a lost connection has rolled back already.
  }
}

void Transaction::commit() {
  outermost_ ? database_.engine_->commit() : database_.run_script("RELEASE inner_work");
  committed_ = true;
}

}  // namespace sheaf
