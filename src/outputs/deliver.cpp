#include "outputs/deliver.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/digest.h"
#include "base/text.h"
#include "definition/destinations.h"
#include "definition/refresh_settings.h"
#include "store/deliveries.h"
#include "store/open_connection.h"
#include "store/restore_state.h"
#include "store/snapshot.h"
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
      parse_refresh_settings(datasource_).drop_accepted(delivery.findings);
    } catch (const Error& error) {
      delivery.status = error.failure() == Failure::cancelled ? RunStatus::cancelled : RunStatus::failed;
      delivery.retry = error.failure() == Failure::try_later;
      delivery.findings = error.findings();
    }
    return delivery;
  }

  void forget_other_destinations() { log_.keep_only(keys_); }

 private:
  void send_if_owed(const DeclaredDestination& declared, Delivery& delivery) {
    const Connection& connection = declared.connection;
    const std::string& key = keys_.emplace_back(
        Digest().add(connection.id).add(json_line(connection.settings)).add(json_line(declared.settings)).hex());
    const DeliveryLog::Receipt receipt = log_.receipt(key);
    const bool is_owed = receipt.version != run_.version || request_.full;
    if (std::optional<Finding> reason = reason_to_wait(is_owed)) {
      delivery.status = RunStatus::refused;
      delivery.findings = {std::move(*reason)};
      return;
    }
    // A path with a date in it has moved on. The files of earlier days are their receiver's to keep or delete.
    if (!is_owed && receipt.target != declared.target.name) {
      delivery.status = RunStatus::unchanged;
      delivery.target = receipt.target;
      return;
    }
    throw_if_cancelled(request_.effort.stop);
    if (request_.progress) request_.progress("delivering to " + connection.name, 0, 0);
    // If a second sending fails, it is owed like any other.
    if (is_owed && receipt.version == run_.version) log_.save_receipt(key, {});
    const OpenConnection open(home_, connection, false);
    require_writable(open.type(), connection.name, connection.settings);
    const std::unique_ptr<Destination> destination =
        open.type().destination->open(open.access(), declared.target, declared.settings, request_.effort.stop);
    const Claim claim = claim_on(declared, *destination, receipt);
    const Parcel current = parcel(History(home_.catalog(), datasource_).version(run_.version));
    if (!is_owed) {
      const Holding holding = destination->inspect(claim, current);
      if (holding == Holding::intact) {
        delivery.status = RunStatus::unchanged;
        return;
      }
      delivery.findings = {sent_again(declared, holding)};
    }
    // Again, since connections can be edited, and placeholders move.
    refuse_clashes(home_.catalog(), datasource_, declared, run_.started_at);
    append(delivery.findings, destination->send(claim, current));
    log_.save_receipt(key, {run_.version, delivery.target});
    delivery.status = RunStatus::succeeded;
  }

  std::optional<Finding> reason_to_wait(bool is_owed) const {
    if (std::optional<Finding> waiting = waiting_after_restore(home_.catalog())) return waiting;
    if (!is_owed || is_success(run_.status)) return std::nullopt;
    const std::optional<Micros> restored = restored_at(home_.catalog());
    if (!restored || datasource_.last_refresh >= restored) return std::nullopt;
    return make_warning("restored_version",
                        "this version comes from a backup, and the destination may hold a newer one.",
                        "The first run that succeeds delivers.");
  }

  static Finding sent_again(const DeclaredDestination& declared, Holding holding) {
    return make_warning("destination_changed",
                        fmt::format("{} on {} had been {} since its delivery, so it was delivered again.",
                                    in_quotes(declared.target.name), declared.connection.name,
                                    holding == Holding::gone ? "deleted" : "changed"),
                        "Find out what else writes there. Work on a copy of what Sheaf delivers.");
  }

  Claim claim_on(const DeclaredDestination& declared, Destination& destination, const DeliveryLog::Receipt& receipt) {
    Claim claim = log_.claim(declared.target);
    claim.save = [this, &declared](const std::vector<Json>& marks) {
      log_.save_marks(declared.target, declared.connection.id, marks);
    };
    claim.refuse_if_read = [this, &declared](const std::string& tag) {
      refuse_other_readers(home_.catalog(), datasource_, declared, tag, run_.started_at);
    };
    if (claim.has_delivered()) return claim;
    // Sheaf 0.1.0 recorded only which version it had sent: in the receipt, and in the runs, which its backups hold too.
    const std::int64_t sent = receipt.target == declared.target.name
                                  ? receipt.version
                                  : log_.version_in_runs(declared.connection.name, declared.target);
    if (sent == 0) return claim;
    const std::vector<Version> kept = History(home_.catalog(), datasource_).versions();
    const auto version = std::ranges::find(kept, sent, &Version::number);
    const Json mark = version == kept.end() ? Json() : destination.reconstruct_mark(parcel(*version));
    if (!mark.is_null()) claim.marks.push_back(mark);
    claim.is_unsure = mark.is_null() || restored_at(home_.catalog()).has_value();
    return claim;
  }

  Parcel parcel(const Version& version) const {
    return {datasource_.id,
            datasource_.name,
            version.number,
            [this, version] { return Snapshot(home_, datasource_, version.number, request_.effort.stop).path(); },
            drafts_folder(home_, datasource_),
            request_.effort};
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
  for (const Json& item : datasource.definition.destinations) run.deliveries.push_back(courier.deliver(item));
  courier.forget_other_destinations();
  if (!run.deliveries.empty()) DeliveryLog(home.catalog(), datasource).record(run);
}

}  // namespace sheaf
