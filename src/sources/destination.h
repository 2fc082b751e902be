// The interface of every place that a table can be delivered to. A connector supplies it as
// ConnectionType::destination.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "base/calendar.h"
#include "base/effort.h"
#include "base/finding.h"
#include "base/setting.h"

namespace sheaf {

struct ConnectionAccess;

// One table or file of a connection.
struct Target {
  std::string name;   // As reports show it, with its placeholders filled in.
  std::string place;  // A path below the connection's top that is equal for all spellings of the name.
};

// One version of a datasource, ready to be sent.
struct Parcel {
  std::string datasource_id;
  std::string datasource_name;
  std::string snapshot;  // The path of its Parquet file on this machine.
  std::string scratch_folder;
  Effort effort;
};

class Destination {
 public:
  virtual ~Destination() = default;

  // Replaces what the target holds. A reader gets all the old rows or all the new ones, and a failure leaves the old.
  virtual Findings send(const Parcel& parcel) = 0;
};

struct DestinationType {
  // The keys of an item of `destinations`, besides those that all types share. The first names the target.
  Settings settings;
  // Reads the value of that first key. `datasource` is the datasource's settings. A mistake is a usage error.
  std::function<Target(const std::string& declared, const Json& datasource, Micros now,
                       std::optional<Micros> last_refresh)>
      target;
  // `item` is the item of `destinations`. Call require_writable() first.
  std::function<std::unique_ptr<Destination>(const ConnectionAccess&, const Target&, const Json& item,
                                             const std::stop_token&)>
      open;

  std::string target_key() const { return std::string(settings.front().name); }
};

}  // namespace sheaf
