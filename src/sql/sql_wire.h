// What a SqlSession and its child process say to each other, over a socket. The child answers each request with any
// number of `rows` messages, and then one of `done`, `failed` and `row_too_large`.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace sheaf {

struct SqlMessage {
  enum class Kind : std::uint8_t {
    open,       // Makes a fresh database. The body is JSON: {threads, spill_folder}.
    statement,  // The body is SQL.
    close,      // Drops the database.
    rows,       // The body is an Arrow IPC stream of one batch.
    done,
    failed,  // The body is DuckDB's message.
    row_too_large,
  };

  Kind kind = Kind::done;
  std::string body;
};

// The exit status of a child that went past its memory limit.
inline constexpr int kSqlOutOfMemory = 3;

// If the other end has gone, this does nothing, and the next receive says so.
void send_sql_message(int socket, SqlMessage::Kind kind, std::string_view body = {});

// Nothing if the other end has gone. `before_read` may wait until there is something to read, and may throw.
std::optional<SqlMessage> receive_sql_message(int socket, const std::function<void()>& before_read);

}  // namespace sheaf
