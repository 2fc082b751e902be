#include "app/operations/doctor.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "app/operations/keys.h"
#include "base/error.h"
#include "base/file.h"
#include "base/shell_word.h"
#include "base/text.h"
#include "connectors/test_steps.h"
#include "net/http.h"
#include "schedule/cron.h"
#include "sql/sandbox.h"
#include "store/catalog_upkeep.h"
#include "store/manifest.h"
#include "store/restore_state.h"
#include "store/schedules.h"
#include "store/snapshot.h"
#include "store/worker_lease.h"

namespace sheaf {
namespace {

constexpr std::int64_t kLittleRoom = 1 << 30;
// S3 refuses requests at 15 minutes, and sign-ins to Microsoft and Google at about 5.
constexpr Micros kClockOff = kMinute;

std::string examine_room(const std::string& folder, Findings& findings) {
  File::anonymous(folder).write("sheaf");
  const auto room = static_cast<std::int64_t>(std::filesystem::space(folder).available);
  if (room < kLittleRoom) {
    findings.push_back(make_warning("little_room", fmt::format("the disk of {} has under 1 GiB free.", folder),
                                    "Free some space. A refresh needs room for its downloads and twice its table."));
  }
  return fmt::format("{}, {} MiB free", folder, with_thousands(room >> 20));
}

std::string examine_catalog(Home& home, Findings& findings) {
  Database& database = home.catalog().database();
  if (const auto damage = catalog_damage(database)) {
    fail("catalog_damaged", fmt::format("the catalog {} is damaged: {}.", database.name(), *damage),
         "Restore a backup into a new home folder with `sheaf restore`.");
  }
  if (const Micros off = std::abs(home.clock().now() - system_clock().now()); off > kClockOff) {
    findings.push_back(make_warning(
        "clock_off", fmt::format("this machine's clock is {} from PostgreSQL's.", count_of(off / kSecond, "second")),
        "Set both by NTP. Schedules follow PostgreSQL, but S3 and sign-ins refuse a machine whose clock is far off."));
  }
  return describe_catalog(database);
}

// All that a refresh does there, twice, so that the stable path is both made and replaced.
std::string examine_storage(Storage& storage, const std::stop_token& stop) {
  const std::string folder = "doctor/" + random_hex(8);
  for (const char* name : {"first", "second"}) {
    File::create(storage.drafts(folder) + "/" + name).write(name);
    storage.keep(folder, {name}, stop);
    storage.update_stable_path(folder, [&] { return name; });
  }
  storage.remove_folder(folder);
  return storage.location() + " can be listed, read, written and deleted from";
}

std::string examine_key(Home& home) {
  const KeyRing keys = home.secrets().keys();
  const SecretsSurvey survey = survey_secrets(home.catalog().database(), keys);
  if (!survey.unreadable.empty()) throw Error(Failure::failed, unreadable_secrets(survey, Severity::error));
  if (keys.size() == 0 && home.is_shared()) home.secrets().encrypt("");  // Says what is missing.
  if (keys.size() == 0) return "none yet; it is made with the first secret";
  const std::string file = home.secrets().key_file();
  return fmt::format("{} opens {}", file.empty() ? kKeyVariable : file, count_of(survey.readable, "secret"));
}

void examine_version(Home& home, const Datasource& datasource, const Version& version, const std::stop_token& stop) {
  if (Snapshot(home, datasource, version.number, stop).manifest().rows() != version.rows) {
    fail_damaged_snapshot(fmt::format("{} does not have the rows that the catalog counts", version.manifest));
  }
}

std::string examine_tables(Home& home, bool deep, const std::stop_token& stop, Findings& findings) {
  std::int64_t whole = 0;
  for (const Datasource& datasource : home.catalog().datasources()) {
    History history(home.catalog(), datasource);
    for (const Version& version : history.versions()) {
      try {
        examine_version(home, datasource, version, stop);
        ++whole;
      } catch (const Error& error) {
        if (error.failure() == Failure::cancelled || error.failure() == Failure::try_later) throw;
        if (!std::ranges::contains(history.versions(), version.number, &Version::number)) continue;  // Just dropped.
        findings.push_back(make_error(
            "snapshot_damaged",
            fmt::format("version {} of {} is damaged: {}", version.number, in_quotes(datasource.name), error.what()),
            fmt::format("If it is the current one, run `sheaf refresh {} --full`, roll back, or restore a backup.",
                        shell_word(datasource.name))));
      }
      if (!deep) break;
    }
  }
  return count_of(whole, deep ? "version" : "current version") + (deep ? " read through" : " opened");
}

std::string examine_schedules(Home& home, Findings& findings) {
  const std::string zone = schedule_timezone();
  const std::vector<Datasource> datasources = home.catalog().datasources();
  const std::int64_t schedules = std::ranges::count_if(datasources, &Definition::has_schedule, &Datasource::definition);
  const std::map<std::string, Finding> reasons = switched_off_reasons(home.catalog(), datasources);
  for (const Datasource& datasource : datasources) {
    if (!reasons.contains(datasource.id)) continue;
    const Finding& reason = reasons.at(datasource.id);
    findings.push_back(warning_from(reason, reason.code, datasource.name + ": " + reason.message));
  }
  if (const std::optional<Finding> waiting = waiting_after_restore(home.catalog())) findings.push_back(*waiting);
  const bool is_served = is_server_running(home);
  if (schedules > 0 && !is_served) {
    findings.push_back(make_warning("schedule_needs_server", "no server or worker is running, so no schedule fires.",
                                    "Start `sheaf serve` or `sheaf worker`."));
  }
  return fmt::format("{} in {}, {} server or worker running", schedules, zone, is_served ? "a" : "no");
}

std::string examine_authorities() {
  const std::optional<std::string> path = trusted_certificates();
  if (!path || !read_small_file(*path).contains("CERTIFICATE-----")) {
    fail("untrusted_certificate",
         fmt::format("{} holds no certificate of an authority, so no https address can be verified.",
                     path.value_or("this machine")),
         "Install the system's ca-certificates package, or set SSL_CERT_FILE to a PEM file.");
  }
  return *path;
}

std::string examine_sql(const Effort& effort) {
  SqlSandbox({}, effort).select("SELECT 1", [](const auto& /*batch*/) {});
  return "DuckDB answers";
}

}  // namespace

std::vector<TestStep> examine_installation(const std::string& home, bool deep, const Effort& effort) {
  std::vector<TestStep> steps;
  // Each on its own, since TestSteps ends at a failure.
  const auto passes = [&](const char* name, const std::function<std::string(Findings&)>& step) {
    TestSteps one;
    one.run(name, step);
    steps.append_range(one.finish());
    return !has_error(steps.back().findings);
  };
  std::optional<Home> opened;
  if (passes("catalog", [&](Findings& found) { return examine_catalog(opened.emplace(home), found); })) {
    passes("home folder", [&](Findings& found) { return examine_room(opened->path(), found); });
    passes("key", [&](Findings&) { return examine_key(*opened); });
    if (passes("storage", [&](Findings&) { return examine_storage(opened->storage(), effort.stop); })) {
      passes("tables", [&](Findings& found) { return examine_tables(*opened, deep, effort.stop, found); });
    }
    passes("schedules", [&](Findings& found) { return examine_schedules(*opened, found); });
  }
  passes("temporary folder", [&](Findings& found) { return examine_room(temporary_folder(), found); });
  passes("authorities", [&](Findings&) { return examine_authorities(); });
  passes("SQL", [&](Findings&) { return examine_sql(effort); });
  return steps;
}

}  // namespace sheaf
