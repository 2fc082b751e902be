#include "cli/run_reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/json.h"
#include "base/shell_word.h"
#include "base/text.h"

namespace sheaf::cli {
namespace {

// " from 24 files (1 read, 23 reused)"
std::string describe_files(const FileCounts& files) {
  const std::pair<const char*, std::int64_t> counts[] = {{"read", files.read},
                                                         {"reused", files.reused},
                                                         {"skipped", files.skipped},
                                                         {"stale", files.stale},
                                                         {"retained", files.retained}};
  std::vector<std::string> parts;
  for (const auto& [word, count] : counts) {
    if (count > 0) parts.push_back(fmt::format("{} {}", with_thousands(count), word));
  }
  if (parts.empty()) return "";
  return fmt::format(" from {} ({})", count_of(files.matched + files.retained, "file"), join(parts, ", "));
}

std::string describe_outcome(const RunReport& report) {
  const Run& run = report.run;
  const std::string table = count_of(run.rows, "row") + describe_files(run.files);
  if (run.action == "check") {
    if (report.failure) return run.status == RunStatus::refused ? "a refresh would be refused" : "the check failed";
    return run.status == RunStatus::unchanged ? "a refresh would change nothing; " + table
                                              : "a refresh would publish " + table;
  }
  if (run.status == RunStatus::succeeded) return fmt::format("version {}, {}", run.version, table);
  if (run.status == RunStatus::unchanged) return fmt::format("unchanged at version {}, {}", run.version, table);
  return fmt::format("{}{}{}", status_name(run.status), run.retry ? ", and worth trying later" : "",
                     run.version == 0 ? "" : fmt::format("; version {} stays", run.version));
}

void note_known_findings(Console& console, const RunReport& report) {
  if (report.known.empty()) return;
  std::vector<std::string> codes;
  for (const Finding& finding : report.known) {
    if (!std::ranges::contains(codes, finding.code)) codes.push_back(finding.code);
  }
  console.note(fmt::format("{} known from earlier runs ({}). `sheaf check {}` shows all.",
                           count_of(std::ssize(report.known), "finding"), list_some(codes),
                           shell_word(report.datasource)));
}

}  // namespace

void print_run_report(Invocation& call, RunReport report) {
  Console& console = call.console();
  // Each gets a line of its own.
  const std::vector<RunReport> flows = std::exchange(report.flows, {});
  console.findings(report.run.findings, report.run.action == "refresh" ? report.datasource : "");
  note_known_findings(console, report);
  if (call.json()) {
    console.print_json(report_json(report));
  } else {
    if (report.run.action == "check") {
      for (const std::string& path : report.expansions) console.print("path: " + path);
    }
    console.print(fmt::format("{}: {}", report.datasource, describe_outcome(report)));
  }
  print_deliveries(call, report.run);
  if (const auto failure = any_failure(report)) call.record_failure(*failure);
  for (const RunReport& flow : flows) print_run_report(call, flow);
}

void print_deliveries(const Invocation& call, const Run& run) {
  for (const Delivery& delivery : run.deliveries) {
    call.console().findings(delivery.findings);
    if (call.json()) continue;
    const char* outcome = delivery.status == RunStatus::succeeded   ? "delivered"
                          : delivery.status == RunStatus::unchanged ? "up to date"
                          : delivery.status == RunStatus::refused   ? "waiting after the restore"
                                                                    : "not delivered; the next run tries again";
    call.console().print(printable(fmt::format("  {} on {}: {}", delivery.target, delivery.connection, outcome)));
  }
}

}  // namespace sheaf::cli
