// What each destination of a datasource has received. A destination is owed a delivery for as long as that differs from
// the current version, so the commit that publishes a version also queues it, and no crash can lose it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "connectors/destination.h"
#include "store/history.h"

namespace sheaf {

// For whoever holds the datasource's lock. A destination's `key` changes with anything that it would be sent anew for.
class DeliveryLog {
 public:
  DeliveryLog(Catalog& catalog, const Datasource& datasource) : database_(catalog.database()), id_(datasource.id) {}

  struct Receipt {
    std::int64_t version = 0;  // 0 before the first delivery, and while one is under way or has failed.
    std::string target;
  };

  Receipt receipt(const std::string& key);
  void save_receipt(const std::string& key, const Receipt& receipt);
  // Drops the receipts of all other destinations.
  void keep_only(const std::vector<std::string>& keys);

  // The marks of what was left at the target, through any connection. The claim's functions are not set.
  Claim claim(const Target& target);
  void save_marks(const Target& target, const std::string& connection_id, const std::vector<Json>& marks);
  // The version that the kept runs last delivered there; 0 if none did.
  std::int64_t version_in_runs(const std::string& connection_name, const Target& target);

  // Adds `run.deliveries` to the record of that run.
  void record(const Run& run);

 private:
  Database& database_;
  std::string id_;
};

// The IDs of the datasources whose table holds rows from a file with this name and tag.
std::vector<std::string> readers_of_file(Catalog& catalog, std::string_view name, const std::string& tag);

}  // namespace sheaf
