// The interface of every place that a table can be delivered to. A connector supplies it as
// ConnectionType::destination.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/calendar.h"
#include "base/effort.h"
#include "base/finding.h"
#include "base/setting.h"

namespace sheaf {

struct ConnectionAccess;
struct StoreAddress;

// One table or file of a connection.
struct Target {
  std::string name;   // As reports show it, with its placeholders filled in.
  std::string place;  // A path below the connection's top that is equal for all spellings of the name.
};

// One version of a datasource, ready to be sent.
struct Parcel {
  std::string datasource_id;
  std::string datasource_name;
  std::int64_t version = 0;
  std::function<std::string()> snapshot;  // Gives the path of its Parquet file, which may have to be fetched.
  std::string scratch_folder;
  Effort effort;
};

// What a datasource knows of its earlier deliveries to one target.
struct Claim {
  // Each mark describes one delivery that the target may hold, in terms that only the Destination understands.
  std::vector<Json> marks;
  // The datasource has delivered here, but no mark need fit: as after a restore, when the backup lacks the last ones.
  bool is_unsure = false;
  // Stores marks in place of the earlier ones. Save the new mark beside the old before a delivery takes effect, so that
  // a kill at any moment leaves the target recognisable.
  std::function<void(const std::vector<Json>&)> save;
  // Throws if another datasource reads the target, which has this tag in its store.
  std::function<void(const std::string& tag)> refuse_if_read;

  bool has_delivered() const { return is_unsure || !marks.empty(); }
};

// What has become of the last delivery.
enum class Holding { intact, changed, gone };

class Destination {
 public:
  virtual ~Destination() = default;

  virtual Holding inspect(const Claim& claim, const Parcel& parcel) = 0;
  // Replaces what the target holds. A reader gets all the old rows or all the new ones, and a failure leaves the old.
  // It refuses to destroy anything that the datasource did not put there, unless the item has `overwrite`.
  virtual Findings send(const Claim& claim, const Parcel& parcel) = 0;
  // Sheaf 0.1.0 kept no marks. This gives one for its delivery of the parcel, or null if that cannot be recognised.
  virtual Json reconstruct_mark(const Parcel& /*parcel*/) { return {}; }
};

struct Relation {
  std::string schema;  // With `table`, for a database.
  std::string table;
  std::string scan;  // For files: DuckDB's expression that reads them.
};

struct DestinationType {
  // The keys of an item of `destinations`, besides `connection` and `overwrite`. The first names the target.
  Settings settings;
  // Reads an item's target. `datasource` is the datasource's settings. A mistake in the item is a usage error.
  std::function<Target(const Json& item, const Json& datasource, Micros now, std::optional<Micros> last_refresh)>
      target;
  // `item` is the item of `destinations`. Call require_writable() first.
  std::function<std::unique_ptr<Destination>(const ConnectionAccess&, const Target&, const Json& item,
                                             const std::stop_token&)>
      open;

  // Where a SQL engine finds what was delivered. Nothing for a format or a store that none reads.
  std::function<std::optional<Relation>(const StoreAddress&, const Target&, const Json& item)> relation;

  std::string target_key() const { return std::string(settings.front().name); }
};

}  // namespace sheaf
