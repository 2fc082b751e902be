#include "app/notify/channels.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/audit.h"
#include "app/permissions.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "outputs/notify/outbox.h"
#include "store/worker_lease.h"

namespace sheaf {
namespace {

// Commas part the names in --notify, and slashes those in the API's paths.
std::string checked_channel_name(const std::string& given) {
  std::string name = checked_name(given);
  if (given.find_first_of(",/") == std::string::npos) return name;
  fail_usage("bad_name", fmt::format("{} cannot be the name of a channel.", in_quotes(given)),
             "Give a name without a comma or a slash.");
}

const notify::ChannelType& given_type(const Json& given) {
  const Json name = given.value("type", Json());
  if (name.is_null())
    fail_usage("missing_setting", "the setting type is missing.", "The types are webhook, email and microsoft365.");
  return notify::channel_type(check_value(channel_settings().front(), name).get<std::string>());
}

std::string asked_secret(const Setting& secret, const std::vector<std::string>& guards, const AskSecret& ask) {
  if (std::string typed = ask ? ask(secret) : ""; !typed.empty()) return typed;
  const std::string remedy =
      fmt::format("Give --{0}-env VARIABLE or --{0}-file FILE.", join(split(secret.name, '_'), "-"));
  if (guards.empty()) fail_usage("missing_secret", fmt::format("the secret {} is missing.", secret.name), remedy);
  fail("secret_needed_again",
       fmt::format("changing {} changes where the secret goes, so {} must be given again.", list_some(guards),
                   secret.name),
       remedy);
}

// `before` with the settings `given`, whose secrets are in clear. For a new channel it has only name and type.
notify::Channel declared_channel(Home& home, const notify::Channel& before, Json given, const AskSecret& ask) {
  const notify::ChannelType& type = notify::channel_type(before.type);
  Settings declared = type.settings;
  for (Setting& setting : declared) setting.required &= !setting.secret;  // A stored one may do.
  given.erase("type");
  Json settings = check_settings(declared, given);
  std::vector<std::string> guards = differing_keys(before.settings, settings);
  std::erase_if(guards, [&](const std::string& name) {
    return before.secrets.empty() || !require_setting(declared, name).guards_secret;
  });
  notify::Channel channel{before.name, before.type, settings};
  for (const Setting& setting : type.settings) {
    if (!setting.secret) continue;
    const std::string name(setting.name);
    std::string secret = settings.value(name, "");
    channel.settings.erase(name);
    if (!setting.required && !settings.contains("user")) {
      if (!secret.empty()) fail_setting(name, "is of no use without a user.", "Give user too, or leave both out.");
    } else if (secret.empty() && guards.empty() && before.secrets.contains(name)) {
      settings[name] = notify::open_secret(home, before, name).value();
      channel.secrets[name] = before.secrets.at(name);
    } else {
      if (secret.empty()) secret = asked_secret(setting, guards, ask);
      settings[name] = secret;
      channel.secrets[name] = home.secrets().encrypt(secret);
    }
  }
  type.check(settings);
  return channel;
}

void refuse_taken_channel_name(const Context& context, const std::string& name) {
  if (const auto taken = notify::find_channel(context.catalog(), name)) {
    fail("name_taken", fmt::format("there is already a channel {}.", in_quotes(taken->name)),
         "Choose another name, or edit that one.");
  }
}

std::vector<std::string> users_of(const notify::Channel& channel, const std::vector<Datasource>& datasources) {
  const auto key = [](const std::string& name) { return fold_case(trim(name)); };
  std::vector<std::string> names;
  for (const Datasource& datasource : datasources) {
    if (std::ranges::contains(datasource.definition.channels, key(channel.name), key)) names.push_back(datasource.name);
  }
  return names;
}

}  // namespace

const Settings& channel_settings() {
  static const Settings settings = [] {
    Settings all = {{.name = "type", .type = SettingType::choice, .help = "How its messages travel."}};
    for (const notify::ChannelType& type : notify::channel_types()) {
      all.front().choices.push_back(type.name);
      for (const Setting& setting : type.settings) {
        if (find_setting(all, setting.name) == nullptr) all.push_back(setting);
      }
    }
    // Which are needed depends on the type.
    for (Setting& setting : all) setting.required = setting.name == "type";
    return all;
  }();
  return settings;
}

Change add_channel(const Context& context, const std::string& name, const Json& given, const AskSecret& ask) {
  require_administrator_change(context);
  const notify::Channel blank{checked_channel_name(name), std::string(given_type(given).name)};
  const notify::Channel channel = declared_channel(context.home(), blank, given, ask);
  Change change{"channel", channel.name, Change::Action::created};
  auto transaction = context.catalog().begin();
  refuse_taken_channel_name(context, channel.name);
  notify::save_channel(context.catalog(), channel);
  audit(context, change);
  transaction.commit();
  return change;
}

Change edit_channel(const Context& context, const std::string& name, const Json& edit, const AskSecret& ask,
                    const Json& expected) {
  require_administrator_change(context);
  const notify::Channel before = notify::require_channel(context.catalog(), name);
  const std::string what = "the channel " + in_quotes(before.name);
  require_expected(what, before.settings, expected);
  if (edit.contains("type") && given_type(edit).name != before.type) {
    fail_setting("type", "cannot change.", "Add a channel with another name.");
  }
  const notify::Channel channel = declared_channel(context.home(), before, edited_settings(before.settings, edit), ask);
  Change change{"channel", channel.name, Change::Action::unchanged, differing_keys(before.settings, channel.settings)};
  change.settings.append_range(differing_keys(before.secrets, channel.secrets));
  if (change.settings.empty()) return change;
  change.action = Change::Action::updated;
  auto transaction = context.catalog().begin();
  const notify::Channel now = notify::require_channel(context.catalog(), name);
  if (now.settings != before.settings || now.secrets != before.secrets) fail_stale_write(what);
  notify::save_channel(context.catalog(), channel);
  audit(context, change);
  transaction.commit();
  return change;
}

Change delete_channel(const Context& context, const std::string& name) {
  require_administrator_change(context);
  auto transaction = context.catalog().begin();
  const notify::Channel channel = notify::require_channel(context.catalog(), name);
  if (const auto users = users_of(channel, context.catalog().datasources()); !users.empty()) {
    fail("channel_in_use", fmt::format("{} is used by {}.", in_quotes(channel.name), list_quoted(users)),
         "Take it out of their notify first.");
  }
  notify::remove_channel(context.catalog(), channel);
  Change change{"channel", channel.name, Change::Action::removed};
  audit(context, change);
  transaction.commit();
  return change;
}

Json list_channels(const Context& context) {
  const bool sees_all = context.user().administrator;
  const std::vector<Datasource> datasources = sees_all ? context.catalog().datasources() : std::vector<Datasource>();
  Json list = Json::array();
  for (const notify::Channel& channel : notify::all_channels(context.catalog())) {
    Json& item = list.emplace_back(Json{{"name", channel.name}, {"type", channel.type}});
    if (!sees_all) continue;
    item["settings"] = channel.settings;
    item["secrets"] = Json::array();
    for (const auto& [name, token] : channel.secrets) item["secrets"].push_back(name);
    item["datasources"] = users_of(channel, datasources);
    item["waiting"] = notify::waiting_messages(context.catalog(), channel);
  }
  return list;
}

void test_channel(const Context& context, const std::string& name, const std::stop_token& stop) {
  require_administrator_change(context);
  const notify::Channel channel = notify::require_channel(context.catalog(), name);
  notify::send(context.home(), channel,
               {.id = random_hex(12),
                .event = "test",
                .subject = fmt::format("Sheaf can reach the channel {}", channel.name),
                .at = context.home().clock().now()},
               stop);
}

Findings send_unless_served(const Context& context, const std::stop_token& stop) {
  return is_server_running(context.home()) ? Findings() : notify::send_due(context.home(), stop);
}

}  // namespace sheaf
