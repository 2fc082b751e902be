#include "cli/console.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/clock.h"
#include "base/environment.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/fix_text.h"

namespace sheaf::cli {
namespace {

constexpr std::string_view kWipeLine = "\r\x1b[K";

// False if the stop came first. A reader that is slow, or a person who types nothing, must not hold up Ctrl-C.
bool wait_until_ready(int descriptor, short event, const std::stop_token& stop) {
  constexpr int kLookEveryMilliseconds = 100;
  pollfd watched{.fd = descriptor, .events = event};
  while (::poll(&watched, 1, kLookEveryMilliseconds) <= 0) {
    if (stop.stop_requested()) return false;
  }
  return true;
}

std::size_t terminal_width(int descriptor) {
  winsize size{};
  ::ioctl(descriptor, TIOCGWINSZ, &size);
  return size.ws_col;
}

std::string severity_label(Severity severity, bool colour) {
  if (!colour) return severity_name(severity);
  const int hue = severity == Severity::error ? 31 : severity == Severity::warning ? 33 : 36;
  return fmt::format("\x1b[1;{}m{}\x1b[0m", hue, severity_name(severity));
}

std::string progress_line(std::string_view label, std::int64_t done, std::int64_t total) {
  constexpr std::int64_t kBarWidth = 20;
  std::string line;
  if (total > 0) {
    const std::string filled(std::clamp(done * kBarWidth / total, std::int64_t{0}, kBarWidth), '#');
    line = fmt::format("[{:-<{}}] ", filled, kBarWidth);
  }
  line += printable(label);
  // A line that wraps could not be wiped.
  const std::size_t width = terminal_width(STDERR_FILENO);
  return cut_to_width(line, width > 1 ? width - 1 : 79);
}

class HiddenTyping {
 public:
  HiddenTyping() {
    ::tcgetattr(STDIN_FILENO, &before_);
    termios hidden = before_;
    hidden.c_lflag = (hidden.c_lflag & ~static_cast<tcflag_t>(ECHO)) | ECHONL;
    ::tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
  }
  HiddenTyping(const HiddenTyping&) = delete;
  HiddenTyping& operator=(const HiddenTyping&) = delete;
  ~HiddenTyping() { ::tcsetattr(STDIN_FILENO, TCSANOW, &before_); }

 private:
  termios before_{};
};

}  // namespace

Console::Console(std::stop_token stop)
    : stop_(std::move(stop)),
      output_terminal_(::isatty(STDOUT_FILENO) == 1),
      error_terminal_(::isatty(STDERR_FILENO) == 1 && environment_text("TERM") != "dumb"),
      colour_(!environment_text("NO_COLOR") && environment_text("TERM") != "dumb") {}

Console::~Console() { write(STDERR_FILENO, ""); }

std::size_t Console::output_width() const { return terminal_width(STDOUT_FILENO); }

// False, with errno set, if not all could be written.
bool Console::write(int descriptor, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(progress_shown_, false)) std::ignore = ::write(STDERR_FILENO, kWipeLine.data(), kWipeLine.size());
  while (!bytes.empty()) {
    errno = 0;
    if (!wait_until_ready(descriptor, POLLOUT, stop_)) return false;
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR && errno != EAGAIN) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

// False if the reader has gone.
bool Console::write_output(std::string_view bytes) {
  if (write(STDOUT_FILENO, bytes)) return true;
  if (errno == EPIPE) return false;
  throw_if_cancelled(stop_);
  fail_system("write the output");
}

void Console::data(std::string_view bytes) {
  if (output_terminal_) return formatted_data(printable_lines(bytes));
  formatted_data(bytes);
}

void Console::formatted_data(std::string_view lines) {
  throw_if_cancelled(stop_);
  if (!write_output(lines)) throw OutputClosed();
}

void Console::print(std::string_view line) {
  write_output((output_terminal_ ? printable_lines(line) : std::string(line)) + '\n');
}

void Console::print_json(const Json& value) { print(json_line(value)); }

void Console::print_grid(Grid grid) { write_output(format_grid(std::move(grid), output_has_colour())); }

void Console::hint(std::string_view line) {
  if (output_terminal_) note(line);
}

void Console::note(std::string_view line) { write(STDERR_FILENO, printable(line) + '\n'); }

void Console::findings(const Findings& findings, const std::string& datasource) {
  std::string text;
  for (const Finding& finding : findings) {
    text += fmt::format("{}: {}", severity_label(finding.severity, error_terminal_ && colour_),
                        printable(describe(finding)));
    // The code is what accept_findings takes.
    text += finding.severity == Severity::error ? "\n" : fmt::format(" [{}]\n", finding.code);
    if (!finding.remedy.empty()) text += fmt::format("  {}\n", printable(finding.remedy));
    for (const Fix& fix : finding.fixes) {
      text += fmt::format("  - {}\n", printable(fix.label + ": " + fix_text(fix, command_, datasource)));
    }
  }
  write(STDERR_FILENO, text);
}

void Console::progress(std::string_view label, std::int64_t done, std::int64_t total) {
  if (!error_terminal_) return;
  constexpr Micros kShortestShowing = 50 * kMillisecond;
  const std::scoped_lock lock(mutex_);
  const Micros now = system_clock().monotonic();
  if (progress_shown_ && done > 0 && done < total && now - progress_shown_at_ < kShortestShowing) return;
  const std::string line = std::string(kWipeLine) + progress_line(label, done, total);
  std::ignore = ::write(STDERR_FILENO, line.data(), line.size());
  progress_shown_ = true;
  progress_shown_at_ = now;
}

std::string Console::ask(std::string_view prompt) {
  write(STDERR_FILENO, printable(prompt));
  std::string answer;
  char typed = 0;
  while (wait_until_ready(STDIN_FILENO, POLLIN, stop_) && ::read(STDIN_FILENO, &typed, 1) == 1 && typed != '\n') {
    answer += typed;
  }
  throw_if_cancelled(stop_);
  return answer;
}

std::string Console::ask_secret(std::string_view question) {
  if (::isatty(STDIN_FILENO) != 1) return {};
  const HiddenTyping hidden;
  return ask(fmt::format("{}: ", question));
}

bool Console::is_confirmed(std::string_view question) {
  if (::isatty(STDIN_FILENO) != 1 || ::isatty(STDERR_FILENO) != 1) return false;
  const std::string answer = ascii_lower(trim(ask(fmt::format("{} [y/N] ", question))));
  return answer == "y" || answer == "yes";
}

}  // namespace sheaf::cli
