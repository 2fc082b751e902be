// Transactions take one advisory lock, so they follow each other just as SQLite's do, and no code above has two kinds
// of race to think of. They last milliseconds: the work of a run happens outside them.
#include "store/database/postgres_engine.h"

#include <fmt/format.h>
#include <libpq-fe.h>

#include <array>
#include <atomic>
#include <new>
#include <utility>

#include "base/environment.h"
#include "base/error.h"
#include "base/text.h"
#include "connectors/postgres/postgres_session.h"

namespace sheaf {
namespace {

// From PostgreSQL's pg_type.dat.
constexpr Oid kBooleanOid = 16;
constexpr Oid kBigintOid = 20;
constexpr Oid kTextOid = 25;

constexpr int kOldestServer = 14;  // The first with idle_session_timeout, which ends leases.
constexpr const char* kSelectTime = "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint";

// The server's time, carried forward by this machine's steady clock since it was last asked.
class PostgresClock final : public Clock {
 public:
  Micros now() override { return monotonic() + offset_; }
  Micros monotonic() override { return system_clock().monotonic(); }
  void sleep(Micros length, const std::stop_token& stop) override { system_clock().sleep(length, stop); }

  void set(Micros time) { offset_ = time - monotonic(); }

 private:
  std::atomic<Micros> offset_ = 0;
};

// The library's complaint is not passed on, since it would quote the password.
void check_catalog_url(const std::string& url) {
  const bool has_scheme = url.starts_with("postgresql://") || url.starts_with("postgres://");
  PQconninfoOption* options = has_scheme ? PQconninfoParse(url.c_str(), nullptr) : nullptr;
  if (options == nullptr) {
    fail_usage("bad_environment", "CATALOG__URL is not the address of a PostgreSQL database.",
               "Write it as postgresql://user:password@host:5432/database, with any @, / or % in the password "
               "percent-encoded.");
  }
  PQconninfoFree(options);
}

class PostgresEngine final : public SqlEngine {
 public:
  explicit PostgresEngine(std::string url) : url_(std::move(url)) {
    check_catalog_url(url_);
    connect();
  }

  const std::string& name() const override { return name_; }
  bool is_postgres() const override { return true; }
  Clock& clock() override { return clock_; }
  std::unique_ptr<SqlEngine> connect_again() const override { return open_postgres(url_); }

  std::vector<SqlRow> run(std::string_view sql, std::span<const SqlArgument> arguments) override {
    if (in_transaction_) return execute(sql, arguments);
    if (trim(sql).starts_with("SELECT")) {
      reconnect_if_closed();
      if (clock_.monotonic() - time_asked_at_ > kSecond) ask_time("");
      return execute(sql, arguments);
    }
    // Lone writes wait for transactions, but not for each other.
    start("pg_advisory_xact_lock_shared");
    try {
      std::vector<SqlRow> rows = execute(sql, arguments);
      commit();
      return rows;
    } catch (...) {
      roll_back();
      throw;
    }
  }

  void run_script(const std::string& sql) override { script(sql); }
  void begin() override { start("pg_advisory_xact_lock"); }

  void commit() override {
    const Result result = script("COMMIT");
    if (PQcmdStatus(result.get()) != std::string_view("COMMIT")) {
      throw std::logic_error("a transaction went on after one of its statements had failed");
    }
    in_transaction_ = false;
  }

  void roll_back() override {
    in_transaction_ = false;
    PQclear(PQexec(connection_.get(), "ROLLBACK"));
  }

 private:
  using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

  void connect() {
    // The address comes after the defaults, and so overrides them.
    constexpr std::array<const char*, 8> kKeys = {
        "connect_timeout",           "tcp_user_timeout", "keepalives_idle", "keepalives_interval",
        "fallback_application_name", "dbname",           "client_encoding", nullptr};
    const std::array<const char*, 8> values = {"10", "30000", "15", "5", "sheaf", url_.c_str(), "UTF8", nullptr};
    connection_.reset(PQconnectdbParams(kKeys.data(), values.data(), 1));
    PGconn* connection = connection_.get();
    if (connection == nullptr) throw std::bad_alloc();
    if (name_.empty()) {
      const auto part = [](const char* text) { return text != nullptr ? text : ""; };
      name_ = fmt::format("postgresql://{}:{}/{}", part(PQhost(connection)), part(PQport(connection)),
                          part(PQdb(connection)));
    }
    if (PQstatus(connection) != CONNECTION_OK) fail_to_connect();
    PQsetNoticeProcessor(connection, [](void*, const char*) {}, nullptr);
    if (PQserverVersion(connection) / 10'000 < kOldestServer) {
      fail("catalog_failed", fmt::format("the catalog {} is on too old a PostgreSQL.", name_),
           fmt::format("Use PostgreSQL {} or later.", kOldestServer));
    }
    // A process that is paused within a transaction would keep all others waiting. Each statement must see what was
    // committed while its transaction waited for the lock, whatever the server's default is.
    ask_time(
        fmt::format("SET idle_in_transaction_session_timeout = {}; SET lock_timeout = '60s'; "
                    "SET default_transaction_isolation = 'read committed'",
                    lease_length() / 2 / kMillisecond));
  }

  // A server that closes a connection says why first, so the end shows at the second look.
  void reconnect_if_closed() {
    for (int look = 0; look < 2; ++look) PQconsumeInput(connection_.get());
    if (PQstatus(connection_.get()) != CONNECTION_OK) connect();
  }

  void start(const char* lock_function) {
    reconnect_if_closed();
    try {
      // Leases use the form with one key, which never meets the form with two.
      ask_time(fmt::format("BEGIN; SELECT {}(1399350625, 0)", lock_function));
    } catch (...) {
      roll_back();
      throw;
    }
    in_transaction_ = true;
  }

  void ask_time(const std::string& after) {
    clock_.set(parse_integer(PQgetvalue(script(after + "; " + kSelectTime).get(), 0, 0)).value());
    time_asked_at_ = clock_.monotonic();
  }

  Result script(const std::string& sql) { return checked(PQexec(connection_.get(), sql.c_str())); }

  std::vector<SqlRow> execute(std::string_view sql, std::span<const SqlArgument> arguments) {
    const std::size_t count = arguments.size();
    std::vector<std::string> numbers(count);
    std::vector<Oid> types(count);
    std::vector<const char*> values(count);
    std::vector<int> lengths(count);
    std::vector<int> binary(count);
    for (std::size_t i = 0; i < count; ++i) {
      if (const auto* number = std::get_if<std::int64_t>(&arguments[i])) {
        types[i] = kBigintOid;
        values[i] = (numbers[i] = std::to_string(*number)).c_str();
      } else if (const auto* text = std::get_if<std::string_view>(&arguments[i])) {
        // With its length, or a zero byte would end the text unnoticed.
        types[i] = kTextOid;
        values[i] = text->empty() ? "" : text->data();
        lengths[i] = static_cast<int>(text->size());
        binary[i] = 1;
      }
    }
    const Result result = checked(PQexecParams(connection_.get(), std::string(sql).c_str(), static_cast<int>(count),
                                               types.data(), values.data(), lengths.data(), binary.data(), 0));
    std::vector<SqlRow> rows(PQntuples(result.get()));
    for (int row = 0; row < std::ssize(rows); ++row) {
      for (int column = 0; column < PQnfields(result.get()); ++column) {
        std::string& value = rows[row].values.emplace_back(PQgetvalue(result.get(), row, column));
        if (PQftype(result.get(), column) == kBooleanOid && !value.empty()) value = value == "t" ? "1" : "0";
      }
    }
    return rows;
  }

  // The states are those of appendix A of PostgreSQL's manual.
  Result checked(PGresult* result) const {
    Result owned(result, &PQclear);
    if (PQresultStatus(result) == PGRES_COMMAND_OK || PQresultStatus(result) == PGRES_TUPLES_OK) return owned;
    const std::string state = error_field(result, PG_DIAG_SQLSTATE);
    if (state.empty() || state.starts_with("57P") || PQstatus(connection_.get()) != CONNECTION_OK) fail_away();
    std::string message =
        fmt::format("could not use the catalog {}: {}.", name_, error_field(result, PG_DIAG_MESSAGE_PRIMARY));
    if (state == "53100") fail("disk_full", std::move(message), "Free some space on PostgreSQL's disk, and try again.");
    if (state == "55P03" || state.starts_with("40")) {
      fail_later("catalog_busy", std::move(message), "Another process holds it. Try again.");
    }
    if (state == "22021") {
      fail_usage("bad_text", "the text holds a zero byte, or is not UTF-8.", "Give plain text in UTF-8.");
    }
    fail("catalog_failed", std::move(message),
         "Check that the user of CATALOG__URL owns the database, and that nothing but Sheaf keeps tables there.");
  }

  [[noreturn]] void fail_to_connect() const {
    const std::string_view message = PQerrorMessage(connection_.get());
    const bool is_refusal = message.contains("FATAL") || message.contains("certificate") || message.contains("SSL") ||
                            PQconnectionNeedsPassword(connection_.get()) != 0;
    if (!is_refusal || is_passing_refusal(message)) fail_away();
    fail("catalog_failed", fmt::format("could not open the catalog {}: {}.", name_, libpq_reason(message)),
         "Check the database, user, password and sslmode in CATALOG__URL, and that the server's pg_hba.conf lets this "
         "machine in.");
  }

  [[noreturn]] void fail_away() const {
    fail_later(
        "catalog_unreachable",
        fmt::format("the catalog {} cannot be reached ({}).", name_, libpq_reason(PQerrorMessage(connection_.get()))),
        "Check CATALOG__URL, and that PostgreSQL is running. Then try again.");
  }

  std::string url_;
  std::string name_;
  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_{nullptr, &PQfinish};
  bool in_transaction_ = false;
  PostgresClock clock_;
  Micros time_asked_at_ = 0;
};

}  // namespace

Micros lease_length() { return environment_integer("CATALOG__LEASE_SECONDS", 30, 1, 3600) * kSecond; }

std::unique_ptr<SqlEngine> open_postgres(std::string url) { return std::make_unique<PostgresEngine>(std::move(url)); }

}  // namespace sheaf
