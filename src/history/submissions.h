// Who has sent what: a datasource's files by sender and period. The period is the first variable that holds dates, or
// else the last one. The sender is all the others.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "table/stack.h"

namespace sheaf {

struct Submission {
  enum class State { received, stale, refused, missing };  // From the best to the worst.

  std::vector<Parameter> parameters;
  State state = State::missing;
  std::string file;  // For a missing one, the path that was looked for, if any.
  Micros modified_at = 0;
  std::optional<Finding> finding;  // Why it is stale or refused.
};

// As a `_param_` column shows it. Two texts that differ only in letter case count as one value.
std::string value_text(const Parameter& parameter);

class SubmissionGrid {
 public:
  SubmissionGrid(std::vector<std::string> variables, std::vector<Submission> submissions);

  // Expects each sender in every period from its first one on, and adds those that it lacks as missing.
  void add_expected();
  // The warning `missing_files`, if any is.
  std::optional<Finding> missing() const;
  // Marks the files that these errors name.
  void refuse(const Findings& findings);
  // sender_variables, period_variable, periods, and rows: each a sender and a cell or null for each period.
  Json json() const;

 private:
  struct Position {
    std::string sender;
    std::string period;
  };

  Position position_of(const std::vector<Parameter>& parameters) const;
  std::string shown_value(const Parameter& parameter) const;

  std::vector<std::string> variables_;
  std::vector<Submission> submissions_;
  std::string period_;
  std::size_t date_length_ = 0;  // How much of an ISO date tells the periods apart.
};

}  // namespace sheaf
