#include "app/jobs/run_queue.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <csignal>
#include <list>
#include <thread>
#include <utility>

#include "app/datasources/health_messages.h"
#include "app/jobs/job_process.h"
#include "base/effort.h"
#include "base/environment.h"
#include "store/job_table.h"
#include "store/snapshots.h"
#include "store/worker_lease.h"

namespace sheaf {
namespace {

// Each costs a write to the catalog, which its readers wait for.
constexpr Micros kProgressEvery = 500 * kMillisecond;
constexpr Micros kTimeToStop = 10 * kSecond;
constexpr int kIdlePollMilliseconds = 1000;
constexpr int kBusyPollMilliseconds = 200;

struct Child {
  Child(const Home& home, StoredJob claimed, Micros now)
      : job(std::move(claimed)), process(home.path(), job.id), progress_saved_at(now) {}

  StoredJob job;
  JobProcess process;
  Micros progress_saved_at;
  std::optional<Micros> told_to_stop_at;
};

std::string job_label(const Job& job) { return fmt::format("{} of {}", action_name(job.kind), job.datasource); }

std::string crash_report(const Job& job, int signal) {
  const std::string how = signal == 0 ? "ended without a report" : fmt::format("was ended by signal {}", signal);
  const Finding finding = make_error(
      "run_died", fmt::format("the run's process {}. The datasource serves a whole version, as always.", how),
      signal == SIGKILL ? "The machine may have run out of memory. Lower SERVER__MAX_RUNS, or add memory."
                        : "Look in the server's log. If a file causes it, please report that, with the file.");
  return stopped_report(job, {Failure::failed, finding});
}

// "failed: there is no file for ..."
std::string outcome_of(const Json& report) {
  const auto findings = report.at("findings").get<Findings>();
  const auto error = std::ranges::find(findings, Severity::error, &Finding::severity);
  std::string status = report.at("status");
  if (error == findings.end()) return status;
  return fmt::format("{}: {}", error->code == "already_running" ? "skipped" : status, describe(*error));
}

// By a signal, by losing the catalog, or by an earlier attempt at the same job: not by anything in the work itself.
bool was_cut_short(const StoredJob& job, const Json& report) {
  return std::ranges::any_of(report.at("findings").get<Findings>(), [&](const Finding& finding) {
    return finding.code == "cancelled" || finding.code == "lease_lost" || finding.code == "catalog_unreachable" ||
           (finding.code == "already_running" && job.interruptions > 0);
  });
}

}  // namespace

// One thread looks after all the children. It waits for nothing but poll() and the catalog.
class RunQueue::Workers {
 public:
  Workers(std::shared_ptr<Home> home, LogLine log)
      : home_(std::move(home)), log_(std::move(log)), table_(*home_), lease_(*home_) {
    thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
  }

  void wake() const { ::eventfd_write(bell_.descriptor(), 1); }

 private:
  static Micros now() { return system_clock().monotonic(); }

  void work(const std::stop_token& stop) {
    const std::stop_callback wake_on_stop(stop, [this] { wake(); });
    while (!stop.stop_requested()) {
      log_failure(log_, "the run queue", [&] {
        if (lease_.has_lapsed()) lease_ = WorkerLease(*home_);
        finish_ended(false);
        supervise();
        take_over_abandoned();
        start_waiting(false);
        start_waiting(true);
      });
      wait_for_news();
    }
    stop_children();
  }

  void stop_children() {
    const auto is_running = [](const Child& child) { return !child.process.has_ended(); };
    while (std::ranges::any_of(children_, is_running)) {
      for (Child& child : children_) stop_child(child);
      wait_for_news();
    }
    log_failure(log_, "the run queue", [&] { finish_ended(true); });
  }

  void wait_for_news() {
    std::vector<pollfd> sources = {{bell_.descriptor(), POLLIN}};
    for (const Child& child : children_) {
      if (!child.process.has_ended()) sources.push_back({child.process.descriptor(), POLLIN});
    }
    ::poll(sources.data(), sources.size(), children_.empty() ? kIdlePollMilliseconds : kBusyPollMilliseconds);
    eventfd_t rings = 0;
    ::eventfd_read(bell_.descriptor(), &rings);
    for (Child& child : children_) child.process.take_output();
  }

  // A child stays in the list until the catalog has taken its report.
  void finish_ended(bool stopping) {
    for (auto child = children_.begin(); child != children_.end();) {
      if (child->process.has_ended()) {
        record_end(*child, stopping);
        child = children_.erase(child);
      } else {
        ++child;
      }
    }
  }

  void record_end(const Child& child, bool stopping) {
    const StoredJob& job = child.job;
    const bool died = child.process.report().empty();
    const int signal = child.process.fatal_signal();
    const std::string text = died ? crash_report(job, signal) : child.process.report();
    const Json report = Json::parse(text);
    // A service manager's SIGTERM can reach a child before it reaches the server.
    const bool is_interrupted = died ? child.told_to_stop_at || signal == SIGTERM : was_cut_short(job, report);
    if (died && table_.find(job.id) && job.is_recorded()) {
      const Datasource datasource = home_->catalog().datasource_by_id(job.datasource_id);
      mark_dead_runs(*home_, datasource);
      if (!is_interrupted) notify::post_changes(*home_, datasource);
    }
    if (is_interrupted) {
      table_.put_back(job, !child.told_to_stop_at && !stopping);
      return log_(fmt::format("{}: stopped", job_label(job)));
    }
    table_.finish(job, text);
    log_(fmt::format("{}: {}", job_label(job), outcome_of(report)));
  }

  void supervise() {
    if (children_.empty()) return;
    const std::vector<std::string> wanted = table_.wanted_of(lease_.id());
    for (Child& child : children_) {
      if (child.told_to_stop_at || !std::ranges::contains(wanted, child.job.id)) stop_child(child);
      if (now() - child.progress_saved_at < kProgressEvery) continue;
      if (auto progress = child.process.take_progress()) {
        child.job.progress = std::move(*progress);
        table_.save_progress(child.job);
        child.progress_saved_at = now();
      }
    }
  }

  static void stop_child(Child& child) {
    if (!child.told_to_stop_at) {
      child.told_to_stop_at = now();
      child.process.send(SIGTERM);
    } else if (now() - *child.told_to_stop_at > kTimeToStop) {
      child.process.send(SIGKILL);
    }
  }

  void take_over_abandoned() {
    for (const StoredJob& job : table_.abandoned()) {
      table_.put_back(job, true);
      log_(fmt::format("{}: taken back from a worker that has gone", job_label(job)));
    }
  }

  void start_waiting(bool preview) {
    const auto is_of_kind = [&](const Child& child) {
      return (child.job.kind != JobRequest::Kind::refresh && child.job.kind != JobRequest::Kind::check) == preview;
    };
    // A job that was taken from this worker may come round again, and must not meet its own old process.
    if (std::ranges::any_of(children_, [](const Child& child) { return child.told_to_stop_at.has_value(); })) return;
    while (std::ranges::count_if(children_, is_of_kind) < most_runs_) {
      const std::optional<StoredJob> job = table_.claim(lease_.id(), preview);
      if (!job) return;
      try {
        const Child& child = children_.emplace_back(*home_, *job, now());
        log_(fmt::format("{}: started for {}, as process {}", job_label(*job), job->actor, child.process.id()));
      } catch (const Error& error) {
        table_.finish(*job, stopped_report(*job, error));
        throw;
      }
    }
  }

  std::shared_ptr<Home> home_;
  LogLine log_;
  JobTable table_;
  WorkerLease lease_;
  std::int64_t most_runs_ = environment_integer("SERVER__MAX_RUNS", std::max(2U, available_cores()), 1, 256);
  File bell_{::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "the run queue's bell"};
  std::list<Child> children_;
  std::jthread thread_;
};

void log_failure(const LogLine& log, std::string_view part, const std::function<void()>& step) {
  try {
    step();
  } catch (const std::exception& error) {
    log(fmt::format("{} will try again: {}", part, error.what()));
  }
}

RunQueue::RunQueue(std::shared_ptr<Home> home, LogLine log)
    : workers_(std::make_unique<Workers>(std::move(home), std::move(log))) {}

RunQueue::~RunQueue() = default;

void RunQueue::wake() { workers_->wake(); }

}  // namespace sheaf
