// Work that a server does in a child process: asking for it, following it, cancelling it. Jobs wait in the catalog, so
// they outlive the server, and any server on the same home folder can take one or tell of it.
#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "app/context.h"
#include "store/job_table.h"

namespace sheaf {

// One line of JSON: id, action, datasource, actor, queued_at, status (queued, running, then the report's), progress
// while it runs, and report once it has ended.
std::string job_text(const Job& job);

// Checks the rights now, and again when it starts. A refresh of a datasource that has one waiting or under way is a
// try_later Error. Call RunQueue::wake() afterwards, or it starts within a second.
Job submit_job(const Context& context, const JobRequest& request);

// A refresh is seen by those who may view its datasource, any other job only by whoever asked for it. One that is not
// seen, and one that ended more than an hour ago, is the Error `unknown_job`.
Job show_job(const Context& context, const std::string& id);

// Waits for a job's report. That of a failure is thrown as an Error. A stop cancels the job.
std::string await_job(const Context& context, const std::string& id, const std::stop_token& stop);

// Those that wait or run, the oldest first.
std::vector<Job> list_jobs(const Context& context);

// A waiting job ends at once, a running one as soon as its process has stopped. One that has ended stays as it is.
Job cancel_job(const Context& context, const std::string& id);

}  // namespace sheaf
