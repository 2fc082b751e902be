#include "refresh/preview.h"

#include <algorithm>

#include "definition/source_types.h"
#include "refresh/recorded_run.h"
#include "table/reading/read_table.h"

namespace sheaf {
namespace {

constexpr std::size_t kPreviewedFiles = 3;

Intake read_first_files(const Work& work, TableSource& source, Preview& preview) {
  Intake intake = find_files(work, source);
  for (const FoundFile& file : intake.files) {
    if (work.settings.type->has(Needs::file)) preview.files.push_back(file.item);
  }
  intake.files.resize(std::min(intake.files.size(), kPreviewedFiles));
  std::vector<FoundFile*> first_files;
  for (FoundFile& file : intake.files) {
    first_files.push_back(&file);
    preview.files_read += file.item.path.empty() ? 0 : 1;
  }
  stage_files(work, source, first_files);
  std::erase_if(intake.files, [](const FoundFile& file) { return file.outcome == FoundFile::Outcome::unsteady; });
  conclude_intake(work, intake);
  return intake;
}

}  // namespace

Preview preview(const LocalAccess& local, const Effort& effort) {
  Preview result;
  RunReport report = trial_run(local.home, local.datasource, {.effort = effort}, local.rights, [&](Work& work) {
    const OpenSource source(local, work.settings.reading, {work.now(), work.scratch_folder, effort.stop, true, true});
    Intake intake;
    std::optional<Error> failure = failure_of([&] { intake = read_first_files(work, *source, result); });
    // Another sheet may be the cure for a failure.
    result.sheets = source->sheets();
    if (failure) throw std::move(*failure);
    const Plan plan = make_plan(work, intake);
    // The files that were not read may have the rows and columns that these lack.
    const bool is_partial = result.files.size() > result.files_read && !plan.parts.empty();
    const auto table = is_partial ? plan.parts.front().table : assemble(work, plan).table;
    result.table = std::make_unique<TableFile>(table->draft.value().path());
    result.proved = proved_by(*table);
    for (const Finding& finding : table->findings) {
      if (finding.severity != Severity::error) work.add(finding);
    }
    sort_findings(work);
  });
  const bool is_about_files = (result.files_read > 0 || !result.sheets.empty()) &&
                              report.failure != Failure::try_later && report.failure != Failure::cancelled;
  if (report.failure && !is_about_files) throw Error(*report.failure, std::move(report.run.findings));
  result.expansions = std::move(report.expansions);
  result.findings = std::move(report.run.findings);
  return result;
}

}  // namespace sheaf
