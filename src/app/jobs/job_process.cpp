#include "app/jobs/job_process.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

#include "base/error.h"
#include "base/start_self.h"

namespace sheaf {

JobProcess::JobProcess(const std::string& home, const std::string& id) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_system("start a process for the run");
  output_.emplace(ends[0], "the run's output");
  const File childs_end(ends[1], output_->path());
  ::fcntl(descriptor(), F_SETFL, O_NONBLOCK);
  id_ = start_self({std::string(kRunJobFlag), home, id}, childs_end.descriptor());
}

JobProcess::~JobProcess() {
  if (has_ended()) return;
  send(SIGKILL);
  wait();
}

void JobProcess::take_output() {
  std::array<char, 64 << 10> buffer;  // NOLINT(*-member-init): read() fills it.
  while (!has_ended()) {
    const ssize_t count = ::read(descriptor(), buffer.data(), buffer.size());
    if (count < 0) return;
    if (count == 0) return wait();
    for (const char byte : std::string_view(buffer.data(), count)) {
      if (byte == '\n') {
        take_line(std::exchange(unread_, {}));
      } else {
        unread_ += byte;
      }
    }
  }
}

void JobProcess::take_line(std::string line) {
  const Json json = Json::parse(line, nullptr, false);
  if (json.is_array()) progress_ = {json.at(0), json.at(1), json.at(2)};
  if (json.is_object()) report_ = std::move(line);
}

void JobProcess::send(int signal) const {
  if (!has_ended()) ::kill(id_, signal);
}

void JobProcess::wait() { status_ = await_child(id_); }

std::optional<JobProgress> JobProcess::take_progress() { return std::exchange(progress_, std::nullopt); }

int JobProcess::fatal_signal() const {
  const int status = status_.value_or(0);
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

}  // namespace sheaf
