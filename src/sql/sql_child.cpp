#include "sql/sql_child.h"

#include <arrow-adbc/adbc.h>
#include <arrow/c/bridge.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <fmt/format.h>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <thread>

#include "base/json.h"
#include "sql/sql_limits.h"
#include "sql/sql_wire.h"
#include "table/arrow_result.h"

namespace sheaf {
namespace {

constexpr int kParentSocket = STDOUT_FILENO;

struct RowTooLarge {};

// An ADBC object, released if it was ever made.
template <class Object, AdbcStatusCode (*release)(Object*, AdbcError*)>
struct AdbcHandle : Object {
  AdbcHandle() : Object{} {}
  AdbcHandle(const AdbcHandle&) = delete;
  AdbcHandle& operator=(const AdbcHandle&) = delete;
  ~AdbcHandle() {
    if (this->private_data) release(this, nullptr);
  }
};

template <class Function, class... Arguments>
void call_adbc(Function function, Arguments... arguments) {
  AdbcError error{};
  const AdbcStatusCode status = function(arguments..., &error);
  const std::string message = error.message ? error.message : "no reason given";
  if (error.release) error.release(&error);
  if (status != ADBC_STATUS_OK) throw std::runtime_error(message);
}

// The resident memory that is not mapped from a file.
std::int64_t own_memory() {
  std::int64_t mapped = 0;
  std::int64_t resident = 0;
  std::int64_t shared = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident >> shared;
  return (resident - shared) * ::sysconf(_SC_PAGESIZE);
}

// Ends the process if it grows too large or its parent goes, whatever DuckDB is doing. RLIMIT_AS and RLIMIT_DATA are of
// no use here, since they count the address space that allocators reserve and never touch.
void guard_process(const std::stop_token& done) {
  constexpr int kLookEveryMilliseconds = 5;
  constexpr std::int64_t kBytesForResults = 32 << 20;  // The rows that are on their way to the parent.
  const std::int64_t most = own_memory() + kBytesForResults + sql_limits().memory_bytes.value;
  while (!done.stop_requested()) {
    pollfd parent{.fd = kParentSocket, .events = POLLRDHUP};
    if (::poll(&parent, 1, kLookEveryMilliseconds) > 0) ::_exit(0);
    if (own_memory() > most) ::_exit(kSqlOutOfMemory);
  }
}

// In small messages, so that the parent's memory does not depend on what the SQL gives.
void send_rows(const arrow::RecordBatch& batch) {
  constexpr std::int64_t kMessageBytes = 4 << 20;
  constexpr std::string_view kAction = "pass on the SQL's rows";
  const std::int64_t bytes = require(arrow::util::ReferencedBufferSize(batch), kAction);
  if (bytes > kMessageBytes && batch.num_rows() > 1) {
    send_rows(*batch.Slice(0, batch.num_rows() / 2));
    return send_rows(*batch.Slice(batch.num_rows() / 2));
  }
  if (bytes > std::max(kMessageBytes, sql_limits().memory_bytes.value / kRowsInSqlMemory)) throw RowTooLarge();
  const auto stream = require(arrow::io::BufferOutputStream::Create(bytes), kAction);
  const auto writer = require(arrow::ipc::MakeStreamWriter(stream, batch.schema()), kAction);
  require(writer->WriteRecordBatch(batch), kAction);
  send_sql_message(kParentSocket, SqlMessage::Kind::rows, std::string_view(*require(stream->Finish(), kAction)));
}

class DuckDatabase {
 public:
  explicit DuckDatabase(const Json& request) {
    const SqlLimits& most = sql_limits();
    const std::pair<const char*, std::string> options[] = {
        {"driver", "libduckdb.so"},
        {"entrypoint", "duckdb_adbc_init"},
        {"threads", request.at("threads").dump()},
        // DuckDB spills at this size. The rest is room for what it does not count, such as single values.
        {"memory_limit", fmt::format("{}B", most.memory_bytes.value / 4 * 3)},
        {"temp_directory", request.at("spill_folder")},
        {"max_temp_directory_size", fmt::format("{}B", most.disk_bytes.value)},
        {"autoinstall_known_extensions", "false"},
        {"autoload_known_extensions", "false"},
    };
    call_adbc(AdbcDatabaseNew, &database_);
    for (const auto& [name, value] : options) call_adbc(AdbcDatabaseSetOption, &database_, name, value.c_str());
    call_adbc(AdbcDatabaseInit, &database_);
    call_adbc(AdbcConnectionNew, &connection_);
    call_adbc(AdbcConnectionInit, &connection_, &database_);
    guard_ = std::jthread(guard_process);
  }

  void run(const std::string& sql) {
    try {
      stream_rows(sql, send_rows);
    } catch (const std::runtime_error& failure) {
      // A thread of DuckDB's that fails interrupts the others, and now and then a stream reports only that. Nothing
      // else interrupts a query here, so it is run again, for the sake of its real error.
      if (std::string_view(failure.what()).contains("INTERRUPT Error"))
        stream_rows(sql, [](const arrow::RecordBatch&) {});
      throw;
    }
  }

 private:
  void stream_rows(const std::string& sql, void (*consume)(const arrow::RecordBatch&)) {
    AdbcHandle<AdbcStatement, AdbcStatementRelease> statement;
    ArrowArrayStream stream{};
    call_adbc(AdbcStatementNew, &connection_, &statement);
    call_adbc(AdbcStatementSetSqlQuery, &statement, sql.c_str());
    call_adbc(AdbcStatementExecuteQuery, &statement, &stream, nullptr);
    const auto reader = require(arrow::ImportRecordBatchReader(&stream), "read DuckDB's answer");
    while (true) {
      const auto next = reader->Next();
      if (!next.ok()) throw std::runtime_error(next.status().message());
      if (!*next) return;
      consume(**next);
    }
  }

  AdbcHandle<AdbcDatabase, AdbcDatabaseRelease> database_;
  AdbcHandle<AdbcConnection, AdbcConnectionRelease> connection_;
  std::jthread guard_;
};

// Some libraries open files without O_CLOEXEC. Held here, a removed snapshot would go on taking disk space.
void close_inherited_files() {
  std::vector<int> descriptors;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    descriptors.push_back(std::stoi(entry.path().filename()));
  }
  for (const int descriptor : descriptors) {
    if (descriptor > STDERR_FILENO) ::close(descriptor);
  }
}

void carry_out(const SqlMessage& request, std::optional<DuckDatabase>& database) {
  constexpr std::int64_t kMostIdleBytes = 64 << 20;
  if (request.kind == SqlMessage::Kind::open) {
    database.emplace(Json::parse(request.body));
  } else if (request.kind == SqlMessage::Kind::statement) {
    database.value().run(request.body);
  } else {
    database.reset();
    // The parent keeps this process for its next session, which is not worth much memory.
    ::malloc_trim(0);
    if (own_memory() > kMostIdleBytes) ::_exit(0);
  }
}

}  // namespace

void run_sql_child() {
  ::prctl(PR_SET_NAME, "sheaf-sql");
  close_inherited_files();
  std::ofstream("/proc/self/oom_score_adj") << 1000;  // If the machine runs out of memory, this goes first.
  std::optional<DuckDatabase> database;
  while (const std::optional<SqlMessage> request = receive_sql_message(kParentSocket, [] {})) {
    try {
      carry_out(*request, database);
      send_sql_message(kParentSocket, SqlMessage::Kind::done);
    } catch (const RowTooLarge&) {
      send_sql_message(kParentSocket, SqlMessage::Kind::row_too_large);
    } catch (const std::exception& error) {
      send_sql_message(kParentSocket, SqlMessage::Kind::failed, error.what());
    }
  }
  ::_exit(0);
}

}  // namespace sheaf
