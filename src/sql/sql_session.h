// SQL over snapshots. DuckDB runs in a child process (sql_child.h), because some of its functions can neither be
// interrupted nor held to a memory limit, and a process can be killed. The statements are Sheaf's own: those of users
// go through sandbox.h.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/effort.h"
#include "base/scratch_folder.h"

namespace arrow {
class RecordBatch;
}

namespace sheaf {

class SqlProcess;

using SqlRowSink = std::function<void(const arrow::RecordBatch&)>;

// A fresh database in memory, within the limits of sql_limits.h. It cannot be used again after it has thrown.
class SqlSession {
 public:
  explicit SqlSession(const Effort& effort);
  ~SqlSession();

  void run(const std::string& sql, const SqlRowSink& consume);

  // As run(), but if DuckDB fails for another reason than a limit, its message is returned rather than thrown.
  std::optional<std::string> attempt(const std::string& sql, const SqlRowSink& consume);

 private:
  ScratchFolder spill_;
  std::unique_ptr<SqlProcess> process_;
  std::stop_token stop_;
};

// `text` as a string literal.
std::string sql_text(std::string_view text);
// `name` as a quoted identifier.
std::string sql_name(std::string_view name);

}  // namespace sheaf
