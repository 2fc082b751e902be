#include "server/metrics.h"

#include <prometheus/gauge.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "app/datasources/datasources.h"
#include "app/jobs/jobs.h"

namespace sheaf::server {
namespace {

prometheus::Family<prometheus::Gauge>& gauge(prometheus::Registry& registry, const char* name, const char* help) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
}

void measure_datasources(prometheus::Registry& registry, const Context& context) {
  auto& rows = gauge(registry, "sheaf_datasource_rows", "Rows of the current version.");
  auto& failing = gauge(registry, "sheaf_datasource_failing", "1 if its refresh or delivery fails or is refused.");
  auto& healthy = gauge(registry, "sheaf_datasource_healthy", "1 if it has a table, and no problem or warning stands.");
  auto& warnings = gauge(registry, "sheaf_datasource_warnings", "Warnings that are neither cured nor accepted.");
  auto& refreshed = gauge(registry, "sheaf_datasource_last_success_timestamp_seconds", "Start of the last good run.");
  for (const DatasourceState& state : list_datasources(context)) {
    const prometheus::Labels name = {{"datasource", state.datasource.name}};
    failing.Add(name).Set(state.health.state <= Health::State::undelivered && has_error(state.health.causes) ? 1 : 0);
    healthy.Add(name).Set(state.health.state == Health::State::healthy ? 1 : 0);
    warnings.Add(name).Set(static_cast<double>(state.health.warnings.size()));
    if (state.version) rows.Add(name).Set(static_cast<double>(state.version->rows));
    if (const auto at = state.datasource.last_refresh) refreshed.Add(name).Set(static_cast<double>(*at) / kSecond);
  }
}

void measure_jobs(prometheus::Registry& registry, const Context& context) {
  auto& jobs = gauge(registry, "sheaf_jobs", "Jobs that wait or run.");
  auto& queued = jobs.Add({{"state", "queued"}});
  auto& running = jobs.Add({{"state", "running"}});
  for (const Job& job : list_jobs(context)) (job.state == Job::State::queued ? queued : running).Increment();
}

void measure_memory(prometheus::Registry& registry) {
  double pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident_pages;
  gauge(registry, "process_resident_memory_bytes", "Memory of the server, without its runs.")
      .Add({})
      .Set(resident_pages * ::getpagesize());
}

}  // namespace

Metrics::Metrics()
    : requests_(prometheus::BuildCounter().Name("sheaf_http_requests_total").Help("Requests.").Register(registry_)),
      durations_(prometheus::BuildHistogram()
                     .Name("sheaf_http_request_duration_seconds")
                     .Help("Time until the reply begins.")
                     .Register(registry_)) {}

void Metrics::count_request(std::string_view route, int status, double seconds) {
  static const prometheus::Histogram::BucketBoundaries buckets = {0.005, 0.025, 0.1, 0.25, 1, 5, 30};
  requests_.Add({{"route", std::string(route)}, {"status", std::to_string(status)}}).Increment();
  durations_.Add({{"route", std::string(route)}}, buckets).Observe(seconds);
}

std::string Metrics::text(const Context& context) const {
  prometheus::Registry present;
  measure_datasources(present, context);
  measure_jobs(present, context);
  measure_memory(present);
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(registry_.Collect()) + serializer.Serialize(present.Collect());
}

}  // namespace sheaf::server
