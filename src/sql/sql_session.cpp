#include "sql/sql_session.h"

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <mutex>

#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "base/start_self.h"
#include "sql/sql_child.h"
#include "sql/sql_limits.h"
#include "sql/sql_wire.h"
#include "table/arrow_result.h"

namespace sheaf {
namespace {

[[noreturn]] void fail_duckdb(const std::string& message) {
  fail("sql_failed", fmt::format("DuckDB failed: {}.", message),
       "Check that libduckdb is installed with Sheaf, and that the machine has free memory and temporary space.");
}

[[noreturn]] void refuse_sql_memory() { sql_limits().memory_bytes.refuse("the memory that the SQL needs"); }

std::string sql_quoted(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) quoted.append(c == quote ? 2 : 1, c);
  return quoted + quote;
}

std::shared_ptr<arrow::RecordBatch> decoded_batch(std::string stream) {
  constexpr std::string_view kAction = "read DuckDB's answer";
  const auto bytes = std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(std::move(stream)));
  return require(require(arrow::ipc::RecordBatchStreamReader::Open(bytes), kAction)->Next(), kAction);
}

}  // namespace

// The parent's end of a child process. Destroying it kills the child.
class SqlProcess {
 public:
  SqlProcess() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_system("start a process for SQL");
    socket_ = File(ends[0], "the SQL's socket");
    const File childs_end(ends[1], socket_.path());
    id_ = start_self({std::string(kRunSqlFlag)}, childs_end.descriptor());
  }
  SqlProcess(const SqlProcess&) = delete;
  SqlProcess& operator=(const SqlProcess&) = delete;
  ~SqlProcess() {
    if (id_ == 0) return;
    ::kill(id_, SIGKILL);
    await_child(id_);
  }

  // True if it is alive and has answered every request in full.
  bool is_idle() const { return !is_answering_ && !has_spoken(0); }

  // Gives the last message of the answer. `consume` is given the rows before it.
  SqlMessage ask(SqlMessage::Kind kind, std::string_view body, const std::stop_token& stop,
                 const SqlRowSink& consume = {}) {
    const Micros deadline = system_clock().monotonic() + sql_limits().seconds.value * kSecond;
    const auto await_bytes = [&] {
      constexpr int kLookEveryMilliseconds = 20;
      do {
        throw_if_cancelled(stop);
        if (system_clock().monotonic() > deadline) {
          sql_limits().seconds.refuse("the time that the SQL takes, in seconds,");
        }
      } while (!has_spoken(kLookEveryMilliseconds));
    };
    is_answering_ = true;
    send_sql_message(socket_.descriptor(), kind, body);
    while (std::optional<SqlMessage> message = receive_sql_message(socket_.descriptor(), await_bytes)) {
      if (message->kind != SqlMessage::Kind::rows) {
        is_answering_ = false;
        return std::move(*message);
      }
      consume(*decoded_batch(std::move(message->body)));
    }
    const int status = await_child(std::exchange(id_, 0));
    if (WIFEXITED(status) && WEXITSTATUS(status) == kSqlOutOfMemory) refuse_sql_memory();
    fail_duckdb(WIFSIGNALED(status) ? fmt::format("its process was ended by signal {}", WTERMSIG(status))
                                    : fmt::format("its process ended with status {}", WEXITSTATUS(status)));
  }

 private:
  bool has_spoken(int milliseconds_to_wait) const {
    pollfd watched{.fd = socket_.descriptor(), .events = POLLIN};
    return ::poll(&watched, 1, milliseconds_to_wait) > 0;
  }

  File socket_{-1, ""};
  pid_t id_ = 0;
  bool is_answering_ = false;
};

namespace {

// Starting a process and loading DuckDB takes far longer than a small query, so one idle process is kept.
std::unique_ptr<SqlProcess> swap_spare_process(std::unique_ptr<SqlProcess> process) {
  static std::mutex mutex;
  static std::unique_ptr<SqlProcess> spare;
  const std::scoped_lock lock(mutex);
  return std::exchange(spare, std::move(process));
}

}  // namespace

SqlSession::SqlSession(const Effort& effort) : process_(swap_spare_process(nullptr)), stop_(effort.stop) {
  if (!process_ || !process_->is_idle()) process_ = std::make_unique<SqlProcess>();
  const Json request = {{"threads", effort.threads}, {"spill_folder", spill_.path()}};
  const SqlMessage answer = process_->ask(SqlMessage::Kind::open, json_line(request), stop_);
  if (answer.kind != SqlMessage::Kind::done) fail_duckdb(answer.body);
}

SqlSession::~SqlSession() {
  if (!process_->is_idle()) return;
  try {
    process_->ask(SqlMessage::Kind::close, "", stop_);
    swap_spare_process(std::move(process_));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a child that has grown large ends instead of answering.
  }
}

void SqlSession::run(const std::string& sql, const SqlRowSink& consume) {
  if (const auto message = attempt(sql, consume)) fail_duckdb(*message);
}

std::optional<std::string> SqlSession::attempt(const std::string& sql, const SqlRowSink& consume) {
  SqlMessage answer = process_->ask(SqlMessage::Kind::statement, sql, stop_, consume);
  if (answer.kind == SqlMessage::Kind::done) return std::nullopt;
  if (answer.kind == SqlMessage::Kind::row_too_large) {
    sql_limits().memory_bytes.refuse(fmt::format("{} times the size of one row of the SQL's result", kRowsInSqlMemory));
  }
  if (!answer.body.contains("Out of Memory Error")) return std::move(answer.body);
  if (answer.body.contains("max_temp_directory_size"))
    sql_limits().disk_bytes.refuse("the disk space that the SQL needs");
  refuse_sql_memory();
}

std::string sql_text(std::string_view text) { return sql_quoted(text, '\''); }

std::string sql_name(std::string_view name) { return sql_quoted(name, '"'); }

}  // namespace sheaf
