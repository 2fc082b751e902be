#include "app/connections/connections.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "app/audit.h"
#include "app/permissions.h"
#include "base/error.h"
#include "base/text.h"
#include "connectors/connection.h"
#include "connectors/sharepoint/entra.h"
#include "store/accounts/accounts.h"

namespace sheaf {
namespace {

const ConnectionType& declared_type(const Json& given, const std::optional<Connection>& existing) {
  const Setting& setting = connection_settings().front();
  const Json name = given.value("type", Json());
  if (name.is_null()) {
    fail_usage("missing_setting", "the setting type is missing.",
               fmt::format("The types are {}.", list_quoted({setting.choices.begin(), setting.choices.end()})));
  }
  const ConnectionType& type = connection_type(check_value(setting, name).get<std::string>());
  if (existing && existing->type != type.name) {
    fail_setting("type", fmt::format("cannot change from {} to {}.", existing->type, type.name),
                 "Add a connection with another name, and move the datasources to it.");
  }
  return type;
}

// The settings as they will be stored, with those secrets that were given in clear.
Json prepared_settings(const ConnectionType& type, Json given) {
  Settings declared = type.settings;
  for (Setting& setting : declared) {
    if (!setting.secret) continue;
    setting.required = false;  // A stored one may do.
    if (is_empty_text(given.value(setting.name, Json()))) given.erase(setting.name);
  }
  Json settings = check_settings(declared, given);
  for (const auto& [key, value] : settings.items()) {
    if (require_setting(declared, key).local_path) value = absolute_path(value);
  }
  type.prepare(settings);
  return settings;
}

std::vector<std::string> changed_guards(const ConnectionType& type, const Json& before, const Json& after) {
  std::vector<std::string> names = differing_keys(before, after);
  std::erase_if(names, [&](const std::string& name) {
    const Setting* setting = find_setting(type.settings, name);
    return setting == nullptr || !setting->guards_secret;
  });
  return names;
}

[[noreturn]] void fail_missing_secret(const Setting& secret, const std::vector<std::string>& guards) {
  const char* remedy = "Enter it together with the other settings.";
  const Fixes fixes = {{"Give the secret", {{"secret", secret.name}}, FixScope::request}};
  if (guards.empty())
    fail_usage("missing_secret", fmt::format("the secret {} is missing.", secret.name), remedy, {}, fixes);
  fail("secret_needed_again",
       fmt::format("changing {} changes where the secret goes or what it reaches, so {} must be given again.",
                   list_some(guards), secret.name),
       remedy, {}, fixes);
}

// A secret that comes with a file of its own, such as a key, is nothing that a person can type.
bool can_be_typed(const ConnectionType& type, const Setting& secret) {
  return find_setting(type.settings, fmt::format("{}_file", secret.name)) == nullptr;
}

// Encrypts the secrets among `settings` into the connection, and gives the names of those that are new.
std::vector<std::string> take_secrets(Home& home, const ConnectionType& type, Json& settings, Connection& connection) {
  std::vector<std::string> changed;
  for (const Setting& setting : type.settings) {
    const std::string name(setting.name);
    if (!setting.secret || !settings.contains(name)) continue;
    const std::string secret = settings[name];
    settings.erase(name);
    std::string& token = connection.secrets[name];
    // Applying the same file again must change nothing, and two tokens of one secret differ.
    if (!token.empty() && home.secrets().decrypt(token) == secret) continue;
    token = home.secrets().encrypt(secret);
    changed.push_back(name);
  }
  return changed;
}

// Types may share a setting's name, and so its flag, which must take what any of them does.
void widen_setting(Setting& shared, const Setting& other) {
  shared.local_path &= other.local_path;
  if (shared.fallback != other.fallback) shared.fallback = "";
  if (shared.help != other.help) shared.help = "Its meaning depends on the type: see the reference of settings.";
  for (const std::string_view choice : other.choices) {
    if (!std::ranges::contains(shared.choices, choice)) shared.choices.push_back(choice);
  }
}

std::string types_that_take(std::string_view setting) {
  std::vector<std::string> names;
  for (const ConnectionType& type : connection_types()) {
    if (find_setting(type.settings, setting) != nullptr) names.emplace_back(type.name);
  }
  return join(names, ", ");
}

// Whoever may give a path could read any file that the server can, its key and catalog among them.
void refuse_server_files(const Context& context, const ConnectionType& type, const Json& given) {
  if (context.is_command_line()) return;
  for (const Setting& setting : type.settings) {
    const Json value = given.value(setting.name, Json());
    if (!setting.local_path || value.is_null()) continue;
    if (setting.name.ends_with("_file")) {
      fail_usage("server_file", fmt::format("the setting {} would name a file of the server.", setting.name),
                 fmt::format("Give the file's content as {}.", setting.name.substr(0, setting.name.rfind('_'))));
    }
    if (value.is_string() && !value.get<std::string>().starts_with('/')) {
      fail_setting(setting.name, "is not a whole path.", "Give the server's path to it, starting with /.");
    }
  }
}

// Asked before the settings are prepared, which would tell what the server's disk holds.
void refuse_server_access(const Context& context, const ConnectionType& type, const Json& given,
                          const std::optional<Connection>& existing) {
  const bool only_moves = existing && existing->settings == given;
  if (context.user().administrator || only_moves || !type.is_for_administrators) return;
  fail("forbidden", fmt::format("only an administrator may create or change a connection of the type {}.", type.name),
       "Ask an administrator to set it up in a folder on which you have CONNECT.");
}

std::vector<ConnectionState> connection_states(const Context& context, std::vector<Connection> connections) {
  std::map<std::string, std::vector<std::string>> users;  // By the connection's ID.
  for (const Datasource& datasource : visible_datasources(context)) {
    std::set<std::string> used = {datasource.connection_id};
    for (const Json& item : datasource.definition.destinations) {
      used.insert(item["connection_id"].get<std::string>());
    }
    for (const std::string& id : used) users[id].push_back(datasource.name);
  }
  std::map<std::string, std::string> names = {{std::string(kCommandLine), kCommandLineName}};
  for (User& user : Accounts(context.catalog().database()).users()) names[user.id] = std::move(user.name);
  const Abilities abilities(context);
  std::vector<ConnectionState> states;
  for (Connection& connection : connections) {
    ConnectionState state{.datasources = std::move(users[connection.id]), .can = abilities.of(connection)};
    if (names.contains(connection.authorized_by)) state.authorized_by = names[connection.authorized_by];
    state.connection = std::move(connection);
    states.push_back(std::move(state));
  }
  return states;
}

}  // namespace

const Settings& connection_settings() {
  static std::deque<std::string> helps;  // A Setting only points at its text.
  static const Settings settings = [] {
    Settings all = {{.name = "type", .type = SettingType::choice, .help = "The kind of store."}};
    for (const ConnectionType& type : connection_types()) {
      all.front().choices.push_back(type.name);
      for (const Setting& setting : type.settings) {
        const auto shared = std::ranges::find(all, setting.name, &Setting::name);
        if (shared == all.end()) {
          all.push_back(setting);
        } else {
          widen_setting(*shared, setting);
        }
      }
    }
    for (auto setting = all.begin() + 1; setting != all.end(); ++setting) {
      setting->help = helps.emplace_back(fmt::format("[{}] {}", types_that_take(setting->name), setting->help));
    }
    return all;
  }();
  return settings;
}

Change save_connection(const Context& context, const std::string& name, Json given,
                       const std::optional<Connection>& existing, const AskSecret& ask) {
  // First, so that one which the user cannot see is refused just as a new one would be.
  if (!existing || existing->name != name) require_place(context, Capability::connect, name);
  if (existing) require_connection_change(context, *existing);
  const ConnectionType& type = declared_type(given, existing);
  given.erase("type");
  refuse_server_access(context, type, given, existing);
  refuse_server_files(context, type, given);
  Connection connection = existing.value_or(Connection{.type = std::string(type.name), .owner_id = context.user().id});
  connection.name = checked_name(name);
  if (existing && type.carry_over) type.carry_over(given, existing->settings);
  Json settings = prepared_settings(type, given);

  const auto guards = existing ? changed_guards(type, existing->settings, settings) : std::vector<std::string>();
  for (const Setting& setting : type.settings) {
    const std::string key(setting.name);
    if (setting.secret && type.uses_secret && !type.uses_secret(settings, key)) {
      connection.secrets.erase(key);
      continue;
    }
    if (!setting.secret || settings.contains(key) || (connection.secrets.contains(key) && guards.empty())) continue;
    const std::string typed = ask && can_be_typed(type, setting) ? ask(setting) : "";
    if (typed.empty()) fail_missing_secret(setting, guards);
    given[key] = typed;
    settings = prepared_settings(type, given);
  }

  // A user allowed what the settings asked for at the time.
  if (!guards.empty()) connection.secrets.erase(kRefreshToken);
  const std::vector<std::string> new_secrets = take_secrets(context.home(), type, settings, connection);
  Change change{"connection", connection.name, Change::Action::created};
  if (existing) {
    if (connection.name != existing->name) change.settings.emplace_back("name");
    change.settings.append_range(differing_keys(existing->settings, settings));
    change.settings.append_range(new_secrets);
    change.action = change.settings.empty() ? Change::Action::unchanged : Change::Action::updated;
  }
  if (needs_login(type, settings) && !connection.secrets.contains(kRefreshToken)) {
    change.findings.push_back(
        make_notice("sign_in_needed",
                    fmt::format("the connection {} works once someone has signed in.", in_quotes(connection.name)),
                    "Sign in with the account that it should act as.")
            .with_fix(action_fix("Sign in", "connection login", connection.name)));
  }
  connection.settings = std::move(settings);
  if (change.action == Change::Action::unchanged) return change;
  auto transaction = context.catalog().begin();
  if (existing) {
    const Connection now = context.catalog().connection_by_id(existing->id);
    if (now.name != existing->name || now.settings != existing->settings || now.secrets != existing->secrets) {
      fail_stale_write("the connection " + in_quotes(existing->name));
    }
  }
  context.catalog().save_connection(connection);
  if (existing && existing->name != connection.name)
    audit(context, "connection.move", connection.name, "from " + existing->name);
  if (change.settings != std::vector<std::string>{"name"}) audit(context, change);
  transaction.commit();
  return change;
}

Change add_connection(const Context& context, const std::string& name, const Json& given, const AskSecret& ask) {
  require_place(context, Capability::connect, name);
  if (const auto taken = context.catalog().find_connection(checked_name(name))) {
    fail("name_taken", fmt::format("there is already a connection {}.", in_quotes(taken->name)),
         "Choose another name, or edit that one.");
  }
  return save_connection(context, name, given, std::nullopt, ask);
}

Change edit_connection(const Context& context, const std::string& name, const ConnectionEdit& edit,
                       const AskSecret& ask) {
  const Connection existing = permitted_connection(context, name);
  require_connection_change(context, existing);
  require_expected("the connection " + in_quotes(existing.name), existing.settings, edit.expected);
  const ConnectionType& type = connection_type(existing.type);
  for (const auto& [key, value] : edit.settings.items()) {
    if (key != "type" && require_setting(type.settings, key).secret && value.is_null()) {
      fail_setting(key, "cannot be taken away.", "Give a new secret, or remove the connection.");
    }
  }
  Json given = edited_settings(connection_declaration(existing), edit.settings);
  given.erase("name");
  for (const Setting& setting : type.settings) {
    if (!edit.renew_secret || !setting.secret) continue;
    if (type.uses_secret && !type.uses_secret(existing.settings, setting.name)) continue;
    if (!can_be_typed(type, setting)) fail_missing_secret(setting, {});
    given[setting.name] = ask(setting);
  }
  const std::string new_name = edit.new_name ? moved_name(existing.name, *edit.new_name) : existing.name;
  return save_connection(context, new_name, std::move(given), existing, ask);
}

Change delete_connection(const Context& context, const std::string& name) {
  auto transaction = context.catalog().begin();
  const Connection connection = permitted_connection(context, name);
  require_connection_change(context, connection);
  context.catalog().remove_connection(connection, visible_with(context, Capability::view));
  audit_objects(context, "connection.delete", {{connection.id, connection.name}});
  transaction.commit();
  return {"connection", connection.name, Change::Action::removed};
}

Json connection_declaration(const Connection& connection) {
  Json declaration = {{"name", connection.name}, {"type", connection.type}};
  declaration.update(connection.settings);
  return declaration;
}

void to_json(Json& json, const ConnectionState& state) {
  json = connection_declaration(state.connection);
  json["secrets"] = Json::array();
  for (const auto& [name, token] : state.connection.secrets) json["secrets"].push_back(name);
  json["datasources"] = state.datasources;
  const Connection& connection = state.connection;
  const ConnectionType& type = connection_type(connection.type);
  json["readable"] = !type.sources().empty();
  json["writable"] = is_writable(type, connection.settings);
  if (needs_login(type, connection.settings)) {
    Json& authorization = json["authorization"] = {{"authorized", connection.secrets.contains(kRefreshToken)}};
    if (authorization["authorized"] && connection.authorized_at != 0) {
      authorization["by"] = state.authorized_by.value_or("a removed user");
      authorization["at"] = format_utc_timestamp(connection.authorized_at);
    }
  }
  json["can"] = state.can;
}

std::vector<ConnectionState> list_connections(const Context& context) {
  return connection_states(context, visible_connections(context));
}

ConnectionState show_connection(const Context& context, const std::string& name) {
  return connection_states(context, {permitted_connection(context, name)}).front();
}

}  // namespace sheaf
