#include "connectors/postgres/postgres_connection.h"

#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "connectors/connection_settings.h"
#include "connectors/json_reply.h"
#include "connectors/postgres/postgres_session.h"
#include "connectors/postgres/postgres_table.h"
#include "connectors/test_steps.h"

namespace sheaf {
namespace {

std::string list_writable_schemas(PostgresSession& session, Findings& warnings) {
  std::vector<std::string> schemas;
  for (const auto& row : session.run("SELECT nspname FROM pg_namespace WHERE has_schema_privilege(oid, 'CREATE') "
                                     "AND nspname !~ '^pg_' AND nspname <> 'information_schema' ORDER BY 1")) {
    schemas.push_back(row[0]);
  }
  if (!schemas.empty()) return "tables can be created in " + list_quoted(schemas, 5);
  warnings.push_back(
      make_warning("no_writable_schema", "the user may create a table in no schema of this database.",
                   "Have its owner run GRANT CREATE ON SCHEMA public TO the user, or give it a schema."));
  return "none";
}

std::vector<TestStep> test_postgres(const ConnectionAccess& access, const std::stop_token& stop) {
  TestSteps steps;
  std::optional<PostgresSession> session;
  steps.run("sign-in", [&](Findings&) {
    const std::string version = session.emplace(access, stop).run("SHOW server_version").at(0).at(0);
    return fmt::format("signed in to {} as {} (PostgreSQL {}, {} TLS)", text_member(access.settings, "database"),
                       text_member(access.settings, "user"), version, session->is_encrypted() ? "with" : "without");
  });
  steps.run("schemas", [&](Findings& warnings) { return list_writable_schemas(*session, warnings); });
  return steps.finish();
}

StoreAddress postgres_address(const Json& settings) {
  const std::string server = host_and_port(settings, 5432);
  const std::string database = text_member(settings, "database");
  return {"postgres://" + server, database, server + "/" + database};
}

void prepare_postgres(Json& settings) {
  prepare_host(settings);
  for (const char* name : {"database", "user"}) {
    if (trim(text_member(settings, name)).empty()) fail_setting(name, "is empty.", "Give its name.");
  }
  take_key_file(settings, "ca_certificate", "-----BEGIN");
  const std::string pem = text_member(settings, "ca_certificate");
  // It is stored and shown in clear, so a key must not slip in with it.
  if (!pem.empty() && (!pem.contains("-----BEGIN CERTIFICATE-----") || pem.contains("PRIVATE KEY"))) {
    fail_setting("ca_certificate", "is not PEM text with certificates alone.",
                 "Give the authority's certificate, without a private key. `openssl x509 -in FILE` prints it as PEM.");
  }
  settings = check_settings(postgres_connection_type().settings, settings);  // Puts the certificate in its place.
}

}  // namespace

ConnectionType postgres_connection_type() {
  return {.name = "postgres",
          .summary = "A PostgreSQL database that tables are delivered to",
          .look = {"PostgreSQL", "database", "host"},
          .settings = {host_setting(),
                       port_setting("5432"),
                       {.name = "database", .help = "The database's name.", .required = true, .guards_secret = true},
                       user_setting(),
                       password_setting(),
                       {.name = "sslmode",
                        .type = SettingType::choice,
                        .help = "Whether TLS is needed, and the server's certificate verified, as in psql.",
                        .fallback = "verify-full, or prefer for localhost",
                        .choices = {"verify-full", "verify-ca", "require", "prefer", "disable"},
                        .guards_secret = true},
                       {.name = "ca_certificate_file",
                        .help = "A PEM file to take ca_certificate from. It is read once.",
                        .local_path = true},
                       {.name = "ca_certificate",
                        .help = "The certificate of the authority that issued the server's, as PEM text.",
                        .fallback = "the system's authorities",
                        .guards_secret = true,
                        .form = {.label = "Certificate authority", .multiline = true}}},
          .prepare = prepare_postgres,
          .test = test_postgres,
          .address = postgres_address,
          .destination = postgres_table_destination()};
}

}  // namespace sheaf
