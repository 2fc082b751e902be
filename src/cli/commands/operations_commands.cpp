#include <fmt/format.h>

#include "app/jobs/background.h"
#include "app/operations/backup.h"
#include "app/operations/doctor.h"
#include "app/operations/keys.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/listing.h"
#include "cli/open_context.h"
#include "cli/test_report.h"
#include "cli/wording.h"

namespace sheaf::cli {
namespace {

void run_worker(Invocation& call) {
  const std::shared_ptr<Home> home = open_context(call).shared_home();
  const Background background(home, timed_log(call.console(), home->clock()));
  call.console().print("Working for " + home->catalog().database().name());
  try {
    while (true) system_clock().sleep(kDay, call.stop());
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): being stopped is how a worker ends.
  }
}

BackupRequest backup_request(const Invocation& call) {
  if (call.arguments()[0].empty()) call.misuse("the folder's name is empty.");
  return {call.arguments()[0], call.stop(), [&call](std::int64_t done, std::int64_t total) {
            call.console().progress(fmt::format("file {} of {}", done + 1, total), done, total);
          }};
}

// `done` reads "backed up to".
void report_backup(Invocation& call, const BackupReport& report, const char* done) {
  const bool failed = has_error(report.findings);
  if (failed) call.record_failure(Failure::failed);
  call.console().findings(report.findings);
  const Json facts = {{"status", failed ? "failed" : "succeeded"},
                      {"folder", call.arguments()[0]},
                      {"datasources", report.datasources},
                      {"files", report.files},
                      {"bytes", report.bytes},
                      {"holds_key", report.holds_key},
                      {"findings", report.findings}};
  print_outcome(call, facts,
                fmt::format("{} {} {}: {}, {}", count_of(report.datasources, "datasource"), done, call.arguments()[0],
                            count_of(report.files, "file"), count_of(report.bytes, "byte")));
}

void run_backup(Invocation& call) {
  BackupRequest request = backup_request(call);
  request.with_key = call.is_on("with-key");
  const BackupReport report = back_up(open_context(call), request);
  report_backup(call, report, "backed up to");
  call.console().hint(report.holds_key ? "It holds the key to the connections' secrets, so keep it private."
                                       : "It holds no key. Keep your secret.key or SECURITY__FERNET_KEY safe too.");
}

void run_restore(Invocation& call) {
  BackupRequest request = backup_request(call);
  request.key_file = call.text("key-file").value_or("");
  report_backup(call, restore(open_context(call), request), "restored from");
}

void run_resume(Invocation& call) {
  const bool was_waiting = resume(open_context(call));
  print_outcome(call, {{"status", was_waiting ? "succeeded" : "unchanged"}},
                was_waiting ? "Schedules and deliveries go on." : "Nothing was waiting after a restore.");
}

void run_key_rotate(Invocation& call) {
  const Rotation rotation = rotate_key(open_context(call));
  const bool in_file = !rotation.key_file.empty();
  if (call.json()) {
    return call.console().print_json({{"status", "succeeded"},
                                      {"secrets", rotation.secrets},
                                      {"key_file", in_file ? Json(rotation.key_file) : Json()}});
  }
  call.console().print(
      fmt::format("{} now under {}", count_of(rotation.secrets, "secret"),
                  in_file ? "a new key in " + rotation.key_file : "the first key of SECURITY__FERNET_KEY"));
  if (!in_file) call.console().hint("The old key is now needed only for older backups.");
}

void run_doctor(Invocation& call) {
  call.console().progress("checking");
  report_test(call, {.steps = examine_installation(home_flag(call), call.is_on("deep"), call.effort())});
}

}  // namespace

std::vector<Command> operations_commands() {
  return {{.name = "worker",
           .summary = "Run queued refreshes and schedules, with no web app, until stopped.",
           .details = "Start any number, on any machines that have the same CATALOG__URL and STORAGE__URL.",
           .reports = false,
           .example = "SERVER__MAX_RUNS=4 sheaf worker",
           .run = run_worker},
          {.name = "backup",
           .summary = "Copy the catalog and every kept version to a new folder.",
           .details = "Refreshes can go on meanwhile. The folder appears whole or not at all.",
           .arguments = {"FOLDER", 1, 1},
           .flags = {{"with-key", "", "Also copy secret.key. Whoever has the backup can then read every secret."}},
           .example = "sheaf backup backups/2026-03-31",
           .run = run_backup},
          {.name = "restore",
           .summary = "Fill an empty installation from a backup.",
           .details = "A backup of a home folder can be restored into PostgreSQL and S3, and the other way round. "
                      "Schedules and deliveries wait until `sheaf resume`.",
           .arguments = {"FOLDER", 1, 1},
           .flags = {{"key-file", "FILE", "The secret.key of the installation that was backed up."}},
           .example = "sheaf restore backups/2026-03-31 --home new-home",
           .run = run_restore},
          {.name = "resume",
           .summary = "Let schedules and deliveries go on after a restore.",
           .details = "Stop the original installation first: this one then replaces what that one has delivered.",
           .example = "sheaf resume",
           .run = run_resume},
          {.name = "key rotate",
           .summary = "Encrypt every secret under a new key.",
           .details = "With a key file, it makes the new key. With SECURITY__FERNET_KEY, set that to NEW,OLD first.",
           .example = "sheaf key rotate",
           .run = run_key_rotate},
          {.name = "doctor",
           .summary = "Check the catalog, the storage, the key, the tables and this machine.",
           .flags = {{"deep", "", "Read every kept version through, which checks the checksum of each page."}},
           .example = "sheaf doctor --deep",
           .run = run_doctor}};
}

}  // namespace sheaf::cli
