#include "app/apply.h"

#include <fmt/format.h>

#include <functional>
#include <set>

#include "app/connections/connections.h"
#include "app/datasources/datasources.h"
#include "app/flows/flows.h"
#include "app/permissions.h"
#include "app/yaml.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "connectors/connection.h"
#include "history/prune.h"
#include "store/disk_reserve.h"

namespace sheaf {
namespace {

class Applier {
 public:
  Applier(const Context& context, const ApplyRequest& request)
      : context_(context),
        request_(request),
        document_(parse_yaml_file(request.text, request.file, context.is_command_line())) {}

  std::vector<Change> run() && {
    check_sections();
    // Ordering flows parses their SQL. DuckDB is slow to load, and other writers wait for a transaction.
    const std::vector<std::size_t> order = saving_order(context_, entries_of("datasource"));
    auto transaction = context_.catalog().begin();
    save_section("connection", saving_order(context_, entries_of("connection")),
                 [&](const std::string& name, Json given) {
                   return save_connection(context_, name, with_absolute_paths(std::move(given)),
                                          context_.catalog().find_connection(name));
                 });
    save_section("datasource", order,
                 [&](const std::string& name, const Json& given) { return save_or_defer(name, given); });
    save_deferred_contracts();
    if (!errors_.empty()) throw Error(failure_, std::move(errors_));
    if (!request_.dry_run) transaction.commit();
    return std::move(changes_);
  }

 private:
  using Save = std::function<Change(const std::string& name, Json given)>;

  struct DeferredContract {
    std::size_t change = 0;
    std::string entry;
    Json rules;
  };

  void check_sections() const {
    const auto refuse = [&](std::string code, std::string problem, const std::string& hint = "") {
      fail_usage(std::move(code), std::move(problem),
                 hint + "The file holds two lists, `connections:` and `datasources:`.", {.file = request_.file});
    };
    if (!document_.value.is_object()) refuse("bad_yaml", "it declares nothing.");
    for (const auto& [key, entries] : document_.value.items()) {
      const int line = document_.lines.at((Json::json_pointer() / key).to_string());
      if (key != "connections" && key != "datasources") {
        refuse("unknown_setting", fmt::format("line {}: there is no section {}.", line, in_quotes(key)),
               suggestion(key, {"connections", "datasources"}));
      }
      if (!entries.is_array() && !entries.is_null()) {
        refuse("bad_yaml", fmt::format("line {}: {} is not a list.", line, key), "Start each entry with `- name:`. ");
      }
    }
  }

  Json entries_of(const std::string& kind) const { return document_.value.value(kind + "s", Json()); }

  void save_section(const std::string& kind, const std::vector<std::size_t>& order, const Save& save) {
    const Json entries = entries_of(kind);
    std::set<std::string> names;
    for (const std::size_t index : order) {
      Json given = entries[index];
      entry_ = fmt::format("/{}s/{}", kind, index);
      std::string name;
      try {
        name = take_name(given);
        if (!names.insert(fold_case(name)).second) {
          fail_usage("name_taken", "an entry above has the same name.", "Rename or remove one of them.");
        }
        if (!uses_broken_connection(given)) changes_.push_back(save(name, std::move(given)));
      } catch (const Error& error) {
        if (error.failure() == Failure::cancelled || error.failure() == Failure::try_later) throw;
        add_errors(error, entry_, name.empty() ? kind : kind + " " + in_quotes(name));
        if (kind == "connection") broken_connections_.insert({fold_case(name), fold_case(file_name(name))});
      }
    }
  }

  // A contract may name a datasource further down, and two may name each other. Such a one is added at the end.
  Change save_or_defer(const std::string& name, Json given) {
    const std::optional<Datasource> existing = context_.catalog().find_datasource(name);
    const auto save = [&] { return save_datasource(context_, name, given, existing, request_.repoint); };
    try {
      return save();
    } catch (const Error& error) {
      if (error.findings().front().code != "unknown_datasource" || !given.contains("contract")) throw;
    }
    Json rules = std::exchange(given["contract"], nullptr);
    Change change = save();
    deferred_.push_back({changes_.size(), entry_, std::move(rules)});
    return change;
  }

  void save_deferred_contracts() {
    for (const auto& [place, entry, contract] : deferred_) {
      Change& change = changes_[place];
      try {
        edit_datasource(context_, change.name, {.settings = {{"contract", contract}}});
      } catch (const Error& error) {
        if (error.failure() == Failure::cancelled || error.failure() == Failure::try_later) throw;
        add_errors(error, entry, "datasource " + in_quotes(change.name));
      }
      if (change.action == Change::Action::created) continue;
      change.action = Change::Action::updated;
      if (!std::ranges::contains(change.settings, "contract")) change.settings.emplace_back("contract");
    }
  }

  static std::string take_name(Json& given) {
    if (!given.is_object() || !given.value("name", Json()).is_string()) {
      fail_usage("missing_setting", "the setting name is missing.", "Start each entry with `- name: Folder/name`.");
    }
    std::string name = checked_name(given["name"].get<std::string>());
    given.erase("name");
    return name;
  }

  // To say that the connection does not exist would only hide the real mistake.
  bool uses_broken_connection(const Json& given) const {
    const Json name = given.value("connection", Json());
    return name.is_string() && broken_connections_.contains(fold_case(name.get<std::string>()));
  }

  Json with_absolute_paths(Json given) const {
    if (!context_.is_command_line() || !given.value("type", Json()).is_string()) return given;
    const Settings& declared = connection_type(given["type"].get<std::string>()).settings;
    for (const auto& [key, value] : given.items()) {
      const Setting* setting = find_setting(declared, key);
      if (setting != nullptr && setting->local_path && value.is_string()) value = absolute_path(value, request_.folder);
    }
    return given;
  }

  void add_errors(const Error& error, const std::string& entry, const std::string& subject) {
    if (error.failure() != Failure::usage) failure_ = Failure::failed;
    for (Finding finding : error.findings()) {
      finding.message = fmt::format("line {}, {}: {}", line_of(finding, entry), subject, describe(finding));
      finding.place = {.file = request_.file};
      errors_.push_back(std::move(finding));
    }
  }

  // A finding about a setting names it. If the entry has that key once, at any depth, its line is the place.
  int line_of(const Finding& finding, const std::string& entry) const {
    std::vector<int> lines;
    const std::string inside = entry + "/";
    for (auto at = document_.lines.lower_bound(inside); at != document_.lines.end() && at->first.starts_with(inside);
         ++at) {
      const std::string key = Json::json_pointer(at->first).back();
      if (finding.message.contains("setting " + in_quotes(key)) || finding.message.contains("setting " + key + " ")) {
        lines.push_back(at->second);
      }
    }
    return lines.size() == 1 ? lines.front() : document_.lines.at(entry);
  }

  const Context& context_;
  const ApplyRequest& request_;
  YamlDocument document_;
  std::string entry_;  // The JSON pointer of the one being saved.
  std::vector<Change> changes_;
  std::vector<DeferredContract> deferred_;
  Findings errors_;
  Failure failure_ = Failure::usage;
  std::set<std::string> broken_connections_;
};

}  // namespace

std::vector<Change> apply_declarations(const Context& context, const ApplyRequest& request) {
  require_writable(context);
  const ReserveLoan room(context.home());
  std::vector<Change> changes = Applier(context, request).run();
  for (const Change& change : changes) {
    if (!request.dry_run && std::ranges::contains(change.settings, "keep_versions"))
      prune_versions(context.home(), change.name);
  }
  return changes;
}

Json dump_declarations(const Context& context) {
  const auto same_moment = context.catalog().begin();
  Json dump = {{"connections", Json::array()}, {"datasources", Json::array()}};
  for (const Connection& connection : visible_connections(context)) {
    dump["connections"].push_back(connection_declaration(connection));
  }
  for (const Datasource& datasource : visible_datasources(context)) {
    dump["datasources"].push_back(datasource_declaration(context, datasource));
  }
  return escape_variables(std::move(dump));
}

}  // namespace sheaf
