#pragma once

#include <memory>
#include <string>

#include "store/home.h"
#include "store/lease.h"

namespace sheaf {

// Makes a process known as one that takes jobs, for as long as it holds its lease.
class WorkerLease {
 public:
  explicit WorkerLease(Home& home);

  const std::string& id() const { return id_; }
  // Once it has, others take the worker's jobs, and it needs a new lease.
  bool has_lapsed() const { return !lease_->is_mine(); }

 private:
  std::string id_;
  std::unique_ptr<Lease> lease_;
};

bool is_worker_alive(Home& home, const std::string& id);

// Whether anything is there to fire schedules and take jobs.
bool is_server_running(Home& home);

}  // namespace sheaf
