// Declaring datasources, and getting at their tables.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/change.h"
#include "app/context.h"
#include "app/datasources/health.h"
#include "app/datasources/schedules.h"
#include "refresh/preview.h"
#include "store/history.h"
#include "writers/output_format.h"

namespace sheaf {

// Adds the datasource, or makes `existing` what `given` says. It is not refreshed.
Change save_datasource(const Context& context, const std::string& name, const Json& given,
                       const std::optional<Datasource>& existing, bool repoint);

void require_free_name(const Context& context, const std::string& name);

// Refuses a name that is taken.
Change add_datasource(const Context& context, const std::string& name, const Json& given);

struct DatasourceEdit {
  Json settings = Json::object();  // As for edited_settings().
  Json expected = Json::object();  // As for require_expected().
  bool repoint = false;
  bool take_over = false;  // The user becomes its author.
};

Change edit_datasource(const Context& context, const std::string& name, const DatasourceEdit& edit);

// `new_name` is as for moved_name().
Change move_datasource(const Context& context, const std::string& name, const std::string& new_name);

// An Error if a flow, or the contract of another datasource, reads it.
void require_unused(const Context& context, const Datasource& datasource);

// With its versions and runs. It must be unused.
Change delete_datasource(const Context& context, const std::string& name);

// `connection` and the settings, without the paths of inputs that the user may not view.
Json shown_settings(const Context& context, const Datasource& datasource);

// `name`, `connection` and the settings, as `apply` takes them.
Json datasource_declaration(const Context& context, const Datasource& datasource);

struct DatasourceState {
  Datasource datasource;
  Json declaration;                // In a list, only `name` and `connection`.
  std::optional<Version> version;  // The current one.
  std::optional<Run> last_run;
  Health health;
  std::optional<ScheduleState> schedule;  // In a list, with only its next firing.
  std::optional<Finding> overdue;         // By a `freshness` rule of its contract.
  std::optional<std::string> author;      // Their name. Nothing if they have been removed.
  std::vector<std::string> can;           // See Abilities.
};

// Its line in a list.
void to_json(Json& json, const DatasourceState& state);

struct DatasourceQuery {
  std::string folder;  // Keeps those in and below it.
  std::string search;  // Keeps the paths that hold it, in any letter case.
  std::size_t offset = 0;
  std::size_t limit = std::numeric_limits<std::size_t>::max();
};

struct DatasourcePage {
  std::vector<DatasourceState> states;
  std::size_t total = 0;  // On all pages.
};

// Of those that the user may see. It makes the same few queries however many there are.
DatasourcePage page_of_datasources(const Context& context, const DatasourceQuery& query);
std::vector<DatasourceState> list_datasources(const Context& context);
DatasourceState show_datasource(const Context& context, const std::string& name);

// Null before the first version.
std::unique_ptr<TableFile> open_current_table(const Context& context, const DatasourceState& state);

// `output` is a local file that is about to be replaced, or empty.
void refuse_output_among_snapshots(const Context& context, const std::string& output);

struct ExportRequest {
  std::string datasource;
  std::int64_t version = 0;  // 0 for the current one.
  OutputOptions options;
  std::string output;  // The local file that the bytes will replace, if any.
};

struct Exported {
  std::string datasource;
  Version version;
  Findings findings;
};

Exported export_datasource(const Context& context, const ExportRequest& request, const ByteSink& sink,
                           const Effort& effort);

// The path that always holds the current snapshot.
std::string current_snapshot_path(const Context& context, const std::string& name);

}  // namespace sheaf
