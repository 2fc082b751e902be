#include "cli/command.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"

namespace sheaf::cli {

int exit_status(Failure failure) {
  switch (failure) {
    case Failure::usage: return 2;
    case Failure::try_later: return 75;
    case Failure::cancelled: return 130;
    default: return 1;
  }
}

Invocation::Invocation(const Command& command, ParsedWords parsed, Console& console, std::stop_token stop)
    : command_(command), parsed_(std::move(parsed)), console_(console), stop_(std::move(stop)) {}

std::vector<std::string> Invocation::texts(std::string_view flag) const {
  const auto found = parsed_.flags.find(flag);
  return found == parsed_.flags.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Invocation::text(std::string_view flag) const {
  const std::vector<std::string> values = texts(flag);
  if (values.size() > 1) misuse(fmt::format("--{} is given more than once.", flag));
  return values.empty() ? std::nullopt : std::optional(values.front());
}

bool Invocation::is_on(std::string_view flag) const {
  const std::vector<std::string> values = texts(flag);
  if (values.empty() || values.back() == "false") return false;
  if (values.back() != "true") misuse(fmt::format("--{} takes no value.", flag));
  return true;
}

std::optional<std::int64_t> Invocation::integer(std::string_view flag, std::int64_t least) const {
  const auto given = text(flag);
  if (!given) return std::nullopt;
  const auto number = parse_integer(*given);
  if (!number || *number < least) {
    misuse(fmt::format("--{} takes a whole number from {} up, not {}.", flag, least, in_quotes(*given)));
  }
  return number;
}

std::int64_t Invocation::number_argument(std::size_t index, std::string_view noun) const {
  const std::string& given = arguments()[index];
  const std::optional<std::int64_t> number = parse_integer(given);
  if (!number || *number < 1) misuse(fmt::format("{} is not the number of a {}.", in_quotes(given), noun));
  return *number;
}

void Invocation::record_failure(Failure failure) {
  const int cancelled = exit_status(Failure::cancelled);
  const int status = exit_status(failure);
  if (status_ == 0 || status == cancelled || (status_ != cancelled && status < status_)) status_ = status;
}

void Invocation::misuse(std::string message) const {
  fail_usage("bad_usage", std::move(message),
             fmt::format("See `sheaf {} --help`. For example: {}", command_.name, split(command_.example, '\n')[0]));
}

}  // namespace sheaf::cli
