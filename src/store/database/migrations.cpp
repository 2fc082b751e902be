#include "store/database/migrations.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"

namespace sheaf {
namespace {

// Migration N is the Nth text. A released one is never edited: add another. Times are microseconds since 1970.
constexpr std::array kMigrations = {R"sql(
CREATE TABLE folders (
  id TEXT PRIMARY KEY,
  parent_id TEXT REFERENCES folders (id),
  name TEXT NOT NULL,
  name_key TEXT NOT NULL,
  UNIQUE (name_key, parent_id)
);
INSERT INTO folders VALUES ('top', NULL, '', '');

CREATE VIEW folder_paths AS
  WITH RECURSIVE paths (id, prefix) AS (
    SELECT id, name FROM folders WHERE parent_id IS NULL
    UNION ALL
    SELECT folders.id, paths.prefix || folders.name || '/' FROM folders JOIN paths ON folders.parent_id = paths.id)
  SELECT id, prefix FROM paths;

CREATE TABLE users (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  name_key TEXT NOT NULL UNIQUE,
  administrator BIGINT NOT NULL,
  disabled BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  password_hash TEXT NOT NULL DEFAULT ''
);

CREATE TABLE user_groups (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  name_key TEXT NOT NULL UNIQUE
);

CREATE TABLE memberships (
  user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
  group_id TEXT NOT NULL REFERENCES user_groups (id) ON DELETE CASCADE,
  PRIMARY KEY (user_id, group_id)
);

-- The holder is a user or a group.
CREATE TABLE grants (
  id TEXT PRIMARY KEY,
  holder_id TEXT NOT NULL,
  folder_id TEXT NOT NULL REFERENCES folders (id) ON DELETE CASCADE,
  capability TEXT NOT NULL,
  UNIQUE (holder_id, folder_id, capability)
);

-- API tokens, sessions, and the links that create the first administrator.
CREATE TABLE passes (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  secret_hash TEXT NOT NULL UNIQUE,
  user_id TEXT REFERENCES users (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  read_only BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  expires_at BIGINT
);

CREATE TABLE sign_in_attempts (
  name_hash TEXT NOT NULL,
  address TEXT NOT NULL,
  made_at BIGINT NOT NULL
);

CREATE TABLE audit_log (
  number BIGINT PRIMARY KEY,
  made_at BIGINT NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL,
  object TEXT NOT NULL,
  detail TEXT NOT NULL
);

CREATE TABLE connections (
  id TEXT PRIMARY KEY,
  folder_id TEXT NOT NULL REFERENCES folders (id),
  name TEXT NOT NULL,
  name_key TEXT NOT NULL,
  type TEXT NOT NULL,
  settings TEXT NOT NULL,
  secrets TEXT NOT NULL,
  owner_id TEXT NOT NULL,
  UNIQUE (name_key, folder_id)
);

CREATE TABLE datasources (
  id TEXT PRIMARY KEY,
  folder_id TEXT NOT NULL REFERENCES folders (id),
  name TEXT NOT NULL,
  name_key TEXT NOT NULL,
  connection_id TEXT REFERENCES connections (id),
  settings TEXT NOT NULL,
  revision BIGINT NOT NULL DEFAULT 1,
  version BIGINT NOT NULL DEFAULT 0,
  manifest TEXT NOT NULL DEFAULT '',
  last_refresh BIGINT,
  schedule_paused BIGINT NOT NULL DEFAULT 0,
  author_id TEXT NOT NULL DEFAULT '',
  UNIQUE (name_key, folder_id)
);

CREATE TABLE runs (
  id TEXT NOT NULL UNIQUE,
  datasource_id TEXT NOT NULL REFERENCES datasources (id) ON DELETE CASCADE,
  number BIGINT NOT NULL,
  action TEXT NOT NULL,
  actor TEXT NOT NULL,
  job TEXT NOT NULL,
  status TEXT NOT NULL,
  retry BIGINT NOT NULL DEFAULT 0,
  started_at BIGINT NOT NULL,
  finished_at BIGINT,
  version BIGINT NOT NULL DEFAULT 0,
  row_count BIGINT NOT NULL DEFAULT 0,
  file_counts TEXT NOT NULL DEFAULT '{}',
  findings TEXT NOT NULL DEFAULT '[]',
  known_findings BIGINT NOT NULL DEFAULT 0,
  deliveries TEXT NOT NULL DEFAULT '[]',
  PRIMARY KEY (datasource_id, number)
);

CREATE TABLE versions (
  datasource_id TEXT NOT NULL REFERENCES datasources (id) ON DELETE CASCADE,
  number BIGINT NOT NULL,
  run BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  row_count BIGINT NOT NULL,
  column_list TEXT NOT NULL,
  snapshot TEXT NOT NULL,
  manifest TEXT NOT NULL,
  last_refresh BIGINT,
  replaced_snapshot TEXT,
  PRIMARY KEY (datasource_id, number)
);

-- One row for as long as successive runs use the same version of a file: from_run is the first of them, and until_run
-- the first that did not.
CREATE TABLE used_files (
  datasource_id TEXT NOT NULL REFERENCES datasources (id) ON DELETE CASCADE,
  path TEXT NOT NULL,
  tag TEXT NOT NULL,
  modified_at BIGINT NOT NULL,
  from_run BIGINT NOT NULL,
  until_run BIGINT
);
CREATE INDEX used_files_by_path ON used_files (datasource_id, path);

CREATE TABLE deliveries (
  datasource_id TEXT NOT NULL REFERENCES datasources (id) ON DELETE CASCADE,
  destination TEXT NOT NULL,
  version BIGINT NOT NULL,
  target TEXT NOT NULL,
  PRIMARY KEY (datasource_id, destination)
);

CREATE TABLE workers (id TEXT PRIMARY KEY);

CREATE TABLE jobs (
  id TEXT PRIMARY KEY,
  action TEXT NOT NULL,
  datasource TEXT NOT NULL,
  datasource_id TEXT REFERENCES datasources (id) ON DELETE CASCADE,
  user_id TEXT NOT NULL,
  actor TEXT NOT NULL,
  request TEXT NOT NULL,
  queued_at BIGINT NOT NULL,
  state TEXT NOT NULL DEFAULT 'queued',
  worker TEXT NOT NULL DEFAULT '',
  cancel_asked BIGINT NOT NULL DEFAULT 0,
  interruptions BIGINT NOT NULL DEFAULT 0,
  step TEXT NOT NULL DEFAULT '',
  steps_done BIGINT NOT NULL DEFAULT 0,
  steps BIGINT NOT NULL DEFAULT 0,
  ended_at BIGINT,
  report TEXT NOT NULL DEFAULT ''
);
CREATE INDEX jobs_by_state ON jobs (state, ended_at);
CREATE UNIQUE INDEX one_refresh_at_a_time ON jobs (datasource_id) WHERE action = 'refresh' AND state <> 'ended';

-- The next firing is the first after counted_from. switched_off is empty, or a finding that says why.
CREATE TABLE schedules (
  datasource_id TEXT PRIMARY KEY REFERENCES datasources (id) ON DELETE CASCADE,
  cron TEXT NOT NULL,
  counted_from BIGINT NOT NULL,
  switched_off TEXT NOT NULL
);

CREATE TABLE uploads (
  datasource_id TEXT PRIMARY KEY REFERENCES datasources (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  stored TEXT NOT NULL,
  size BIGINT NOT NULL,
  uploaded_at BIGINT NOT NULL
);

CREATE TABLE channels (
  name_key TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  type TEXT NOT NULL,
  settings TEXT NOT NULL,
  secrets TEXT NOT NULL
);

-- What a datasource's channels last heard of it.
CREATE TABLE told_states (
  datasource_id TEXT PRIMARY KEY REFERENCES datasources (id) ON DELETE CASCADE,
  state TEXT NOT NULL,
  column_list TEXT NOT NULL
);

CREATE TABLE messages (
  id TEXT PRIMARY KEY,
  number BIGINT NOT NULL,
  channel TEXT NOT NULL REFERENCES channels (name_key) ON DELETE CASCADE,
  content TEXT NOT NULL,
  attempts BIGINT NOT NULL,
  due_at BIGINT NOT NULL
);

CREATE TABLE access_tokens (
  purpose TEXT PRIMARY KEY,
  connection_id TEXT NOT NULL,
  token TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);

-- One row on several machines: the STORAGE__URL that all of them must have.
CREATE TABLE storage (location TEXT NOT NULL);

CREATE TABLE pauses (
  connection_id TEXT PRIMARY KEY,
  ends_at BIGINT NOT NULL
);

CREATE TABLE booked_requests (
  account TEXT NOT NULL,
  starts_at BIGINT NOT NULL
);
)sql",
                                    R"sql(
-- One row once the installation has been restored. Until it is resumed, schedules and deliveries wait.
CREATE TABLE last_restore (
  restored_at BIGINT NOT NULL,
  resumed BIGINT NOT NULL
);

-- How a datasource recognises what it left at a table or path. It outlives edits of the destination. `marks` is a JSON
-- list, whose items only the connector understands.
CREATE TABLE delivery_marks (
  datasource_id TEXT NOT NULL REFERENCES datasources (id) ON DELETE CASCADE,
  target TEXT NOT NULL,
  connection_id TEXT NOT NULL,
  marks TEXT NOT NULL,
  from_backup BIGINT NOT NULL,
  PRIMARY KEY (datasource_id, target, connection_id)
);
ALTER TABLE connections ADD COLUMN authorized_by TEXT NOT NULL DEFAULT '';
ALTER TABLE connections ADD COLUMN authorized_at BIGINT NOT NULL DEFAULT 0;

-- Who a user is to the provider of single sign-on. `subject` never changes there, unlike a name or an email.
CREATE TABLE identities (
  issuer TEXT NOT NULL,
  subject TEXT NOT NULL,
  user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
  PRIMARY KEY (issuer, subject)
);
-- A JSON list of the provider's groups and roles whose members belong to the group.
ALTER TABLE user_groups ADD COLUMN sso_groups TEXT NOT NULL DEFAULT '[]';
ALTER TABLE memberships ADD COLUMN from_sso BIGINT NOT NULL DEFAULT 0;

-- What an entry of the audit log is about, with its name at the time.
CREATE TABLE audit_objects (
  number BIGINT NOT NULL,
  object_id TEXT NOT NULL,
  name TEXT NOT NULL
);
CREATE INDEX audit_objects_by_number ON audit_objects (number);
-- Format 1 kept only names. An entry is about the datasource that has the name now, if it came after that one got it.
INSERT INTO audit_objects
SELECT number, named.id, named.name FROM audit_log JOIN (
  SELECT datasources.id, prefix || datasources.name AS name,
         (SELECT COALESCE(MAX(number), 0) FROM audit_log WHERE action IN ('datasource.create', 'datasource.move')
          AND object = prefix || datasources.name) AS since
  FROM datasources JOIN folder_paths ON folder_paths.id = folder_id) AS named
ON number >= since AND (action LIKE 'datasource.%' AND object = named.name OR action = 'query'
  AND REPLACE(', ' || object || ', ', ', ' || named.name || ', ', '') <> ', ' || object || ', ');

ALTER TABLE versions ADD COLUMN checksum TEXT NOT NULL DEFAULT '';
ALTER TABLE datasources ADD COLUMN submissions TEXT NOT NULL DEFAULT 'null';
ALTER TABLE told_states ADD COLUMN missing TEXT NOT NULL DEFAULT '';

-- The warnings that stand for the table. They start as those of the last good run that listed all its findings.
ALTER TABLE datasources ADD COLUMN warnings TEXT NOT NULL DEFAULT '[]';
UPDATE datasources SET warnings = COALESCE(
  (SELECT findings FROM runs WHERE datasource_id = datasources.id AND status IN ('succeeded', 'unchanged')
   AND known_findings = 0 ORDER BY number DESC LIMIT 1), '[]');
-- Format 1 also took these names of encodings, which iconv does not.
UPDATE datasources SET settings = REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(settings,
  '"encoding":"utf8"', '"encoding":"utf-8"'), '"encoding":"UTF8"', '"encoding":"utf-8"'),
  '"encoding":"utf-8-sig"', '"encoding":"utf-8"'), '"encoding":"UTF-8-SIG"', '"encoding":"utf-8"'),
  '"encoding":"latin-1"', '"encoding":"latin1"'), '"encoding":"Latin-1"', '"encoding":"latin1"'),
  '"encoding":"LATIN-1"', '"encoding":"latin1"');
)sql"};

std::int64_t applied_migrations(Database& database) {
  const std::int64_t applied = database.run("SELECT MAX(number) FROM migrations").front().integer(0);
  if (applied > std::ssize(kMigrations)) {
    fail("newer_format",
         fmt::format("the catalog {} was written by a newer Sheaf: it has format {}, and this one reads up to {}.",
                     database.name(), applied, kMigrations.size()),
         "Upgrade Sheaf, or use another home folder. Nothing was changed.");
  }
  return applied;
}

}  // namespace

void migrate(Database& database) {
  const char* find_table = database.is_postgres() ? "SELECT 1 WHERE to_regclass('migrations') IS NOT NULL"
                                                  : "SELECT 1 FROM sqlite_master WHERE name = 'migrations'";
  if (database.gives_row(find_table) && applied_migrations(database) == std::ssize(kMigrations)) return;
  Transaction transaction(database);
  database.run("CREATE TABLE IF NOT EXISTS migrations (number BIGINT PRIMARY KEY)");
  // Asked again, since another process may have been quicker.
  for (std::int64_t done = applied_migrations(database); done < std::ssize(kMigrations); ++done) {
    database.run_script(kMigrations.at(done));
    database.run("INSERT INTO migrations VALUES ($1)", {done + 1});
  }
  transaction.commit();
}

}  // namespace sheaf
