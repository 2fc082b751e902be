#include "app/audit.h"

#include <array>
#include <map>
#include <ranges>

#include "app/permissions.h"
#include "base/error.h"
#include "base/json.h"
#include "base/scratch_folder.h"
#include "base/text.h"
#include "store/accounts/accounts.h"
#include "store/folders.h"
#include "table/stack.h"
#include "table/typed_rows.h"

namespace sheaf {

namespace {

// The ID of the thing of this kind that has the name. Grants are recorded under their folder.
std::optional<std::string> id_of(Catalog& catalog, std::string_view kind, const std::string& name) {
  const auto id = [](const auto& thing) { return thing.id; };
  if (kind == "datasource" || kind == "run") return catalog.find_datasource(name).transform(id);
  if (kind == "connection") return catalog.find_connection(name).transform(id);
  if (kind == "folder" || kind == "grant") return Folders(catalog.database()).find(name).transform(id);
  if (kind == "user" || kind == "session") return Accounts(catalog.database()).find_user(name).transform(id);
  return std::nullopt;
}

// By ID, all the things that can be renamed.
std::map<std::string, std::string> current_names(Catalog& catalog) {
  std::map<std::string, std::string> names;
  const auto add = [&](const auto& things) {
    for (const auto& thing : things) names[thing.id] = thing.name;
  };
  add(catalog.datasource_names());
  add(catalog.connection_names());
  add(Folders(catalog.database()).all());
  add(Accounts(catalog.database()).users());
  return names;
}

void record(const Context& context, AuditEntry entry) {
  entry.at = context.home().clock().now();
  entry.actor = context.actor();
  if (context.user().unattended) entry.detail += entry.detail.empty() ? "unattended" : ", unattended";
  add_audit_entry(context.catalog().database(), entry);
}

std::string names_of(const std::vector<AuditObject>& objects) {
  return join(std::ranges::to<std::vector>(objects | std::views::transform(&AuditObject::name)), ", ");
}

}  // namespace

void audit(const Context& context, const std::string& action, const std::string& object, const std::string& detail) {
  AuditEntry entry{.action = action, .object = object, .detail = detail};
  if (const auto id = id_of(context.catalog(), action.substr(0, action.find('.')), object))
    entry.objects = {{*id, object}};
  record(context, std::move(entry));
}

void audit_objects(const Context& context, const std::string& action, std::vector<AuditObject> objects,
                   const std::string& detail) {
  record(context, {.action = action, .object = names_of(objects), .detail = detail, .objects = std::move(objects)});
}

void audit(const Context& context, const Change& change) {
  constexpr std::array kVerbs = {".create", ".update", "", ".move", ".delete"};
  if (change.action == Change::Action::unchanged) return;
  audit(context, change.kind + kVerbs.at(static_cast<std::size_t>(change.action)), change.name,
        join(change.settings, ", "));
}

void audit_read(const Context& context, const std::string& datasource, const std::string& detail, bool always) {
  if (context.is_command_line()) return;  // Whoever can open the home folder can read its files unseen anyway.
  const AuditEntry lately{
      0, context.home().clock().now() - 10 * kMinute, context.actor(), "datasource.read", datasource, detail};
  if (always || !has_entry_since(context.catalog().database(), lately))
    audit(context, lately.action, datasource, detail);
}

std::vector<AuditEntry> list_audit(const Context& context, AuditFilter filter) {
  require_administrator(context);
  const std::map<std::string, std::string> names = current_names(context.catalog());
  for (const auto& [id, name] : names) {
    if (fold_case(name) == fold_case(filter.object)) filter.holders.push_back(id);
  }
  std::vector<AuditEntry> entries = audit_entries(context.catalog().database(), filter);
  for (AuditEntry& entry : entries) {
    for (AuditObject& object : entry.objects) {
      if (const auto now = names.find(object.id); now != names.end()) object.name = now->second;
    }
  }
  return entries;
}

void export_audit(const Context& context, AuditFilter filter, const OutputOptions& options, const ByteSink& sink,
                  const Effort& effort) {
  require_administrator(context);
  filter.most = 5'000;
  const auto produce = [&](std::size_t /*index*/, StackInput& input, const Effort& /*own*/) {
    constexpr ColumnType kText{TypeId::text};
    TypedRows rows(input, {{"number", {TypeId::int64}},
                           {"at", {TypeId::utc_timestamp}},
                           {"actor", kText},
                           {"action", kText},
                           {"object", kText},
                           {"object_now", kText},
                           {"object_ids", kText},
                           {"detail", kText}});
    for (auto page = list_audit(context, filter); !page.empty(); page = list_audit(context, filter)) {
      throw_if_cancelled(effort.stop);
      for (const AuditEntry& entry : page) {
        const auto ids = std::ranges::to<std::vector>(entry.objects | std::views::transform(&AuditObject::id));
        rows.add({entry.number, entry.at, entry.actor, entry.action, entry.object, names_of(entry.objects),
                  join(ids, ", "), entry.detail});
      }
      filter.before = page.back().number;
    }
    rows.finish();
  };
  const ScratchFolder scratch;
  const Stacked table = stack({{.allow_empty = true}, 1, produce, {}, scratch.path() + "/audit"}, effort);
  audit(context, "audit.export", "", count_of(table.rows, "row"));
  write_table(table.file.path(), options, sink, effort);
}

void to_json(Json& json, const AuditEntry& entry) {
  json = {{"number", entry.number},  {"at", format_utc_timestamp(entry.at)},
          {"actor", entry.actor},    {"action", entry.action},
          {"object", entry.object},  {"detail", entry.detail},
          {"objects", Json::array()}};
  for (const AuditObject& object : entry.objects) json["objects"].push_back({{"id", object.id}, {"name", object.name}});
}

}  // namespace sheaf
