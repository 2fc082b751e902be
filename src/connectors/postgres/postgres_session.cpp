#include "connectors/postgres/postgres_session.h"

#include <fmt/format.h>
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <new>
#include <utility>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "connectors/connection_settings.h"
#include "connectors/json_reply.h"
#include "net/http.h"

namespace sheaf {
namespace {

// The library takes authorities only as a file.
std::optional<File> own_authorities(const ConnectionAccess& access) {
  const std::string pem = text_member(access.settings, "ca_certificate");
  if (pem.empty()) return std::nullopt;
  File file = File::anonymous(temporary_folder());
  file.write(pem);
  return file;
}

PGconn* start_connecting(const ConnectionAccess& access, const std::optional<File>& authorities) {
  const std::string host = text_member(access.settings, "host");
  const bool is_local = host == "localhost" || host == "127.0.0.1" || host == "::1";
  const std::string sslmode = access.settings.value("sslmode", is_local && !authorities ? "prefer" : "verify-full");
  const std::string trusted =
      authorities ? fmt::format("/proc/self/fd/{}", authorities->descriptor()) : trusted_certificates().value_or("");
  const std::vector<std::pair<const char*, std::string>> options = {
      {"host", host},
      {"port", std::to_string(access.settings.value("port", 5432))},
      {"dbname", text_member(access.settings, "database")},
      {"user", text_member(access.settings, "user")},
      {"password", access.secret("password")},
      {"sslmode", sslmode},
      // Given a file of authorities, the library verifies in every mode.
      {"sslrootcert", sslmode.starts_with("verify") ? trusted : "/nonexistent"},
      // It signs in with the password alone, never with this user's certificate or Kerberos ticket.
      {"sslcertmode", "disable"},
      {"gssencmode", "disable"},
      {"client_encoding", "UTF8"},
      {"application_name", "sheaf"},
      {"keepalives_idle", "30"},
      {"keepalives_interval", "10"}};
  std::vector<const char*> keys(options.size() + 1);
  std::vector<const char*> values(options.size() + 1);
  for (std::size_t i = 0; i < options.size(); ++i) {
    keys[i] = options[i].first;
    values[i] = options[i].second.c_str();
  }
  return PQconnectStartParams(keys.data(), values.data(), 0);
}

// `state` is an SQLSTATE, as in appendix A of PostgreSQL's manual.
[[noreturn]] void fail_statement(const std::string& state, const std::string& said) {
  const std::string message = fmt::format("PostgreSQL refused: {}{}", said, said.ends_with('.') ? "" : ".");
  if (state == "55P03" || state.starts_with("40")) {
    fail_later("table_busy", message, "Another session holds a lock on the table. The next run tries again.");
  }
  if (state == "42501") fail("access_denied", message, "Let the user create tables in the schema, and own this one.");
  if (state == "2BP01" || (state == "0A000" && said.contains("depends on"))) {
    fail("column_in_use", message,
         "A column went or changed its type, and Sheaf drops nothing that depends on it. Drop that, refresh, and "
         "create it again. Setting column_types keeps a type from changing.");
  }
  fail("request_refused", message,
       state == "3F000" ? "Create the schema, or correct table." : "Correct that in the database, and refresh again.");
}

std::string taken_from_libpq(char* text) {
  if (text == nullptr) throw std::bad_alloc();
  return std::unique_ptr<char, decltype(&PQfreemem)>(text, &PQfreemem).get();
}

}  // namespace

std::string libpq_reason(std::string_view message) {
  message = message.substr(0, message.find('\n'));
  for (const std::string_view lead : {" failed: ", "FATAL: "}) {
    if (const auto at = message.find(lead); at != std::string_view::npos) message.remove_prefix(at + lead.size());
  }
  return std::string(trim(message));
}

std::string error_field(const PGresult* result, int field) {
  const char* text = PQresultErrorField(result, field);
  return text != nullptr ? join(split(text, '\n'), "; ") : "";
}

bool is_passing_refusal(std::string_view message) {
  return message.contains("the database system is") || message.contains("too many") || message.contains("slots");
}

PostgresSession::PostgresSession(const ConnectionAccess& access, std::stop_token stop)
    : server_(host_and_port(access.settings, 5432)),
      stop_(std::move(stop)),
      authorities_(own_authorities(access)),
      connection_(start_connecting(access, authorities_), &PQfinish) {
  if (!connection_) throw std::bad_alloc();
  PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
  finish_connecting();
  breaker_.emplace(PQsocket(connection_.get()));
}

void PostgresSession::finish_connecting() {
  const Micros deadline = system_clock().monotonic() + std::min<Micros>(http_timeout_seconds(), 30) * kSecond;
  for (auto state = PGRES_POLLING_WRITING; state != PGRES_POLLING_OK;) {
    if (PQstatus(connection_.get()) == CONNECTION_BAD) fail_to_connect();
    throw_if_cancelled(stop_);
    if (system_clock().monotonic() > deadline) fail_away("it did not answer in time");
    const short awaited = state == PGRES_POLLING_READING ? POLLIN : POLLOUT;
    pollfd socket{.fd = PQsocket(connection_.get()), .events = awaited};
    if (::poll(&socket, 1, 50) > 0) state = PQconnectPoll(connection_.get());
  }
}

bool PostgresSession::is_encrypted() const { return PQsslInUse(connection_.get()) != 0; }

std::vector<PostgresSession::Row> PostgresSession::run(const std::string& sql,
                                                       const std::vector<std::string>& arguments) {
  const auto cancellable = breaker_->on(stop_);
  std::vector<const char*> values(arguments.size());
  std::ranges::transform(arguments, values.begin(), [](const std::string& text) { return text.c_str(); });
  const Result result = checked(PQexecParams(connection_.get(), sql.c_str(), static_cast<int>(values.size()), nullptr,
                                             values.data(), nullptr, nullptr, 0));
  std::vector<Row> rows(PQntuples(result.get()));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < PQnfields(result.get()); ++column) {
      rows[row].emplace_back(PQgetvalue(result.get(), row, column));
    }
  }
  return rows;
}

void PostgresSession::copy(const std::string& sql, const std::function<void(const ByteSink&)>& produce) {
  const auto cancellable = breaker_->on(stop_);
  PGconn* connection = connection_.get();
  checked(PQexec(connection, sql.c_str()));
  produce([&](std::string_view bytes) {
    if (PQputCopyData(connection, bytes.data(), static_cast<int>(bytes.size())) != 1) checked(nullptr);
  });
  if (PQputCopyEnd(connection, nullptr) != 1) checked(nullptr);
  checked(PQgetResult(connection));
}

std::string PostgresSession::quote_name(std::string_view name) const {
  return taken_from_libpq(PQescapeIdentifier(connection_.get(), name.data(), name.size()));
}

std::string PostgresSession::quote_text(std::string_view text) const {
  return taken_from_libpq(PQescapeLiteral(connection_.get(), text.data(), text.size()));
}

PostgresSession::Result PostgresSession::checked(PGresult* result) const {
  Result owned(result, &PQclear);
  const ExecStatusType status = PQresultStatus(result);
  if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_COPY_IN) return owned;
  throw_if_cancelled(stop_);
  const std::string state = error_field(result, PG_DIAG_SQLSTATE);
  if (state.empty() || state.starts_with("57P")) fail_away(libpq_reason(PQerrorMessage(connection_.get())));
  const std::string detail = error_field(result, PG_DIAG_MESSAGE_DETAIL);
  fail_statement(state, error_field(result, PG_DIAG_MESSAGE_PRIMARY) + (detail.empty() ? "" : "; " + detail));
}

// The library gives no code for a failed connection, only its own words and the server's.
void PostgresSession::fail_to_connect() const {
  const std::string_view message = PQerrorMessage(connection_.get());
  const std::string reason = libpq_reason(message);
  if (is_passing_refusal(message)) fail_away(reason);
  if (message.contains("FATAL") || PQconnectionUsedPassword(connection_.get()) != 0) {
    fail("sign_in_refused", fmt::format("PostgreSQL at {} refused the connection: {}.", server_, reason),
         "Check database, user and password, and that the server's pg_hba.conf lets this machine in.");
  }
  if (message.contains("SSL was required")) {
    fail("untrusted_certificate", fmt::format("PostgreSQL at {} offers no TLS.", server_),
         "Switch TLS on there, or set sslmode: disable if the network can be trusted.");
  }
  if (message.contains("certificate")) {
    fail("untrusted_certificate", fmt::format("the certificate of {} could not be verified ({}).", server_, reason),
         "Give the connection its authority's certificate as ca_certificate, or set sslmode: require to encrypt "
         "unverified.");
  }
  fail_away(reason);
}

void PostgresSession::fail_away(std::string_view reason) const {
  fail_later("unreachable", fmt::format("PostgreSQL at {} cannot be reached ({}).", server_, reason),
             "Check host and port, and that the server is running. Then try again.");
}

}  // namespace sheaf
