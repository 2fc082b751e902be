// Each version goes into one new Parquet file. One commit then adds that file and removes all others, so a reader sees
// one whole version, and a delivery that stops before its commit leaves only a file that nothing names.
#include "connectors/delta/delta_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/connection.h"
#include "connectors/delta/delta_log.h"
#include "connectors/delta/delta_schema.h"
#include "connectors/delta/parquet/delta_parquet.h"
#include "connectors/file_destination.h"
#include "connectors/files/moment.h"
#include "connectors/json_reply.h"
#include "net/url.h"
#include "writers/local_output.h"
#include "writers/output_format.h"

namespace sheaf {
namespace {

// The table property that names the datasource which owns the table.
constexpr const char* kOwnerProperty = "sheaf.datasource";
constexpr const char* kFileRetentionProperty = "delta.deletedFileRetentionDuration";
constexpr int kMostCommitAttempts = 10;

std::string new_data_file_name(Micros now) { return fmt::format("sheaf-{}-{}.parquet", now / kSecond, random_hex(8)); }

// When Sheaf wrote the data file of this name. Nothing for any other file.
std::optional<Micros> data_file_time(std::string_view name) {
  const std::vector<std::string> words = split(name, '-');
  const bool fits = words.size() == 3 && words[0] == "sheaf" && words[1].size() <= 11 && words[2].size() == 24 &&
                    name.ends_with(".parquet");
  return (fits ? parse_integer(words[1]) : std::nullopt).transform([](std::int64_t time) { return time * kSecond; });
}

std::string new_table_id() {
  return fmt::format("{}-{}-4{}-8{}-{}", random_hex(4), random_hex(2), random_hex(2).substr(1), random_hex(2).substr(1),
                     random_hex(6));
}

// Reads a property such as "interval 7 days". One that cannot be read counts as a century, so that nothing is removed.
Micros retention(const DeltaState& table, const char* property, Micros fallback) {
  constexpr Micros kCentury = 36'500 * kDay;
  std::vector<std::string> words = split(ascii_lower(table.property(property)), ' ');
  std::erase_if(words, [](const std::string& word) { return word.empty() || word == "interval"; });
  if (words.empty()) return fallback;
  const std::int64_t count = words.size() == 2 ? parse_integer(words[0]).value_or(-1) : -1;
  for (const auto& [unit, length] : {std::pair{"hour", kHour}, {"day", kDay}, {"week", 7 * kDay}}) {
    // At least a day, since another writer's file is in no version until its commit.
    if (count >= 0 && count < kCentury / length && words[1].starts_with(unit)) return std::max(count * length, kDay);
  }
  return kCentury;
}

// A mark is the list of the data files that held the rows.
class DeltaTable final : public Destination {
 public:
  DeltaTable(std::unique_ptr<TableStore> store, std::string folder, Json item, Clock& clock)
      : store_(std::move(store)), folder_(std::move(folder)), item_(std::move(item)), clock_(clock) {}

  Holding inspect(const Claim& claim, const Parcel& parcel) override {
    const DeltaState table = DeltaLog(*store_, folder_, parcel).state();
    if (table.version < 0) return Holding::gone;
    if (std::ranges::find_first_of(table.layouts, claim.marks) == table.layouts.end()) return Holding::changed;
    for (const auto& [path, added] : table.files) {
      const auto file = store_->describe(child_path(folder_, percent_decode(path)), parcel.effort.stop);
      if (!file || file->size != integer_member(added, "size")) return Holding::changed;
    }
    if (!std::ranges::contains(claim.marks, table.layouts.back())) claim.save({table.layouts.back()});
    return Holding::intact;
  }

  Findings send(const Claim& claim, const Parcel& parcel) override {
    const TableFile rows(parcel.snapshot());
    Findings findings;
    const std::vector<DeltaField> fields = delta_fields(rows.columns(), item_.contains("timezone"), findings);
    std::optional<DeltaLog> log(std::in_place, *store_, folder_, parcel);
    require_replaceable(log->state(), fields, parcel);
    const File content = write_rows(rows, fields, parcel);
    // A delivery that was killed after its commit, or a `--full` one, needs no second commit.
    if (!table_changes(log->state(), fields, parcel).empty() || !holds(log->state(), content, parcel)) {
      const std::string name = new_data_file_name(clock_.now());
      store_->put(content, child_path(folder_, name), parcel.effort.stop);
      std::vector<Json> possible = claim.marks;
      possible.push_back(Json::array({name}));
      claim.save(possible);
      const Json added = {{"path", name},           {"partitionValues", Json::object()},
                          {"size", content.size()}, {"modificationTime", clock_.now() / kMillisecond},
                          {"dataChange", true},     {"stats", json_line({{"numRecords", rows.rows()}})}};
      commit(log, added, fields, parcel);
      claim.save({possible.back()});
    } else {
      claim.save({log->state().layouts.back()});
    }
    append(findings, tidy(*log, parcel));
    return findings;
  }

 private:
  void require_replaceable(const DeltaState& table, const std::vector<DeltaField>& fields, const Parcel& parcel) {
    if (const std::vector<std::string> features = unsupported_features(table); !features.empty()) {
      fail("delta_feature", fmt::format("the Delta table has {}, which Sheaf cannot honour.", list_some(features)),
           "Deliver to another path, and build on a copy of that table.", {.file = folder_});
    }
    if (item_.value("overwrite", false)) return;
    constexpr const char* kRemedy = "Deliver to another path, or set overwrite: true on the destination.";
    if (table.version < 0) {
      // Any program's VACUUM would delete them, as files of the table that no version names.
      for (const Item& item : list_if_present(*store_, folder_, parcel.effort.stop)) {
        const std::string_view name = file_name(item.path);
        if (name == kDeltaLogFolder || name.starts_with('.') || data_file_time(name)) continue;
        fail("foreign_table", fmt::format("the folder is no Delta table, and holds {}.", in_quotes(name)), kRemedy,
             {.file = folder_});
      }
    } else if (table.property(kOwnerProperty) != parcel.datasource_id) {
      fail("foreign_table", "the Delta table exists, and its properties do not mark it as this datasource's.", kRemedy,
           {.file = folder_});
    } else if (const std::vector<std::string> added = foreign_fields(fields, table); !added.empty()) {
      fail("foreign_column",
           fmt::format("the Delta table has {}, which this datasource did not deliver and would drop.",
                       list_quoted(added)),
           "Keep such values in a table of their own. Then set overwrite: true on the destination.", {.file = folder_});
    }
  }

  File write_rows(const TableFile& rows, const std::vector<DeltaField>& fields, const Parcel& parcel) const {
    const std::string zone = item_.value("timezone", "UTC");
    const ToInstant to_instant = [&, calendar = ZonedCalendar(zone)](Micros wall, const Column& column) {
      const Micros instant = calendar.instant_at(wall);
      if (calendar.wall_time({false, instant}) == wall) return instant;
      fail("time_not_in_zone",
           fmt::format("{} holds {}, a time that the clocks of {} skip.", in_quotes(column.name),
                       ZonedCalendar("UTC").show({false, wall}, "yyyy-MM-dd HH:mm:ss"), zone),
           "Correct the cell, or the destination's timezone.", {.column = column.name});
    };
    const auto names = std::ranges::to<std::vector>(fields | std::views::transform(&DeltaField::name));
    File content = File::anonymous(parcel.scratch_folder);
    write_delta_rows(rows, names, item_.contains("timezone") ? to_instant : ToInstant(), content, parcel.effort.stop);
    return content;
  }

  bool holds(const DeltaState& table, const File& content, const Parcel& parcel) {
    if (table.files.size() != 1) return false;
    const auto& [name, added] = *table.files.begin();
    if (!data_file_time(name) || integer_member(added, "size") != content.size()) return false;
    const std::string path = child_path(folder_, name);
    const auto stored = store_->fetch({.id = path, .path = path}, {parcel.scratch_folder}, parcel.effort.stop);
    return stored && content_digest(*stored) == content_digest(content);
  }

  // The actions that give the table the protocol, columns and properties that it needs, if it lacks them.
  std::vector<Json> table_changes(const DeltaState& table, const std::vector<DeltaField>& fields,
                                  const Parcel& parcel) const {
    Json metadata = table.metadata;
    if (table.version < 0) {
      metadata = {{"id", new_table_id()},
                  {"format", {{"provider", "parquet"}, {"options", Json::object()}}},
                  {"createdTime", clock_.now() / kMillisecond}};
    }
    metadata["schemaString"] = delta_schema(fields, table);
    metadata["partitionColumns"] = Json::array();
    Json& properties = metadata["configuration"];
    if (!properties.is_object()) properties = Json::object();
    properties[kOwnerProperty] = parcel.datasource_id;
    if (item_.contains("keep_days")) {
      properties[kFileRetentionProperty] = fmt::format("interval {} days", item_["keep_days"].get<std::int64_t>());
    }
    std::vector<Json> actions;
    if (const Json protocol = delta_protocol(fields, table); protocol != table.protocol)
      actions.push_back({{"protocol", protocol}});
    if (metadata != table.metadata) actions.push_back({{"metaData", metadata}});
    return actions;
  }

  // When another writer takes the next version first, the table is read and checked again, and the version after tried.
  void commit(std::optional<DeltaLog>& log, const Json& added, const std::vector<DeltaField>& fields,
              const Parcel& parcel) {
    for (int attempt = 0; attempt < kMostCommitAttempts; ++attempt) {
      const std::int64_t now = clock_.now() / kMillisecond;
      std::vector<Json> actions;
      actions.push_back({{"commitInfo",
                          {{"timestamp", now},
                           {"operation", "WRITE"},
                           {"operationParameters", {{"mode", "Overwrite"}}},
                           {"engineInfo", "Sheaf"},
                           {"userMetadata", fmt::format("{}, version {}", parcel.datasource_name, parcel.version)}}}});
      actions.append_range(table_changes(log->state(), fields, parcel));
      for (const auto& [path, file] : log->state().files) {
        actions.push_back({{"remove", {{"path", path}, {"deletionTimestamp", now}, {"dataChange", true}}}});
      }
      actions.push_back({{"add", added}});
      if (log->commit(actions)) return;
      const DeltaState& table = log.emplace(*store_, folder_, parcel).state();
      // The commit was this one's own, and only the store's reply to it was lost.
      if (const std::string name = added["path"]; table.files.contains(name) || table.tombstones.contains(name)) return;
      require_replaceable(table, fields, parcel);
    }
    fail_later("table_busy", "other writers kept committing to the Delta table first.",
               "Find out what else writes there. The next run tries again.", {.file = folder_});
  }

  // Writes a checkpoint, and removes what has outlived its retention. The version is delivered even if this fails.
  Findings tidy(DeltaLog& log, const Parcel& parcel) try {
    const DeltaState& table = log.state();
    const Micros files_since = clock_.now() - retention(table, kFileRetentionProperty, 7 * kDay);
    log.write_checkpoint_if_due(files_since);
    for (const Item& file : list_if_present(*store_, folder_, parcel.effort.stop)) {
      throw_if_cancelled(parcel.effort.stop);
      const std::string name(file_name(file.path));
      std::optional<Micros> last_used = data_file_time(name);
      if (!last_used || table.files.contains(name)) continue;
      if (const auto tombstone = table.tombstones.find(name); tombstone != table.tombstones.end()) {
        const std::int64_t removed_ms = integer_member(tombstone->second, "deletionTimestamp").value_or(0);
        last_used = std::max(*last_used, std::min(removed_ms, clock_.now() / kMillisecond) * kMillisecond);
      }
      if (last_used < files_since) store_->remove(file.path);
    }
    if (!equals_ascii_case(table.property("delta.enableExpiredLogCleanup"), "false")) {
      const Micros log_since = clock_.now() - retention(table, "delta.logRetentionDuration", 30 * kDay);
      log.remove_entries_before(std::min(files_since, log_since));
    }
    return {};
  } catch (const Error& error) {
    if (error.failure() == Failure::cancelled) throw;
    const Finding& cause = error.findings().front();
    return {make_warning("delta_not_tidied",
                         "the version was delivered, but the table's upkeep failed: " + cause.message, cause.remedy,
                         {.file = folder_})};
  }

  std::unique_ptr<TableStore> store_;
  std::string folder_;
  Json item_;
  Clock& clock_;
};

bool is_delta(const Json& item) { return text_member(item, "format") == "delta"; }

void check_delta_keys(const Json& item) {
  for (const Setting& setting : csv_output_settings()) {
    if (is_delta(item) && item.value(setting.name, Json(false)) != false)
      fail_setting(setting.name, "does not apply to a Delta table.", "Leave it out.");
  }
  for (const char* key : {"timezone", "keep_days"}) {
    if (!is_delta(item) && item.contains(key))
      fail_setting(key, "applies only to a Delta table.", "Set format: delta, or leave it out.");
  }
  if (item.contains("timezone")) std::ignore = ZonedCalendar(text_member(item, "timezone"));
}

}  // namespace

DestinationType file_or_delta_destination(const OpenTableStore& open) {
  const DestinationType file = file_destination(open);
  DestinationType type = file;
  type.settings.append_range(Settings{
      {.name = "format",
       .type = SettingType::choice,
       .help = "Whether path is one file, in the format of its extension, or the folder of a Delta Lake table.",
       .fallback = "file",
       .choices = {"file", "delta"},
       .form = {.shown = InForm::always, .options = {{"file", "One file"}, {"delta", "Delta Lake table"}}}},
      {.name = "timezone",
       .help = "In a Delta table, write timestamps that have no zone as instants, reading them in this one. Power BI "
               "needs it.",
       .form = {.only_with = {"format", "delta"}}},
      {.name = "keep_days",
       .type = SettingType::integer,
       .help = "For how many days a Delta table keeps the files of replaced versions.",
       .fallback = "7",
       .least = 1,
       .most = 3650,
       .form = {.only_with = {"format", "delta"}}}});
  type.target = [file](const Json& item, const Json& datasource, Micros now, std::optional<Micros> last_refresh) {
    check_delta_keys(item);
    return is_delta(item) ? delivered_path(item, datasource, now, last_refresh)
                          : file.target(item, datasource, now, last_refresh);
  };
  type.relation = [](const StoreAddress& address, const Target& target, const Json& item) -> std::optional<Relation> {
    if (!is_delta(item) && file_extension(target.name) != "parquet") return std::nullopt;
    const std::string path =
        (address.space == "file" ? "" : address.space + "/") + child_path(address.top, target.name);
    return Relation{
        .scan = fmt::format("{}('{}')", is_delta(item) ? "delta_scan" : "read_parquet", join(split(path, '\''), "''"))};
  };
  type.open = [file, open](const ConnectionAccess& access, const Target& target, const Json& item,
                           const std::stop_token& stop) -> std::unique_ptr<Destination> {
    if (!is_delta(item)) return file.open(access, target, item, stop);
    return std::make_unique<DeltaTable>(open(access, stop), target.name, item, access.clock);
  };
  return type;
}

}  // namespace sheaf
