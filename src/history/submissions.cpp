#include "history/submissions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/calendar.h"
#include "base/text.h"

namespace sheaf {
namespace {

// A file each day from a sender who has stopped would otherwise make the grid grow with the square of the time.
constexpr std::size_t kMostExpected = 10'000;
constexpr std::size_t kMissingNamed = 50;

// Ignores letter case, and puts week 9 before week 10.
struct LabelOrder {
  static std::string key(const std::string& label) {
    std::string padded;
    std::size_t digits = 0;
    for (const char c : fold_case(label) + '\0') {
      if (!is_digit(c) && digits > 0 && digits < 9) padded.insert(padded.size() - digits, 9 - digits, '0');
      digits = is_digit(c) ? digits + 1 : 0;
      padded += c;
    }
    return padded;
  }
  bool operator()(const std::string& left, const std::string& right) const { return key(left) < key(right); }
};

template <class Value>
using ByLabel = std::map<std::string, Value, LabelOrder>;

Json cell_json(const Submission& submission) {
  constexpr std::array kNames = {"received", "stale", "refused", "missing"};
  Json cell = {{"state", kNames.at(static_cast<std::size_t>(submission.state))}};
  if (submission.state == Submission::State::missing) return cell;
  cell["file"] = submission.file;
  cell["modified_at"] = format_utc_timestamp(submission.modified_at);
  if (submission.finding) cell["finding"] = *submission.finding;
  return cell;
}

}  // namespace

std::string value_text(const Parameter& parameter) {
  if (parameter.type == TypeId::text) return parameter.text;
  return parameter.type == TypeId::date ? format_date(day_of(parameter.instant))
                                        : format_utc_timestamp(parameter.instant);
}

SubmissionGrid::SubmissionGrid(std::vector<std::string> variables, std::vector<Submission> submissions)
    : variables_(std::move(variables)), submissions_(std::move(submissions)) {
  std::erase_if(submissions_, [](const Submission& each) { return each.parameters.empty(); });
  bool are_months = true;
  auto period = variables_.end();
  for (const Submission& submission : submissions_) {
    for (const Parameter& parameter : submission.parameters) {
      if (parameter.type == TypeId::text) continue;
      period = std::min(period, std::ranges::find(variables_, parameter.variable));
      are_months = are_months && value_text(parameter).ends_with("-01");
    }
  }
  if (!variables_.empty()) period_ = period == variables_.end() ? variables_.back() : *period;
  date_length_ = are_months ? 7 : std::string::npos;
}

std::string SubmissionGrid::shown_value(const Parameter& parameter) const {
  return value_text(parameter).substr(0, parameter.type == TypeId::text ? std::string::npos : date_length_);
}

SubmissionGrid::Position SubmissionGrid::position_of(const std::vector<Parameter>& parameters) const {
  Position position;
  std::vector<std::string> sender;
  for (const std::string& variable : variables_) {
    const auto parameter = std::ranges::find(parameters, variable, &Parameter::variable);
    if (parameter == parameters.end()) continue;
    (variable == period_ ? position.period : sender.emplace_back()) = shown_value(*parameter);
  }
  position.sender = join(sender, " / ");
  return position;
}

void SubmissionGrid::add_expected() {
  ByLabel<Parameter> periods;
  ByLabel<ByLabel<std::vector<Parameter>>> sent;  // A listed sender without any file is there with the period "".
  for (const Submission& submission : submissions_) {
    const auto [sender, period] = position_of(submission.parameters);
    if (!period.empty())
      periods.try_emplace(period, *std::ranges::find(submission.parameters, period_, &Parameter::variable));
    if (!sender.empty()) sent[sender][period] = submission.parameters;
  }
  if (periods.empty() || sent.empty()) return;
  std::erase_if(submissions_, [&](const Submission& each) {
    const auto [sender, period] = position_of(each.parameters);
    return each.state == Submission::State::missing && (sender.empty() || period.empty());
  });
  std::size_t added = 0;
  // The latest periods first, since those are the ones to chase.
  for (auto period = periods.rbegin(); period != periods.rend() && added < kMostExpected; ++period) {
    for (const auto& [sender, own] : sent) {
      if (own.contains(period->first) || LabelOrder()(period->first, own.begin()->first)) continue;
      std::vector<Parameter> parameters = own.begin()->second;
      std::erase_if(parameters, [&](const Parameter& each) { return each.variable == period_; });
      parameters.push_back(period->second);
      submissions_.push_back({std::move(parameters)});
      ++added;
    }
  }
}

std::optional<Finding> SubmissionGrid::missing() const {
  std::vector<std::string> labels;
  std::string example;
  Json combinations = Json::array();
  for (const Submission& submission : submissions_) {
    if (submission.state != Submission::State::missing) continue;
    Json& values = combinations.emplace_back(Json::object());
    std::vector<std::string> label;
    for (const std::string& variable : variables_) {
      const auto parameter = std::ranges::find(submission.parameters, variable, &Parameter::variable);
      if (parameter == submission.parameters.end()) continue;
      values[variable] = value_text(*parameter);
      label.push_back(fmt::format("{}={}", variable, shown_value(*parameter)));
    }
    if (labels.size() < kMissingNamed) labels.push_back(join(label, ", "));
    if (example.empty()) example = submission.file;
  }
  if (labels.empty()) return std::nullopt;
  if (combinations.size() > labels.size())
    labels.push_back(fmt::format("and {} more", combinations.size() - labels.size()));
  Finding finding = make_warning(
      "missing_files", fmt::format("there is no file for {}.", join(labels, "; ")),
      example.empty()
          ? "Ask for what is missing. Whoever has sent an earlier period is expected to send the later ones."
          : fmt::format("Add what is missing, such as {}, or change variables.", example),
      {}, std::ssize(combinations));
  finding.missing = std::move(combinations);
  return finding;
}

void SubmissionGrid::refuse(const Findings& findings) {
  std::map<std::string_view, const Finding*> errors;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::error && !finding.place.file.empty())
      errors.emplace(finding.place.file, &finding);
  }
  for (Submission& submission : submissions_) {
    const auto error = errors.find(submission.file);
    if (error == errors.end() || submission.state == Submission::State::missing) continue;
    submission.state = Submission::State::refused;
    submission.finding = *error->second;
  }
}

Json SubmissionGrid::json() const {
  ByLabel<std::size_t> periods;
  ByLabel<ByLabel<const Submission*>> cells;
  for (const Submission& submission : submissions_) {
    const auto [sender, period] = position_of(submission.parameters);
    periods[period];
    // Of several files in one cell, the one in the worst state shows. A file outranks the lack of one.
    const auto rank = [](const Submission& each) {
      return std::tuple(each.state != Submission::State::missing, each.state, each.modified_at);
    };
    const Submission*& shown = cells[sender][period];
    if (shown == nullptr || rank(submission) > rank(*shown)) shown = &submission;
  }
  std::vector<std::string> senders = variables_;
  std::erase(senders, period_);
  Json grid = {
      {"sender_variables", senders}, {"period_variable", period_}, {"periods", Json::array()}, {"rows", Json::array()}};
  for (auto& [period, column] : periods) {
    column = grid["periods"].size();
    grid["periods"].push_back(period);
  }
  for (const auto& [sender, own] : cells) {
    Json row(periods.size(), nullptr);
    for (const auto& [period, submission] : own) row[periods.at(period)] = cell_json(*submission);
    grid["rows"].push_back({{"sender", sender}, {"cells", std::move(row)}});
  }
  return grid;
}

}  // namespace sheaf
