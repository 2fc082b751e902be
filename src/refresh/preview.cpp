#include "refresh/preview.h"

#include <algorithm>

#include "formats/open.h"
#include "refresh/compute_flow.h"
#include "connectors/files/downloads.h"
#include "definition/flow.h"
#include "refresh/recorded_run.h"
#include "local_sources/upload_source.h"
#include "connectors/google/google_sheets.h"
#include "store/open_connection.h"
#include "table/read_table.h"

namespace sheaf {
namespace {

constexpr std::size_t kPreviewedFiles = 3;
constexpr std::int64_t kPreviewedFlowRows = 1'000;

Intake preview_files(const Work& work, FileStore& store, Preview& preview) {
  Intake intake = find_files(work, store);
  for (const FoundFile& file : intake.files) preview.files.push_back(file.item);
  intake.files.resize(std::min(intake.files.size(), kPreviewedFiles));
  std::vector<FoundFile*> first_files;
  first_files.reserve(intake.files.size());
  for (FoundFile& file : intake.files) first_files.push_back(&file);
  preview.files_read = first_files.size();
  Downloads downloads(store, {preview.files.begin(), preview.files.begin() + std::ssize(first_files)},
                      work.scratch_folder, work.request.effort.stop);
  stage_files(work, first_files, [&](std::size_t index, PartSink& sink, const Effort& effort) {
    std::optional<File> file = downloads.take(index);
    if (!file) return std::optional<std::string>();
    const std::string& path = preview.files[index].path;
    const SheetSettings& settings = work.settings.reading.for_file(path);
    const std::unique_ptr<Workbook> workbook = open_workbook(std::move(*file), path, settings.format, settings.csv);
    if (index == 0 && !workbook->delimiter()) preview.sheets = workbook->sheets();
    read_workbook(*workbook, path, settings, sink, effort);
    return std::optional<std::string>("");
  });
  std::erase_if(intake.files, [](const FoundFile& file) { return file.outcome == FoundFile::Outcome::unsteady; });
  conclude_intake(work, intake);
  return intake;
}

Intake preview_tab(const Work& work, const ConnectionAccess& access, Preview& preview) {
  for (const TabEntry& tab :
       list_tabs(access, work.datasource.settings.value("spreadsheet", ""), work.request.effort.stop)) {
    preview.sheets.push_back({tab.title, tab.hidden});
  }
  preview.files_read = 1;
  return take_google_tab(work, access, true);
}

void preview_flow(const Work& work, Preview& preview) {
  const Assembled computed = compute_flow(work, kPreviewedFlowRows);
  preview.table = std::make_unique<TableFile>(computed.table->draft.value().path());
  append(work.report.run.findings, computed.manifest.findings);
  sort_findings(work);
}

}  // namespace

Preview preview(Home& home, const Datasource& datasource, const InputRights& rights, const Effort& effort) {
  Preview result;
  RunReport report = trial_run(home, datasource, {.effort = effort}, rights, [&](Work& work) {
    if (is_flow(datasource)) return preview_flow(work, result);
    if (is_upload(datasource)) fail_without_upload(datasource);
    const OpenConnection connection(home, home.catalog().connection_by_id(datasource.connection_id), true);
    const ConnectionAccess& access = connection.access();
    const Intake intake = work.settings.is_google
                              ? preview_tab(work, access, result)
                              : preview_files(work, *connection.type().open_store(access, effort.stop), result);
    const Plan plan = make_plan(work, intake);
    // The files that were not read may have the rows and columns that these lack.
    const bool is_partial = result.files.size() > result.files_read && !plan.parts.empty();
    const auto table = is_partial ? plan.parts.front().table : assemble(work, plan).table;
    result.table = std::make_unique<TableFile>(table->draft.value().path());
    for (const Finding& finding : table->findings) {
      if (finding.severity != Severity::error) work.add(finding);
    }
    sort_findings(work);
  });
  const bool is_about_files =
      result.files_read > 0 && report.failure != Failure::try_later && report.failure != Failure::cancelled;
  if (report.failure && !is_about_files) throw Error(*report.failure, std::move(report.run.findings));
  result.expansions = std::move(report.expansions);
  result.findings = std::move(report.run.findings);
  return result;
}

}  // namespace sheaf
