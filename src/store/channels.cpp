#include "store/channels.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace sheaf::notify {

std::vector<Channel> all_channels(Catalog& catalog) {
  std::vector<Channel> channels;
  for (const SqlRow& row :
       catalog.database().run("SELECT name, type, settings, secrets FROM channels ORDER BY name_key")) {
    channels.push_back({row.text(0), row.text(1), Json::parse(row.text(2)),
                        Json::parse(row.text(3)).get<std::map<std::string, std::string>>()});
  }
  return channels;
}

std::optional<Channel> find_channel(Catalog& catalog, const std::string& name) {
  for (Channel& channel : all_channels(catalog)) {
    if (fold_case(channel.name) == fold_case(trim(name))) return std::move(channel);
  }
  return std::nullopt;
}

Channel require_channel(Catalog& catalog, const std::string& name) {
  if (auto channel = find_channel(catalog, name)) return std::move(*channel);
  std::vector<std::string> names;
  for (Channel& channel : all_channels(catalog)) names.push_back(std::move(channel.name));
  fail("unknown_channel", fmt::format("there is no channel {}.", in_quotes(name)),
       suggestion(name, names) + "Check the name, or ask an administrator to add the channel.", {},
       {action_fix("List the channels", "channel list")});
}

void save_channel(Catalog& catalog, const Channel& channel) {
  const std::string key = fold_case(channel.name);
  catalog.database().run(
      "INSERT INTO channels VALUES ($1, $2, $3, $4, $5) ON CONFLICT (name_key) "
      "DO UPDATE SET settings = $4, secrets = $5",
      {key, channel.name, channel.type, json_line(channel.settings), json_line(channel.secrets)});
  catalog.database().run("UPDATE messages SET due_at = 0, attempts = 0 WHERE channel = $1", {key});
}

void remove_channel(Catalog& catalog, const Channel& channel) {
  catalog.database().run("DELETE FROM channels WHERE name_key = $1", {fold_case(channel.name)});
}

void queue_message(Catalog& catalog, const QueuedMessage& message) {
  catalog.database().run(
      "INSERT INTO messages VALUES ($1, (SELECT COALESCE(MAX(number), 0) + 1 FROM messages), $2, $3, 0, 0)",
      {message.id, fold_case(message.channel), message.content});
}

std::int64_t waiting_messages(Catalog& catalog, const Channel& channel) {
  return catalog.database()
      .run("SELECT COUNT(*) FROM messages WHERE channel = $1", {fold_case(channel.name)})[0]
      .integer(0);
}

std::optional<QueuedMessage> claim_message(Catalog& catalog, Micros now, Micros until) {
  Database& database = catalog.database();
  for (const SqlRow& row :
       database.run("SELECT id, channel, content, attempts FROM messages WHERE due_at <= $1 AND "
                    "number IN (SELECT MIN(number) FROM messages GROUP BY channel) ORDER BY attempts, number",
                    {now})) {
    const bool is_claimed = database.gives_row(
        "UPDATE messages SET due_at = $3 WHERE id = $1 AND due_at <= $2 RETURNING id", {row.text(0), now, until});
    if (is_claimed) return QueuedMessage{row.text(0), row.text(1), row.text(2), row.integer(3)};
  }
  return std::nullopt;
}

void postpone_message(Catalog& catalog, const QueuedMessage& message, Micros until) {
  catalog.database().run("UPDATE messages SET due_at = $2, attempts = $3 WHERE id = $1",
                         {message.id, until, message.attempts});
}

void drop_message(Catalog& catalog, const QueuedMessage& message) {
  catalog.database().run("DELETE FROM messages WHERE id = $1", {message.id});
}

}  // namespace sheaf::notify
