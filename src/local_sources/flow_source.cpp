#include "local_sources/flow_source.h"

#include <fmt/format.h>

#include "base/text.h"
#include "local_sources/local_access.h"
#include "sql/result_table.h"
#include "store/snapshot.h"

namespace sheaf {
namespace {

constexpr std::int64_t kPreviewedFlowRows = 1'000;

class FlowSource final : public TableSource {
 public:
  explicit FlowSource(const SourceSetup& setup)
      : local_(setup.local), stop_(setup.stop), selection_{local_.datasource.definition.sql} {
    if (setup.is_preview) selection_.most_rows = kPreviewedFlowRows;
  }

  Traits traits() const override { return {.activity = "running the SQL"}; }

  SourceListing list(const std::string& /*last_id*/) override {
    if (local_.rights.switched_off) throw Error(Failure::failed, *local_.rights.switched_off);
    SourceListing listing{.files = {ListedFile()}};
    for (const auto& [name, id] : local_.datasource.definition.inputs) {
      local_.rights.require_view(id);
      const Datasource input = local_.home.catalog().datasource_by_id(id);
      const Snapshot snapshot(local_.home, input, 0, stop_);
      listing.inputs.push_back(input_item(input, snapshot.version()));
      selection_.inputs.push_back({name, snapshot.path()});
    }
    return listing;
  }

  // On more threads, the order of groups and the last digit of a sum would differ from one run to the next.
  ReadResult read(const FileRequest& /*request*/, PartSink& sink, const Effort& effort) override {
    select_into(selection_, sink, {1, effort.stop});
    return {};
  }

  SourceCells cells(const Place& /*place*/, const CellRange& /*window*/) override {
    fail("no_source_cells", fmt::format("{} is a flow, and reads no file.", in_quotes(local_.datasource.name)),
         "Look at the rows of the tables that its SQL reads.");
  }

 private:
  const LocalAccess& local_;
  std::stop_token stop_;
  Selection selection_;
};

Settings flow_settings() {
  return {{.name = "sql",
           .help = "In place of a connection: one SELECT over other datasources, which makes a flow.",
           .form = {.shown = InForm::apart}},
          {.name = "inputs",
           .type = SettingType::text_map,
           .help = "The datasource that a table name in sql stands for, where that is not its own name.",
           .affects = Affects::reading,
           .form = {.shown = InForm::apart}}};
}

}  // namespace

const SourceType& flow_source_type() {
  static const SourceType type{.name = "flow",
                               .label = "A flow",
                               .kind = "flow",
                               .words = "a flow, which reads no files",
                               .settings = flow_settings(),
                               .offers = {Needs::polling},
                               .open = [](const SourceSetup& setup) { return std::make_unique<FlowSource>(setup); }};
  return type;
}

Item input_item(const Datasource& input, const Version& version) {
  return {.path = input.name, .tag = fmt::format("version {}", version.number), .modified_at = version.created_at};
}

}  // namespace sheaf
