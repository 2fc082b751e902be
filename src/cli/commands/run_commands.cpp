#include <fmt/format.h>

#include <utility>

#include "app/jobs/uploads.h"
#include "app/notify/channels.h"
#include "app/runs/runs.h"
#include "cli/changes.h"
#include "cli/commands.h"
#include "cli/open_context.h"
#include "cli/run_reports.h"

namespace sheaf::cli {
namespace {

RunRequest run_request(const Invocation& call, const std::string& name) {
  return {.full = call.is_on("full"),
          .accept = call.is_on("accept"),
          .effort = call.effort(),
          .progress = [&call, name](std::string_view label, std::int64_t done, std::int64_t total) {
            call.console().progress(fmt::format("{}: {}", name, label), done, total);
          }};
}

// With no server, as under cron, the command that changed a datasource's state also tells its channels.
void finish_run(Invocation& call, const Context& context, RunReport report) {
  const bool is_recorded = report.run.number != 0;
  print_run_report(call, std::move(report));
  if (is_recorded) call.console().findings(send_unless_served(context, call.stop()));
}

std::vector<std::string> chosen_names(const Invocation& call, const Context& context) {
  std::vector<std::string> names = call.is_on("all") ? datasource_names(context) : call.arguments();
  if (names.empty()) call.console().note("There are no datasources. Add one with `sheaf datasource add`.");
  return names;
}

// One datasource's failure does not keep the others from their turn.
void run_each_datasource(Invocation& call, decltype(refresh_datasources) run) {
  if (call.is_on("all") != call.arguments().empty()) call.misuse("give the names of datasources, or --all.");
  const Context context = open_context(call);
  run(context, chosen_names(call, context),
      {[&](const std::string& name) { return run_request(call, name); },
       [&](const RunReport& report) { finish_run(call, context, report); }});
}

void run_rollback(Invocation& call) {
  const std::string& name = call.arguments()[0];
  const std::int64_t version = call.number_argument(1, "version");
  const Context context = open_context(call);
  finish_run(call, context, roll_back(context, name, version, run_request(call, name)));
}

void run_forget(Invocation& call) {
  const std::string& name = call.arguments()[0];
  const std::optional<std::string> file = call.text("file");
  if (!file || file->empty()) call.misuse("--file must name the file whose rows are to go.");
  const Context context = open_context(call);
  finish_run(call, context, forget_file(context, name, *file, run_request(call, name)));
}

void run_upload(Invocation& call) {
  const std::string& name = call.arguments()[0];
  const File file = File::open(call.arguments()[1]);
  const Context context = open_context(call);
  Upload upload(context, name, file.path(), given_edit(call));
  for_each_block(file, call.stop(), [&](std::string_view bytes) { upload.write(bytes); });
  finish_run(call, context, upload.run(run_request(call, name)));
}

Flag accept_flag() { return {"accept", "", "Go on despite a change of columns or settings that would be refused."}; }

}  // namespace

Command forget_command() {
  return {.name = "datasource forget",
          .summary = "Drop the rows that a table keeps from one file.",
          .details = "This makes a new version. A file that still matches the path is read as new by the next refresh.",
          .arguments = {"NAME", 1, 1},
          .flags = {{"file", "PATH", "The file as the column _file shows it, or its name alone if that is unique."},
                    accept_flag()},
          .example = "sheaf datasource forget stock_counts --file 2025/napoli.xlsx",
          .run = run_forget};
}

std::vector<Command> run_commands() {
  return {
      {.name = "check",
       .summary = "Read every file as a refresh would, report every finding, and change nothing.",
       .arguments = {"NAME...", 0, Arguments::kAny},
       .flags = {{"all", "", "Check every datasource."}, accept_flag()},
       .example = "sheaf check stock_counts",
       .run = [](Invocation& call) { run_each_datasource(call, check_datasources); }},
      {.name = "refresh",
       .summary = "Read the files that changed, and publish a new version of the table.",
       .details =
           "Whatever goes wrong, the previous version stays whole. If the table would be the same, no version is made. "
           "The flows that read it are refreshed after it.",
       .arguments = {"NAME...", 0, Arguments::kAny},
       .flags = {{"all", "", "Refresh every datasource, and go on after a failure."},
                 {"full", "", "Read the unchanged files too, and deliver to every destination again."},
                 accept_flag()},
       .example = "sheaf refresh stock_counts",
       .run = [](Invocation& call) { run_each_datasource(call, refresh_datasources); }},
      {.name = "upload",
       .summary = "Make a datasource, or its next version, from one file.",
       .details = "The file is copied, and the settings that are given stay for later uploads.",
       .arguments = {"NAME FILE", 2, 2},
       .flags = {accept_flag(), unset_flag()},
       .settings = upload_settings,
       .example = "sheaf upload Finance/budget budget.xlsx --sheet 2026",
       .run = run_upload},
      runs_command(),
      submissions_command(),
      diff_command(),
      {.name = "rollback",
       .summary = "Publish an earlier version again, as a new one.",
       .details =
           "The schedule is paused until the next refresh by hand. That refresh reads what has changed since the "
           "earlier version, so correct the files first.",
       .arguments = {"NAME VERSION", 2, 2},
       .example = "sheaf rollback stock_counts 3",
       .run = run_rollback}};
}

}  // namespace sheaf::cli
