// Standard output takes data and reports; standard error takes findings and progress.
#pragma once

#include <cstdint>
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/calendar.h"
#include "base/finding.h"
#include "writers/terminal_text.h"

namespace sheaf::cli {

struct Command;

// Thrown by Console::data() once nobody reads the output, as after `| head`. The program then ends quietly.
struct OutputClosed {};

// Safe to share between threads. On a terminal, control characters in whatever it is given are shown escaped.
class Console {
 public:
  explicit Console(std::stop_token stop);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  bool output_is_terminal() const { return output_terminal_; }
  bool output_has_colour() const { return output_terminal_ && colour_; }
  // In columns; 0 where it is no terminal.
  std::size_t output_width() const;

  // Rows of a table, cut between characters.
  void data(std::string_view bytes);
  // The same for lines that are printable already, and may hold colour.
  void formatted_data(std::string_view lines);

  // Reports, on standard output. A closed pipe is ignored, since the work that they tell of must go on.
  void print(std::string_view line);
  void print_json(const Json& value);
  void print_grid(Grid grid);

  // On standard error.
  void note(std::string_view line);
  // What to do next. Only a person at a terminal is told.
  void hint(std::string_view line);
  // With `datasource`, they are those of its refresh, and their fixes name it.
  void findings(const Findings& findings, const std::string& datasource = "");
  // Fixes are worded as this command's flags where it has them. It must outlive the last call of findings().
  void set_command(const Command& command) { command_ = &command; }

  // On a terminal, replaces the line of progress: a bar if `total` is not 0, and the label ("file 3 of 40"). The line
  // is wiped by the next output of any kind.
  void progress(std::string_view label, std::int64_t done = 0, std::int64_t total = 0);

  // Asks on the terminal, without echo. Empty if standard input is no terminal.
  std::string ask_secret(std::string_view question);
  // Whether the person at the terminal answers yes. Without a terminal nobody is asked, so it is false.
  bool is_confirmed(std::string_view question);

 private:
  std::string ask(std::string_view prompt);
  bool write(int descriptor, std::string_view bytes);
  bool write_output(std::string_view bytes);

  std::stop_token stop_;
  const Command* command_ = nullptr;
  bool output_terminal_;
  bool error_terminal_;
  bool colour_;
  std::mutex mutex_;
  bool progress_shown_ = false;
  Micros progress_shown_at_ = 0;
};

}  // namespace sheaf::cli
