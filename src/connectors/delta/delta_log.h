// The log of a Delta table, as Delta's PROTOCOL.md describes it. Version N is the file _delta_log/N.json, with one
// action on each line. A checkpoint holds the sum of all actions up to its version.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "connectors/destination.h"
#include "connectors/file_target.h"
#include "connectors/json_reply.h"

namespace sheaf {

inline constexpr const char* kDeltaLogFolder = "_delta_log";

// The files and folders in `folder`. None if it does not exist.
std::vector<Item> list_if_present(FileStore& store, const std::string& folder, const std::stop_token& stop);

struct DeltaState {
  std::int64_t version = -1;  // -1 if there is no table.
  Json protocol;
  Json metadata;
  std::map<std::string, Json> files;         // The `add` action of each file that holds rows now, by its path.
  std::map<std::string, Json> tombstones;    // The `remove` action of each file that held rows before.
  std::map<std::string, Json> transactions;  // The last `txn` action of each other program that writes them.
  // The paths of `files` at each version since the rows last changed. OPTIMIZE moves rows, and changes none.
  std::vector<Json> layouts;

  std::string property(const char* name) const { return text_member(member(metadata, "configuration"), name); }
};

class DeltaLog {
 public:
  // Reads the newest version of the table in `folder`.
  DeltaLog(TableStore& store, const std::string& folder, const Parcel& parcel);

  const DeltaState& state() const { return state_; }

  // Writes the next version. False if another writer was first: the log must then be read anew.
  bool commit(const std::vector<Json>& actions);
  // Writes a checkpoint if one is due, without the tombstones of files that were removed before `removed_since`.
  void write_checkpoint_if_due(Micros removed_since);
  // Removes the entries that no version written since then needs.
  void remove_entries_before(Micros time);

 private:
  std::string entry_path(std::int64_t version, std::string_view ending) const;
  File fetch_entry(const std::string& path) const;
  File file_with(const std::string& text) const;
  void apply(const Json& action);
  void apply_commit(const std::vector<Json>& actions);
  [[noreturn]] void fail_unreadable(const std::string& path) const;

  TableStore& store_;
  std::string folder_;
  const Parcel& parcel_;
  std::multimap<std::int64_t, Item> entries_;              // The log's files as they were listed, by version.
  std::map<std::int64_t, std::vector<Item>> checkpoints_;  // The parts of each checkpoint that is whole.
  DeltaState state_;
};

}  // namespace sheaf
