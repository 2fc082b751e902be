#include "table/proposal/propose.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/error.h"
#include "base/glob.h"
#include "base/text.h"
#include "table/proposal/layout_words.h"
#include "table/proposal/trial.h"

namespace sheaf {
namespace proposal {
namespace {

constexpr std::size_t kProposals = 3;

// A pattern that takes these sheets and no others: what their names start or end with. Empty if there is none.
std::string sheet_pattern(const std::vector<std::string>& names, const std::vector<SheetInfo>& all) {
  std::string_view start = names[0];
  std::string_view end = names[0];
  for (const std::string& name : names) {
    while (!name.starts_with(start)) start.remove_suffix(1);
    while (!name.ends_with(end)) end.remove_prefix(1);
  }
  // Digits that these share, the next sheet may not. Nor may a character be cut in two.
  const auto is_firm = [](char c) { return !is_digit(c) && static_cast<unsigned char>(c) < 0x80; };
  while (!start.empty() && !is_firm(start.back())) start.remove_suffix(1);
  while (!end.empty() && static_cast<unsigned char>(end.front()) >= 0x80) end.remove_prefix(1);
  for (const std::string& pattern : {std::string(start) + "*", "*" + std::string(end)}) {
    const auto takes = [&](const SheetInfo& sheet) { return wildcard_match(pattern, sheet.name); };
    if (std::ranges::count_if(all, takes) == std::ssize(names)) return pattern;
  }
  return {};
}

// Sheets that are laid out alike are stacked. The more cells a table has, the likelier it is the one that is wanted.
std::vector<Candidate> workbook_candidates(SampledWorkbook& workbook, const Task& task) {
  constexpr std::size_t kMostSheets = 60;
  constexpr std::size_t kMostCells = 400'000;
  const std::vector<SheetInfo>& sheets = workbook.sheets();
  if (sheets.size() < 2 || task.given.contains("sheet") || task.given.contains("range")) {
    return candidates_for(workbook, Json::object(), task, task.given.value("sheet", "").contains('*')).candidates;
  }
  struct Kind {
    SheetCandidates first;
    std::vector<std::string> names;
    std::size_t cells = 0;
  };
  std::vector<Kind> kinds;
  std::size_t seen = 0;
  for (const SheetInfo& sheet : sheets | std::views::take(kMostSheets)) {
    if (sheet.hidden || seen > kMostCells) continue;
    SheetCandidates found = candidates_for(workbook, {{"sheet", sheet.name}}, task, false);
    const std::size_t cells = found.cells;
    if (cells == 0) continue;
    seen += cells;
    auto kind = std::ranges::find(kinds, found.signature, [](const Kind& one) { return one.first.signature; });
    if (kind == kinds.end()) kind = kinds.insert(kind, {std::move(found)});
    kind->names.push_back(sheet.name);
    kind->cells += cells;
  }
  std::vector<Candidate> candidates;
  for (Kind& kind : kinds) {
    const double share = static_cast<double>(kind.cells) /
                         static_cast<double>(std::ranges::max(kinds | std::views::transform(&Kind::cells)));
    const auto add = [&](std::vector<Candidate> more, double weight) {
      for (Candidate& candidate : more) {
        candidate.likelihood *= weight * (share < 0.1 ? 0.3 : 0.5 + share / 2);
        candidate.table = kind.names[0] + candidate.table.substr(candidate.settings.value("sheet", "").size());
        candidates.push_back(std::move(candidate));
      }
    };
    const std::string pattern = kind.names.size() > 1 ? sheet_pattern(kind.names, sheets) : "";
    if (!pattern.empty()) add(candidates_for(workbook, {{"sheet", pattern}}, task, true).candidates, 1);
    add(std::move(kind.first.candidates), pattern.empty() ? 1 : 0.5);
  }
  return candidates;
}

// Each table on the sheet gets its first proposal before any gets a second.
void sort_candidates(std::vector<Candidate>& candidates) {
  constexpr double kWorthItsOwn = 0.38;
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::likelihood);
  std::set<std::string> tables;
  for (Candidate& candidate : candidates) {
    candidate.leads_table = candidate.likelihood >= kWorthItsOwn && tables.insert(candidate.table).second;
  }
  std::ranges::stable_partition(candidates, &Candidate::leads_table);
}

class Selection {
 public:
  Selection(std::span<SampledWorkbook* const> samples, const Task& task) : samples_(samples), task_(task) {}

  std::vector<ProposedLayout> choose(std::vector<Candidate> candidates) {
    constexpr std::size_t kMostTrials = 12;
    sort_candidates(candidates);
    for (const Candidate& candidate : candidates | std::views::take(kMostTrials)) {
      // A trial can only lower a likelihood.
      if (held_.size() >= kProposals && held_[kProposals - 1].likelihood >= candidate.likelihood) break;
      consider(candidate);
    }
    held_.resize(std::min(held_.size(), kProposals));
    const auto plain = std::ranges::find_if(candidates, &Candidate::is_plain);
    if (plain != candidates.end() && std::ranges::none_of(held_, &Candidate::is_plain)) add_if_clean(*plain);
    if (plain != candidates.end() && !held_.empty()) add_whole_sheet(candidates, *plain);
    std::vector<ProposedLayout> proposals;
    proposals.reserve(held_.size());
    for (Candidate& candidate : held_) proposals.push_back(finish(candidate));
    return proposals;
  }

 private:
  void consider(Candidate candidate) {
    throw_if_cancelled(task_.effort.stop);
    std::optional<Trial> trial = prove_candidate(samples_, candidate, task_);
    if (!trial) return;
    candidate.digest = trial->digest();
    if (const auto same = std::ranges::find(held_, candidate.digest, &Candidate::digest); same != held_.end()) {
      same->is_plain = same->is_plain || candidate.is_plain;
      return;
    }
    trials_.insert_or_assign(candidate.digest, std::move(*trial));
    held_.push_back(std::move(candidate));
    sort_candidates(held_);
  }

  // A table with headings among its rows, or several header rows, is no clean table, and has no claim to a place.
  void add_if_clean(const Candidate& plain) {
    if (plain.settings.contains("header_rows") && held_.size() == kProposals) return;
    std::vector<Candidate> others = std::exchange(held_, {});
    consider(plain);
    if (!held_.empty() && !std::ranges::contains(others, held_[0].digest, &Candidate::digest)) {
      others.resize(std::min(others.size(), kProposals - 1));
      others.push_back(std::move(held_[0]));
    }
    held_ = std::move(others);
  }

  // What looks like a note or another table may be data. So every row under the first header is on offer too, unless
  // three tables need the three places.
  void add_whole_sheet(const std::vector<Candidate>& candidates, const Candidate& plain) {
    std::set<std::string> tables;
    for (const Candidate& candidate : candidates) tables.insert(candidate.table);
    if (tables.size() == kProposals) return;
    const auto takes_all = std::ranges::find_if(candidates, &Candidate::takes_all);
    Candidate whole = takes_all == candidates.end() ? plain : *takes_all;
    std::optional<Trial> trial = prove_candidate(samples_, whole, task_);
    if (trial && std::ranges::contains(trial->findings, "notes_dropped", &Finding::code)) {
      whole.settings["accept_findings"].push_back("note_under_table");
      trial = prove_candidate(samples_, whole, task_);
    } else if (!whole.takes_all) {
      return;
    }
    if (!trial) return;
    whole.digest = trial->digest();
    if (std::ranges::contains(held_, whole.digest, &Candidate::digest)) return;
    if (held_.size() == kProposals) held_.erase(held_.end() - (held_[2].is_plain && !held_[1].leads_table ? 2 : 1));
    trials_.insert_or_assign(whole.digest, std::move(*trial));
    held_.push_back(std::move(whole));
  }

  // A clean table needs no word about its header.
  void drop_needless_header(Candidate& candidate) const {
    if (!candidate.is_plain || candidate.settings.contains("header_rows") || candidate.settings.contains("rename"))
      return;
    Json shorter = candidate.settings;
    if (shorter.erase("header_at") == 0) return;
    for (const Audience audience : {Audience::one_off, Audience::one_table}) {
      const Trial trial = run_trial(samples_, shorter, {task_.given, audience, task_.has_other_files, task_.effort});
      if (trial.failed() || trial.digest() != candidate.digest) return;
    }
    candidate.settings = std::move(shorter);
  }

  ProposedLayout finish(Candidate& candidate) const {
    constexpr std::size_t kPreviewRows = 20;
    drop_needless_header(candidate);
    const Trial& trial = trials_.at(candidate.digest);
    Json own = candidate.settings;
    for (const auto& [key, value] : task_.given.items()) own.erase(key);
    const auto first =
        std::ranges::find_if(trial.parts, [](const KeptParts::Kept& kept) { return kept.part.rows.size() > 0; });
    return {.words = describe_layout(own),
            .settings = in_reading_order(task_.bind(candidate.settings)),
            .likelihood = candidate.likelihood,
            .is_plain = candidate.is_plain,
            .preview = first->preview(kPreviewRows),
            .rows = trial.rows(),
            .findings = trial.findings,
            .titles = candidate.titles};
  }

  // As the steps follow each other, which is how a person reads them.
  static Json in_reading_order(const Json& settings) {
    Json ordered = Json::object();
    for (const char* key :
         {"sheet", "row_names", "range", "transpose", "header", "header_at", "header_rows", "stop_at", "stop_at_gap",
          "cells", "rename", "fill_down", "sections", "unpivot", "total_labels", "skip_labels"}) {
      if (settings.contains(key)) ordered[key] = settings[key];
    }
    ordered.update(settings);
    return ordered;
  }

  std::span<SampledWorkbook* const> samples_;
  const Task& task_;
  std::vector<Candidate> held_;
  std::map<std::string, Trial> trials_;  // By digest.
};

}  // namespace
}  // namespace proposal

std::vector<ProposedLayout> propose_layouts(std::span<SampledWorkbook* const> samples, const Json& given,
                                            Audience audience, const Effort& effort, Findings* why_none) {
  using namespace proposal;
  const Json reading = given_reading_settings(given);
  const Task task{reading, audience, samples.size() > 1, effort};
  // The last file is as a rule the latest, and has the most to show. If its layouts do not hold, the first one's may.
  Findings errors;
  for (SampledWorkbook* model : {samples.back(), samples.front()}) {
    std::vector<Candidate> candidates;
    try {
      candidates = workbook_candidates(*model, task);
    } catch (Error& error) {
      if (error.failure() != Failure::bad_file) throw;
      locate(errors = error.findings(), model->path());
    }
    std::vector<ProposedLayout> proposals = Selection(samples, task).choose(candidates);
    if (!proposals.empty()) return proposals;
    if (errors.empty() && why_none != nullptr) {
      sort_candidates(candidates);
      errors = run_trial(samples, candidates.empty() ? Json::object() : candidates[0].settings, task).findings;
    }
    if (samples.size() == 1) break;
  }
  if (why_none != nullptr) *why_none = std::move(errors);
  return {};
}

}  // namespace sheaf
