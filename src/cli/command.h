// A command is plain data and one function. Add one to its group in commands/, or list it in commands.cpp.
// Parsing, help, suggestions, signals and the reporting of a thrown Error then come with it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/effort.h"
#include "base/error.h"
#include "base/setting.h"
#include "cli/console.h"
#include "cli/parser/parser.h"

namespace sheaf::cli {

class Invocation;

struct Arguments {
  static constexpr std::size_t kAny = std::numeric_limits<std::size_t>::max();

  std::string_view usage;  // "NAME [A B]"
  std::size_t least = 0;
  std::size_t most = 0;
};

struct Command {
  std::string_view name;     // "runs", or "datasource forget".
  std::string_view summary;  // One line, for the list of commands.
  std::string_view details;  // More for its own help.
  Arguments arguments;
  std::vector<Flag> flags;
  // Each of these becomes a flag. A function, so that starting one command does not build the settings of all.
  const Settings& (*settings)() = nullptr;
  bool uses_home = true;     // Takes --home: see open_context.h.
  bool reports = true;       // Takes --json.
  std::string_view example;  // One whole command line, or several lines.
  // A thrown Error is reported, and gives the exit status of its kind.
  void (*run)(Invocation&) = nullptr;
};

int exit_status(Failure failure);

// What a command was given, and where it speaks.
class Invocation {
 public:
  Invocation(const Command& command, ParsedWords parsed, Console& console, std::stop_token stop);

  // Their number is within the declared bounds.
  const std::vector<std::string>& arguments() const { return parsed_.arguments; }

  // Flags are named without their dashes.
  bool is_on(std::string_view flag) const;
  std::optional<std::string> text(std::string_view flag) const;
  std::vector<std::string> texts(std::string_view flag) const;
  // A value that is no whole number of at least `least` is a usage error.
  std::optional<std::int64_t> integer(std::string_view flag, std::int64_t least) const;

  // The argument at `index` as the number of a version or run, which `noun` names.
  std::int64_t number_argument(std::size_t index, std::string_view noun) const;
  bool json() const { return is_on("json"); }

  Console& console() const { return console_; }
  // Requested by SIGINT and SIGTERM.
  const std::stop_token& stop() const { return stop_; }
  Effort effort() const { return {available_cores(), stop_}; }

  const Command& command() const { return command_; }
  // A usage error whose remedy shows the command's example.
  [[noreturn]] void misuse(std::string message) const;
  // For a failure that the command reports itself. Of several, a cancellation counts first, then the lowest status.
  void record_failure(Failure failure);
  int status() const { return status_; }

 private:
  const Command& command_;
  ParsedWords parsed_;
  Console& console_;
  std::stop_token stop_;
  int status_ = 0;
};

}  // namespace sheaf::cli
