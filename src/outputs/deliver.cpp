#include "outputs/deliver.h"

#include <utility>

#include "base/digest.h"
#include "refresh/destinations.h"
#include "refresh/refresh_settings.h"
#include "store/deliveries.h"
#include "store/open_connection.h"
#include "store/snapshots.h"

namespace sheaf {
namespace {

class Courier {
 public:
  Courier(Home& home, const Datasource& datasource, const RunRequest& request, const Run& run)
      : home_(home), datasource_(datasource), request_(request), run_(run), log_(home.catalog(), datasource) {}

  Delivery deliver(const Json& item) {
    Delivery delivery{.target = declared_target(item), .version = run_.version};
    try {
      const DeclaredDestination destination = read_destination(home_.catalog(), datasource_, item, run_.started_at);
      delivery.connection = destination.connection.name;
      delivery.target = destination.target.name;
      send_if_owed(destination, delivery);
    } catch (const Error& error) {
      delivery.status = error.failure() == Failure::cancelled ? RunStatus::cancelled : RunStatus::failed;
      delivery.retry = error.failure() == Failure::try_later;
      delivery.findings = error.findings();
    }
    return delivery;
  }

  void forget_other_destinations() { log_.keep_only(keys_); }

 private:
  void send_if_owed(const DeclaredDestination& destination, Delivery& delivery) {
    const Connection& connection = destination.connection;
    const std::string& key = keys_.emplace_back(
        Digest().add(connection.id).add(json_line(connection.settings)).add(json_line(destination.settings)).hex());
    const DeliveryLog::Receipt receipt = log_.receipt(key);
    if (receipt.version == run_.version) {
      if (!request_.full) {
        delivery.status = RunStatus::unchanged;
        delivery.target = receipt.target;
        return;
      }
      log_.save_receipt(key, {});  // If this fails, it is owed like any other.
    }
    throw_if_cancelled(request_.effort.stop);
    if (request_.progress) request_.progress("delivering to " + connection.name, 0, 0);
    // Again, since connections can be edited, and placeholders move.
    refuse_clashes(home_.catalog(), datasource_, destination, run_.started_at);
    const OpenConnection open(home_, connection, false);
    require_writable(open.type(), connection.name, connection.settings);
    delivery.findings =
        open.type()
            .destination->open(open.access(), destination.target, destination.settings, request_.effort.stop)
            ->send(parcel(History(home_.catalog(), datasource_).version(run_.version)));
    ReadSettings{.accept_findings = parse_refresh_settings(datasource_).accepted}.drop_accepted(delivery.findings);
    log_.save_receipt(key, {run_.version, delivery.target});
    delivery.status = RunStatus::succeeded;
  }

  Parcel parcel(const Version& version) const {
    return {datasource_.id, datasource_.name, stored_file(home_, datasource_, version.snapshot, request_.effort.stop),
            drafts_folder(home_, datasource_), request_.effort};
  }

  Home& home_;
  const Datasource& datasource_;
  const RunRequest& request_;
  const Run& run_;
  DeliveryLog log_;
  std::vector<std::string> keys_;
};

}  // namespace

void deliver(Home& home, const Datasource& datasource, const RunRequest& request, Run& run) {
  if (run.version == 0) return;
  Courier courier(home, datasource, request, run);
  for (const Json& item : datasource.settings.value("destinations", Json::array())) {
    run.deliveries.push_back(courier.deliver(item));
  }
  courier.forget_other_destinations();
  if (!run.deliveries.empty()) DeliveryLog(home.catalog(), datasource).record(run);
}

}  // namespace sheaf
