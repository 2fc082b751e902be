#include "server/api/call.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "server/api/problem.h"

namespace sheaf::server {

std::int64_t Call::number(const std::string& part) const {
  const auto number = parse_integer(path.at(part));
  if (!number || *number < 1)
    fail_request(fmt::format("{} is not the number of a {}.", in_quotes(path.at(part)), part));
  return *number;
}

OutputFormat Call::format() const {
  const auto format = format_of_extension("rows." + path.at("format"));
  if (!format || format == OutputFormat::table) fail_request("the formats are csv, jsonl, parquet and xlsx.");
  return *format;
}

std::int64_t Call::announced_size() const { return parse_integer(request.header("Content-Length")).value_or(0); }

void Call::read_body(const ByteSink& take) const {
  if (request.read_body(take)) return;
  fail("client_stalled", "the body of the request came too slowly, or not whole.", "Send it again.");
}

PageRange Call::page_range() const {
  constexpr std::int64_t kUsualItems = 100;
  constexpr std::int64_t kMostItems = 10'000;
  const PageRange range{query.value("offset", std::int64_t{0}), query.value("limit", kUsualItems)};
  if (range.limit > kMostItems) fail_request(fmt::format("\"limit\" may be at most {}.", with_thousands(kMostItems)));
  return range;
}

Reply Call::page(Json items, std::int64_t total) const {
  const auto [offset, limit] = page_range();
  Json page = {
      {"items", nullptr}, {"total", total}, {"next_offset", offset + limit < total ? Json(offset + limit) : Json()}};
  page["items"] = std::move(items);  // Last, because an object that grows copies what it holds.
  return json_reply(page);
}

Reply Call::page(const Json& all) const {
  const auto [offset, limit] = page_range();
  const std::int64_t total = std::ssize(all);
  return page(Json(all.begin() + std::min(offset, total), all.begin() + std::min(offset + limit, total)), total);
}

Reply Call::accepted(const Job& job) const {
  services.wake_queue();
  Reply reply = json_text_reply(job_text(job));
  reply.headers.emplace_back("Location", "/api/v1/jobs/" + job.id);
  return reply;
}

Reply Call::report_of(const JobRequest& job) const {
  const std::string id = submit_job(context(), job).id;
  services.wake_queue();
  return json_text_reply(await_job(context(), id, services.stop));
}

Reply json_reply(const Json& value) { return json_text_reply(json_line(value)); }

Reply json_text_reply(std::string text) { return {.type = "application/json", .body = std::move(text) + '\n'}; }

}  // namespace sheaf::server
