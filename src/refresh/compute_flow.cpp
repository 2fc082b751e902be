#include "refresh/compute_flow.h"

#include "definition/flow.h"
#include "sql/result_table.h"
#include "store/snapshot.h"
#include "store/snapshots.h"

namespace sheaf {

Assembled compute_flow(const Work& work, std::optional<std::int64_t> most_rows) {
  if (work.rights.switched_off) throw Error(Failure::failed, *work.rights.switched_off);
  Catalog& catalog = work.home.catalog();
  Manifest manifest{
      .source = work.settings.source, .shaping = {{"sql", work.datasource.settings["sql"]}}, .files = {KnownFile()}};
  std::vector<SqlInput> inputs;
  for (const auto& [name, id] : flow_inputs(work.datasource)) {
    work.rights.require_view(id);
    const Datasource input = catalog.datasource_by_id(id);
    const Snapshot snapshot(work.home, input, 0, work.request.effort.stop);
    const UsedFile used = used_version(input, snapshot.version());
    manifest.files.push_back(
        {.path = used.path, .id = id, .reading = Reading{.tag = used.tag, .modified_at = used.modified_at}});
    inputs.push_back({name, snapshot.path()});
  }
  work.show("running the SQL");
  // On more threads, the order of groups and the last digit of a sum would differ from one run to the next.
  ResultTable result = select_into_table({work.datasource.settings["sql"], std::move(inputs), most_rows},
                                         work.scratch_folder + "/table", {1, work.request.effort.stop});
  Part part{.digest = result.digest};
  part.rows.add(1, static_cast<std::uint32_t>(result.rows));
  manifest.digest = result.digest;
  manifest.columns = result.columns;
  manifest.parts = {{.part = part}};
  manifest.findings = result.findings;
  return {std::make_shared<StoredTable>(Stacked{std::move(result.file),
                                                std::move(result.columns),
                                                result.rows,
                                                {{.part = std::move(part)}},
                                                std::move(result.digest),
                                                std::move(result.findings)}),
          std::move(manifest)};
}

}  // namespace sheaf
