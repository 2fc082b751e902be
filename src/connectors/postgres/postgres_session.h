// One connection to the PostgreSQL server of a `postgres` connection.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "connectors/connection.h"
#include "connectors/socket_breaker.h"

struct pg_conn;
struct pg_result;
#include "writers/byte_sink.h"

namespace sheaf {

// The first line of one of the library's messages, without its account of the attempt.
std::string libpq_reason(std::string_view message);
// On one line; empty if the result has no such field.
std::string error_field(const pg_result* result, int field);
// Whether a connection was refused because the server is starting, stopping or full.
bool is_passing_refusal(std::string_view message);

// For one thread. What the server refuses is an Error in its words; a server that is away is a try_later one. When it
// goes, or is cancelled, the server undoes the open transaction.
class PostgresSession {
 public:
  using Row = std::vector<std::string>;  // A null reads as empty text.

  PostgresSession(const ConnectionAccess& access, std::stop_token stop);

  bool is_encrypted() const;
  // One statement, with parameters written $1, $2, ...
  std::vector<Row> run(const std::string& sql, const std::vector<std::string>& arguments = {});
  // A COPY ... FROM STDIN, whose data `produce` sends.
  void copy(const std::string& sql, const std::function<void(const ByteSink&)>& produce);

  std::string quote_name(std::string_view name) const;
  std::string quote_text(std::string_view text) const;

 private:
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  void finish_connecting();
  Result checked(pg_result* result) const;
  [[noreturn]] void fail_to_connect() const;
  [[noreturn]] void fail_away(std::string_view reason) const;

  std::string server_;
  std::stop_token stop_;
  std::optional<File> authorities_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  std::optional<SocketBreaker> breaker_;
};

}  // namespace sheaf
