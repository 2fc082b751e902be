#include "connectors/delta/delta_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "connectors/delta/parquet/delta_parquet.h"
#include "connectors/json_reply.h"
#include "writers/local_output.h"

namespace sheaf {
namespace {

constexpr std::size_t kDeltaVersionDigits = 20;
constexpr std::int64_t kCommitsPerCheckpoint = 10;

// N.checkpoint.parquet has one part, and N.checkpoint.PART.PARTS.parquet has PARTS. Any other name gives 0.
std::int64_t checkpoint_parts(std::string_view name) {
  const std::vector<std::string> words = split(name, '.');
  if (words.size() < 3 || words[1] != "checkpoint" || words.back() != "parquet") return 0;
  return words.size() == 3 ? 1 : words.size() == 5 ? parse_integer(words[3]).value_or(0) : 0;
}

}  // namespace

std::vector<Item> list_if_present(FileStore& store, const std::string& folder, const std::stop_token& stop) {
  const std::optional<Item> found = store.describe(folder, stop);
  if (found && !found->is_folder) fail_path_blocked(folder, "folder");
  return found ? store.list(*found, stop) : std::vector<Item>();
}

DeltaLog::DeltaLog(TableStore& store, const std::string& folder, const Parcel& parcel)
    : store_(store), folder_(child_path(folder, kDeltaLogFolder)), parcel_(parcel) {
  std::map<std::pair<std::int64_t, std::int64_t>, std::vector<Item>> parts_found;
  for (const Item& file : list_if_present(store, folder_, parcel.effort.stop)) {
    const std::string_view name = file_name(file.path);
    const std::optional<std::int64_t> version = parse_integer(name.substr(0, kDeltaVersionDigits));
    if (!version || name.find('.') != kDeltaVersionDigits) continue;
    entries_.emplace(*version, file);
    const std::int64_t parts = checkpoint_parts(name);
    std::vector<Item>& found = parts_found[{*version, parts}];
    found.push_back(file);
    if (std::ssize(found) == parts) checkpoints_[*version] = found;
  }
  if (!checkpoints_.empty()) {
    for (const Item& part : checkpoints_.rbegin()->second) {
      read_checkpoint(fetch_entry(part.path), [&](const Json& action) { apply(action); });
    }
    state_.version = checkpoints_.rbegin()->first;
    state_.layouts.emplace_back(std::ranges::to<std::vector>(std::views::keys(state_.files)));
  }
  while (!entries_.empty() && state_.version < entries_.rbegin()->first) {
    const std::string path = entry_path(state_.version + 1, "json");
    std::string text;
    copy_bytes(fetch_entry(path), [&](std::string_view bytes) { text += bytes; });
    std::vector<Json> actions;
    for (const std::string& line : split(trim(text), '\n')) {
      if (!actions.emplace_back(parse_leniently(line)).is_object()) fail_unreadable(path);
    }
    apply_commit(actions);
  }
  if (state_.version >= 0 && (state_.protocol.is_null() || state_.metadata.is_null())) fail_unreadable(folder_);
}

bool DeltaLog::commit(const std::vector<Json>& actions) {
  std::string text;
  for (const Json& action : actions) text += json_line(action) + "\n";
  if (!store_.create(file_with(text), entry_path(state_.version + 1, "json"), parcel_.effort.stop)) return false;
  apply_commit(actions);
  return true;
}

void DeltaLog::write_checkpoint_if_due(Micros removed_since) {
  if (state_.version - (checkpoints_.empty() ? 0 : checkpoints_.rbegin()->first) < kCommitsPerCheckpoint) return;
  std::vector<Json> actions;
  actions.push_back({{"protocol", state_.protocol}});
  actions.push_back({{"metaData", state_.metadata}});
  for (const auto& [program, transaction] : state_.transactions) actions.push_back({{"txn", transaction}});
  for (const auto& [path, file] : state_.files) actions.push_back({{"add", file}});
  for (const auto& [path, tombstone] : state_.tombstones) {
    if (integer_member(tombstone, "deletionTimestamp") >= removed_since / kMillisecond) {
      actions.push_back({{"remove", tombstone}});
    }
  }
  const File content = File::anonymous(parcel_.scratch_folder);
  write_checkpoint(actions, content);
  if (!store_.create(content, entry_path(state_.version, "checkpoint.parquet"), parcel_.effort.stop)) return;
  const Json pointer = {{"version", state_.version}, {"size", actions.size()}};
  store_.put(file_with(json_line(pointer)), child_path(folder_, "_last_checkpoint"), parcel_.effort.stop);
}

void DeltaLog::remove_entries_before(Micros time) {
  std::int64_t first_needed = 0;
  for (const auto& [version, parts] : checkpoints_) {
    if (parts.front().modified_at < time) first_needed = version;
  }
  for (const auto& [version, file] : entries_) {
    throw_if_cancelled(parcel_.effort.stop);
    if (version < first_needed) store_.remove(file.path);
  }
}

std::string DeltaLog::entry_path(std::int64_t version, std::string_view ending) const {
  return fmt::format("{}/{:0{}}.{}", folder_, version, kDeltaVersionDigits, ending);
}

File DeltaLog::fetch_entry(const std::string& path) const {
  std::optional<File> file = store_.fetch({.id = path, .path = path}, {parcel_.scratch_folder}, parcel_.effort.stop);
  if (!file) fail_unreadable(path);
  return std::move(*file);
}

File DeltaLog::file_with(const std::string& text) const {
  File file = File::anonymous(parcel_.scratch_folder);
  file.write(text);
  return file;
}

void DeltaLog::apply(const Json& action) {
  if (const Json& protocol = member(action, "protocol"); protocol.is_object()) state_.protocol = protocol;
  if (const Json& metadata = member(action, "metaData"); metadata.is_object()) state_.metadata = metadata;
  if (const Json& txn = member(action, "txn"); txn.is_object()) state_.transactions[text_member(txn, "appId")] = txn;
  if (const Json& added = member(action, "add"); added.is_object()) {
    state_.files[text_member(added, "path")] = added;
    state_.tombstones.erase(text_member(added, "path"));
  }
  if (const Json& removed = member(action, "remove"); removed.is_object()) {
    state_.tombstones[text_member(removed, "path")] = removed;
    state_.files.erase(text_member(removed, "path"));
  }
}

void DeltaLog::apply_commit(const std::vector<Json>& actions) {
  for (const Json& action : actions) {
    apply(action);
    if (member(member(action, "add"), "dataChange") == true || member(member(action, "remove"), "dataChange") == true) {
      state_.layouts.clear();
    }
  }
  ++state_.version;
  state_.layouts.emplace_back(std::ranges::to<std::vector>(std::views::keys(state_.files)));
}

void DeltaLog::fail_unreadable(const std::string& path) const {
  fail("delta_log_unreadable",
       "this part of the Delta table's log is missing, damaged or in a form that Sheaf cannot read.",
       "Deliver to another path, or move the table's whole folder away.", {.file = path});
}

}  // namespace sheaf
