#include "store/worker_lease.h"

#include <algorithm>
#include <vector>

#include "base/file.h"

namespace sheaf {
namespace {

std::string worker_lease_name(const std::string& id) { return "workers/" + id; }

std::vector<SqlRow> known_workers(Home& home) { return home.catalog().database().run("SELECT id FROM workers"); }

}  // namespace

WorkerLease::WorkerLease(Home& home) {
  while (!lease_) {
    id_ = random_hex(8);
    lease_ = Lease::take(home, worker_lease_name(id_));
  }
  Database& database = home.catalog().database();
  for (const SqlRow& row : known_workers(home)) {
    if (!is_worker_alive(home, row.text(0))) database.run("DELETE FROM workers WHERE id = $1", {row.text(0)});
  }
  database.run("INSERT INTO workers VALUES ($1)", {id_});
}

bool is_worker_alive(Home& home, const std::string& id) { return Lease::is_held(home, worker_lease_name(id)); }

bool is_server_running(Home& home) {
  return std::ranges::any_of(known_workers(home),
                             [&](const SqlRow& row) { return is_worker_alive(home, row.text(0)); });
}

}  // namespace sheaf
