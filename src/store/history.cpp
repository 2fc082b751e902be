#include "store/history.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "store/database/rows.h"

namespace sheaf {
namespace {

constexpr std::ptrdiff_t kKeptFindings = 200;

constexpr std::array kStatusNames = {"running", "succeeded", "unchanged", "failed", "refused", "cancelled"};

constexpr std::string_view kSelectVersions =
    "SELECT number, run, created_at, row_count, column_list, snapshot, manifest, last_refresh, checksum, datasource_id "
    "FROM versions";
constexpr std::string_view kSelectRuns =
    "SELECT id, number, action, actor, status, retry, started_at, finished_at, version, row_count, file_counts, "
    "findings, known_findings, deliveries, datasource_id FROM runs";

// Each datasource's row with the highest number, of those that meet `condition`. Its ID is the last column.
std::vector<SqlRow> latest_rows(Catalog& catalog, std::string_view select, std::string_view table,
                                const std::vector<std::string>& ids, std::string_view condition = "TRUE") {
  if (ids.empty()) return {};
  return catalog.database().run(
      fmt::format("{} WHERE (datasource_id, number) IN (SELECT id, (SELECT MAX(number) FROM {} "
                  "WHERE datasource_id = datasources.id AND {}) FROM datasources WHERE id IN {})",
                  select, table, condition, sql_id_list(ids)));
}

Version to_version(const SqlRow& row) {
  return {row.integer(0),
          row.integer(1),
          row.integer(2),
          row.integer(3),
          columns_from_json(Json::parse(row.text(4))),
          row.text(5),
          row.text(6),
          parse_integer(row.text(7)),
          row.text(8)};
}

FileCounts to_file_counts(const Json& json) {
  const auto count = [&](const char* key) { return json.value(key, std::int64_t{0}); };
  return {count("matched"), count("read"), count("reused"), count("skipped"), count("stale"), count("retained")};
}

Run to_run(const SqlRow& row) {
  return {.id = row.text(0),
          .number = row.integer(1),
          .action = row.text(2),
          .actor = row.text(3),
          .status = enum_by_name<RunStatus>(kStatusNames, row.text(4)),
          .retry = row.integer(5) != 0,
          .started_at = row.integer(6),
          .finished_at = parse_integer(row.text(7)),
          .version = row.integer(8),
          .rows = row.integer(9),
          .files = to_file_counts(Json::parse(row.text(10))),
          .findings = Json::parse(row.text(11)).get<Findings>(),
          .known_findings = row.integer(12),
          .deliveries = Json::parse(row.text(13)).get<std::vector<Delivery>>()};
}

// `rest` ends the statement, and calls `argument` $2.
std::vector<Run> select_runs(Database& database, const std::string& id, std::string_view rest, SqlArgument argument) {
  return convert_rows(database.run(fmt::format("{} WHERE datasource_id = $1 {}", kSelectRuns, rest), {id, argument}),
                      to_run);
}

Findings first_findings(const Findings& findings) {
  const std::int64_t more = std::ssize(findings) - kKeptFindings;
  if (more <= 0) return findings;
  Findings kept(findings.begin(), findings.begin() + kKeptFindings);
  kept.push_back(make_notice("more_findings",
                             fmt::format("the history does not keep the other {}.", count_of(more, "finding")),
                             "A check reports all that still apply.", {}, more)
                     .with_fix(action_fix("Check it", "check")));
  return kept;
}

std::vector<UsedFile> files_used_at(Database& database, const std::string& id, std::int64_t run) {
  std::vector<UsedFile> files;
  for (const SqlRow& row : database.run("SELECT path, tag, modified_at FROM used_files WHERE datasource_id = $1 "
                                        "AND from_run <= $2 AND (until_run IS NULL OR until_run > $2)",
                                        {id, run})) {
    files.push_back({row.text(0), row.text(1), row.integer(2)});
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

const char* status_name(RunStatus status) { return kStatusNames.at(static_cast<std::size_t>(status)); }

void to_json(Json& json, const FileCounts& counts) {
  json = {{"matched", counts.matched},
          {"read", counts.read},
          {"reused", counts.reused},
          {"skipped", counts.skipped},
          {"stale", counts.stale}};
  if (counts.retained != 0) json["retained"] = counts.retained;
}

void to_json(Json& json, const Delivery& delivery) {
  json = {{"connection", delivery.connection}, {"target", delivery.target}, {"status", status_name(delivery.status)}};
  if (delivery.retry) json["retry"] = true;
  json["version"] = delivery.version;
  json["findings"] = delivery.findings;
}

void from_json(const Json& json, Delivery& delivery) {
  delivery = {.connection = json.at("connection"),
              .target = json.at("target"),
              .status = enum_by_name<RunStatus>(kStatusNames, json.at("status")),
              .retry = json.value("retry", false),
              .version = json.at("version"),
              .findings = json.at("findings")};
}

Json columns_to_json(const std::vector<Column>& columns) {
  Json json = Json::array();
  for (const Column& column : columns) json.push_back({{"name", column.name}, {"type", exact_type_name(column.type)}});
  return json;
}

std::vector<Column> columns_from_json(const Json& json) {
  std::vector<Column> columns;
  for (const Json& column : json) {
    columns.push_back({column.at("name").get<std::string>(), parse_type(column.at("type").get<std::string>()).value()});
  }
  return columns;
}

std::map<std::string, Version> current_versions(Catalog& catalog, const std::vector<std::string>& ids) {
  std::map<std::string, Version> versions;
  for (const SqlRow& row : latest_rows(catalog, kSelectVersions, "versions", ids)) {
    versions.emplace(row.values.back(), to_version(row));
  }
  return versions;
}

std::map<std::string, Run> last_runs(Catalog& catalog, const std::vector<std::string>& ids) {
  std::map<std::string, Run> runs;
  for (const SqlRow& row : latest_rows(catalog, kSelectRuns, "runs", ids)) runs.emplace(row.values.back(), to_run(row));
  return runs;
}

std::map<std::string, Standing> standings(Catalog& catalog, const std::vector<Datasource>& datasources) {
  std::vector<std::string> ids;
  std::vector<std::string> delivering;  // For the others, the search would go through every run.
  for (const Datasource& datasource : datasources) {
    ids.push_back(datasource.id);
    if (!datasource.definition.destinations.empty()) delivering.push_back(datasource.id);
  }
  std::map<std::string, Standing> all;
  for (const SqlRow& row :
       catalog.database().run("SELECT id, warnings FROM datasources WHERE id IN " + sql_id_list(ids))) {
    all[row.text(0)].warnings = Json::parse(row.text(1)).get<Findings>();
  }
  for (const SqlRow& row : latest_rows(catalog, kSelectRuns, "runs", ids,
                                       "action = 'refresh' AND status NOT IN ('running', 'cancelled')")) {
    all[row.values.back()].last_refresh = to_run(row);
  }
  for (const SqlRow& row : latest_rows(catalog, kSelectRuns, "runs", delivering, "deliveries <> '[]'")) {
    all[row.values.back()].last_delivery = to_run(row);
  }
  return all;
}

History::History(Catalog& catalog, const Datasource& datasource)
    : database_(catalog.database()), id_(datasource.id), name_(datasource.name) {}

std::vector<Version> History::versions() {
  return convert_rows(
      database_.run(fmt::format("{} WHERE datasource_id = $1 ORDER BY number DESC", kSelectVersions), {id_}),
      to_version);
}

Version History::version(std::int64_t number) {
  const std::vector<Version> kept = versions();
  if (kept.empty()) {
    fail("no_version", fmt::format("{} has no table yet.", in_quotes(name_)), "Refresh it first.", {},
         {action_fix("Refresh it", "refresh", name_)});
  }
  const auto found = number == 0 ? kept.begin() : std::ranges::find(kept, number, &Version::number);
  if (found == kept.end()) {
    const std::int64_t newest = kept.front().number;
    fail("unknown_version", fmt::format("{} has no version {}.", in_quotes(name_), number),
         (kept.size() == 1 ? fmt::format("It has only version {}.", newest)
                           : fmt::format("It has versions {} to {}.", kept.back().number, newest)) +
             (number < newest ? " The setting keep_versions says how many are kept." : ""));
  }
  return *found;
}

std::vector<Run> History::runs(std::int64_t most) {
  return select_runs(database_, id_, "ORDER BY number DESC LIMIT $2", most);
}

Run History::run(std::int64_t number) {
  if (auto found = first_if_any(select_runs(database_, id_, "AND number = $2", number))) return std::move(*found);
  fail("unknown_run", fmt::format("{} has no run {}.", in_quotes(name_), number), "Old runs are not kept.", {},
       {action_fix("List its runs", "runs", name_)});
}

std::vector<UsedFile> History::used_files(const Run& run) {
  if (!is_success(run.status)) return {};
  return files_used_at(database_, id_, run.number);
}

std::optional<Run> History::committed_run_of(const std::string& job) {
  return first_if_any(select_runs(database_, id_, "AND job = $2 AND status IN ('succeeded', 'unchanged')", job));
}

Run History::start_run(const std::string& action, const std::string& actor, const std::string& job, Micros now) {
  Run run{.id = new_id(), .action = action, .actor = actor, .started_at = now};
  run.number = database_.run("SELECT MAX(number) FROM runs WHERE datasource_id = $1", {id_}).front().integer(0) + 1;
  database_.run(
      "INSERT INTO runs (id, datasource_id, number, action, actor, status, started_at, job) "
      "VALUES ($1, $2, $3, $4, $5, 'running', $6, $7)",
      {run.id, id_, run.number, action, actor, now, job});
  return run;
}

bool History::finish_run(const Run& run) {
  return database_.gives_row(
      "UPDATE runs SET status = $2, retry = $3, finished_at = $4, version = $5, row_count = $6, "
      "file_counts = $7, findings = $8, known_findings = $9 "
      "WHERE id = $1 AND status = 'running' RETURNING id",
      {run.id, status_name(run.status), std::int64_t{run.retry}, nullable(run.finished_at), run.version, run.rows,
       json_line(run.files), json_line(first_findings(run.findings)), run.known_findings});
}

void History::fail_unfinished_runs() {
  const Findings findings = {make_error("run_died", "the process ended before the run did, so it changed nothing.",
                                        "Refresh again. If it keeps happening, check that the machine has memory and "
                                        "disk space to spare.")};
  database_.run("UPDATE runs SET status = 'failed', findings = $2 WHERE datasource_id = $1 AND status = 'running'",
                {id_, json_line(findings)});
}

void History::record_used_files(const Run& run, std::vector<UsedFile> files) {
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  const std::vector<UsedFile> before = files_used_at(database_, id_, run.number);
  for (const UsedFile& file : before) {
    if (std::ranges::binary_search(files, file)) continue;
    database_.run(
        "UPDATE used_files SET until_run = $2 "
        "WHERE datasource_id = $1 AND path = $3 AND tag = $4 AND modified_at = $5 AND until_run IS NULL",
        {id_, run.number, file.path, file.tag, file.modified_at});
  }
  for (const UsedFile& file : files) {
    if (std::ranges::binary_search(before, file)) continue;
    database_.run("INSERT INTO used_files VALUES ($1, $2, $3, $4, $5, NULL)",
                  {id_, file.path, file.tag, file.modified_at, run.number});
  }
}

void History::add_version(const Version& version) {
  database_.run(
      "INSERT INTO versions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, "
      "(SELECT snapshot FROM versions WHERE datasource_id = $1 AND number = $2 - 1), $10)",
      {id_, version.number, version.run, version.created_at, version.rows, json_line(columns_to_json(version.columns)),
       version.snapshot, version.manifest, nullable(version.last_refresh), version.checksum});
}

bool History::advance(const Datasource& base, const Datasource& next) {
  return database_.gives_row(
      "UPDATE datasources SET version = $4, manifest = $5, last_refresh = $6, schedule_paused = $7 "
      "WHERE id = $1 AND revision = $2 AND version = $3 RETURNING id",
      {id_, base.revision, base.version, next.version, next.manifest, nullable(next.last_refresh),
       std::int64_t{next.schedule_paused}});
}

void History::forget_replaced_snapshots() {
  database_.run("UPDATE versions SET replaced_snapshot = NULL WHERE datasource_id = $1", {id_});
}

void History::set_warnings(const Findings& warnings) {
  database_.run("UPDATE datasources SET warnings = $2 WHERE id = $1", {id_, json_line(first_findings(warnings))});
}

Json History::submissions() {
  return Json::parse(database_.run("SELECT submissions FROM datasources WHERE id = $1", {id_}).at(0).text(0));
}

void History::set_submissions(const Json& grid) {
  database_.run("UPDATE datasources SET submissions = $2 WHERE id = $1", {id_, json_line(grid)});
}

void History::trim(std::int64_t versions) {
  database_.run(
      "DELETE FROM versions WHERE datasource_id = $1 "
      "AND number <= (SELECT MAX(number) FROM versions WHERE datasource_id = $1) - $2",
      {id_, versions});
  const bool has_dropped_runs = database_.gives_row(
      "DELETE FROM runs WHERE datasource_id = $1 "
      "AND number <= (SELECT MAX(number) FROM runs WHERE datasource_id = $1) - $2 "
      "AND number NOT IN (SELECT run FROM versions WHERE datasource_id = $1) RETURNING number",
      {id_, kKeptRuns});
  if (!has_dropped_runs) return;
  database_.run(
      "DELETE FROM used_files WHERE datasource_id = $1 AND until_run IS NOT NULL AND NOT EXISTS "
      "(SELECT 1 FROM runs WHERE runs.datasource_id = $1 AND number >= from_run AND number < until_run)",
      {id_});
}

}  // namespace sheaf
