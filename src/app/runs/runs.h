// The use cases of refreshing and of history.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "app/context.h"
#include "app/flows/flows.h"
#include "history/diff.h"
#include "refresh/refresh.h"

namespace sheaf {

// These report every failure, an unknown name too, so that a command can go on to the next datasource. A request
// without an actor takes the context's. All but a check go on to the flows that read the datasource.
RunReport refresh_datasource(const Context& context, const std::string& name, RunRequest request);
RunReport check_datasource(const Context& context, const std::string& name, RunRequest request);
RunReport roll_back(const Context& context, const std::string& name, std::int64_t version, const RunRequest& request);
RunReport forget_file(const Context& context, const std::string& name, const std::string& file,
                      const RunRequest& request);
// For a firing of its schedule. The report holds the flows that `author` may view.
RunReport refresh_on_schedule(const Context& author, const Datasource& datasource, const RunRequest& request);

// A flow that reads several of them runs once. Each report, a flow's too, is given by itself as its run ends.
void refresh_datasources(const Context& context, const std::vector<std::string>& names, const RefreshSeries& series);
void check_datasources(const Context& context, const std::vector<std::string>& names, const RefreshSeries& series);

std::vector<std::string> datasource_names(const Context& context);

// The newest first.
std::vector<Run> list_runs(const Context& context, const std::string& name, std::int64_t most);

// Those that are kept, the newest first.
std::vector<Version> list_versions(const Context& context, const std::string& name);

struct RunDetails {
  Run run;
  std::vector<UsedFile> files;
};

RunDetails show_run(const Context& context, const std::string& name, std::int64_t number);

// The grid of who has sent what, as the last refresh found it: see SubmissionGrid.
Json show_submissions(const Context& context, const std::string& name);

Diff diff_versions(const Context& context, const std::string& name, const DiffRequest& request);

// The forms in which reports leave the program.
Json report_json(const RunReport& report);
Json run_json(const Run& run);
Json run_details_json(const RunDetails& details);
Json diff_json(const Diff& diff);
const char* change_name(FileChange::Kind kind);

}  // namespace sheaf
