#include "table/proposal/trial.h"

#include <arrow/array/array_binary.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "table/rules/total_label.h"
#include "table/rules/value.h"

namespace sheaf::proposal {
namespace {

bool is_about_totals(const Finding& finding) {
  return finding.code == "totals_disagree" || finding.code == "totals_in_doubt";
}

// A list or a map adds to what the setting holds. Returns whether anything changed.
bool apply_fix(Json& settings, const Json& fix) {
  const Json before = settings;
  for (const auto& [key, value] : fix.items()) {
    Json& own = settings[key];
    if (value.is_array() && own.is_array()) {
      for (const Json& item : value) {
        if (!std::ranges::contains(own, item)) own.push_back(item);
      }
    } else if (value.is_object() && own.is_object()) {
      own.update(value);
    } else {
      own = value;
    }
  }
  return settings != before;
}

// Whether all the values of a text column spell numbers, and whether those are whole.
std::optional<bool> spells_numbers(const Trial& trial, const std::string& name, char separator) {
  bool are_whole = true;
  for (const KeptParts::Kept& kept : trial.parts) {
    const auto column = std::ranges::find(kept.part.columns, name, &PartColumn::name);
    if (column == kept.part.columns.end() || column->type.id == TypeId::empty) continue;
    are_whole = are_whole && column->type.id != TypeId::float64;
    if (column->type.id != TypeId::text) continue;
    for (const Batch& batch : kept.batches) {
      for (const auto text :
           static_cast<const arrow::StringArray&>(*batch.columns[column - kept.part.columns.begin()])) {
        const Shape shape =
            text ? text_value(*text, {.conventions = {separator}, .null_values = {}}).shape : Shape::blank;
        if (shape != Shape::blank && shape != Shape::integer && shape != Shape::real) return std::nullopt;
        are_whole = are_whole && shape != Shape::real;
      }
    }
  }
  return are_whole;
}

class Mender {
 public:
  Mender(std::span<SampledWorkbook* const> samples, Candidate& candidate, const Task& task)
      : samples_(samples), candidate_(candidate), settings_(candidate.settings), task_(task) {}

  std::optional<Trial> run() {
    constexpr int kMostRounds = 8;
    std::optional<Trial> trial = until_it_holds(kMostRounds);
    if (!trial || trial->rows() == 0) return std::nullopt;
    const Json working = settings_;
    drop_empty_sections(*trial);
    declare_types(*trial);
    if (settings_ != working) {
      if (auto better = until_it_holds(2)) {
        trial = std::move(better);
      } else {
        settings_ = working;
      }
    }
    weigh(*trial);
    return trial;
  }

 private:
  std::optional<Trial> until_it_holds(int rounds) {
    for (; rounds > 0; --rounds) {
      Trial trial = run_trial(samples_, settings_, task_);
      if (!trial.failed()) return trial;
      if (!mend(*std::ranges::find(trial.findings, Severity::error, &Finding::severity))) break;
    }
    return std::nullopt;
  }

  bool mend(const Finding& error) {
    if (is_about_totals(error)) return mend_totals(error);
    for (const Fix& fix : error.fixes) {
      // The header's place was chosen with care, and an error that is merely accepted is not mended.
      const bool moves_header =
          fix.settings.contains("header") || fix.settings.contains("header_at") || fix.settings.contains("header_rows");
      if (fix.scope == FixScope::request || moves_header ||
          fix.settings.contains("accept_findings") != candidate_.takes_all)
        continue;
      return apply_fix(settings_, fix.settings);
    }
    return false;
  }

  // A label that was listed on a hunch goes first. Then, where other totals add up, the odd one is left out unchecked.
  // Where none does, as with percentages, they are no sums, and stay.
  bool mend_totals(const Finding& error) {
    constexpr std::size_t kMostSkipped = 3;
    const auto skips =
        std::ranges::find_if(error.fixes, [](const Fix& fix) { return fix.settings.contains("skip_labels"); });
    const std::string label = skips == error.fixes.end() ? "" : skips->settings["skip_labels"][0].get<std::string>();
    if (error.code == "totals_in_doubt" && drop_listed(label)) return true;
    Json accepting = settings_;
    apply_fix(accepting, {{"accept_findings", {"totals_disagree", "totals_in_doubt"}}});
    const bool others_hold =
        std::ranges::contains(run_trial(samples_, accepting, task_).findings, "totals_dropped", &Finding::code);
    const bool is_listed = drop_listed(label);
    if (others_hold && (is_listed || total_label(label) >= TotalLabel::result) && skipped_ < kMostSkipped) {
      ++skipped_;
      return apply_fix(settings_, skips->settings);
    }
    if (is_listed) return true;
    settings_.erase("total_labels");
    if (skipped_ > 0) settings_.erase("skip_labels");
    return !task_.given.contains("totals_row") && apply_fix(settings_, {{"totals_row", "keep"}});
  }

  // A column's name may hold more than the label that was listed for it.
  bool drop_listed(const std::string& name) {
    if (!settings_.contains("total_labels")) return false;
    auto labels = settings_["total_labels"].get<std::vector<std::string>>();
    const auto dropped =
        std::erase_if(labels, [&](const std::string& label) { return (" " + name + " ").contains(" " + label + " "); });
    settings_["total_labels"] = labels;
    if (labels.empty()) settings_.erase("total_labels");
    return dropped > 0;
  }

  void drop_empty_sections(const Trial& trial) {
    const auto is_empty = [&](const Json& name) {
      return std::ranges::all_of(trial.parts, [&](const KeptParts::Kept& kept) {
        const auto column = std::ranges::find(kept.part.columns, name.get<std::string>(), &PartColumn::name);
        if (column == kept.part.columns.end()) return true;
        return std::ranges::all_of(kept.batches, [&](const Batch& batch) {
          return batch.columns[column - kept.part.columns.begin()]->null_count() == batch.rows.size();
        });
      });
    };
    if (!settings_.contains("sections")) return;
    Json& names = settings_["sections"];
    while (!names.empty() && is_empty(names.back())) names.erase(names.size() - 1);
    if (names.empty()) settings_.erase("sections");
  }

  void declare_types(const Trial& trial) {
    const char separator = task_.parse(settings_).common.decimal_separator;
    const std::vector<std::string> sections = settings_.value("sections", std::vector<std::string>());
    const std::string value_name = settings_.value(Json::json_pointer("/unpivot/value"), "");
    for (const Finding& finding : trial.findings) {
      const std::string& name = finding.place.column;
      if (finding.code != "stored_as_text" && finding.code != "mixed_types") continue;
      const bool is_label = std::ranges::contains(candidate_.labels, name) || std::ranges::contains(sections, name);
      if (is_label) {
        if (finding.code == "mixed_types" && !candidate_.is_plain) settings_["column_types"][name] = "text";
      } else if (const auto whole = spells_numbers(trial, name, separator)) {
        // The next month's amounts may have decimals.
        settings_["column_types"][name] = *whole && name != value_name ? "int64" : "float64";
      }
    }
  }

  void weigh(const Trial& trial) {
    const auto names_of = [](const KeptParts::Kept& kept) {
      return kept.part.columns | std::views::transform(&PartColumn::name);
    };
    const bool same_columns = std::ranges::all_of(trial.parts, [&](const KeptParts::Kept& kept) {
      return kept.part.columns.empty() || std::ranges::equal(names_of(kept), names_of(trial.parts[0]));
    });
    if (!same_columns) candidate_.likelihood *= 0.9;
    const std::string value_name = settings_.value(Json::json_pointer("/unpivot/value"), "");
    const bool mixes_values = std::ranges::any_of(trial.findings, [&](const Finding& finding) {
      return finding.code == "mixed_types" && finding.place.column == value_name;
    });
    if (mixes_values) candidate_.likelihood *= 0.55;
  }

  std::span<SampledWorkbook* const> samples_;
  Candidate& candidate_;
  Json& settings_;
  const Task& task_;
  std::size_t skipped_ = 0;
};

}  // namespace

std::int64_t Trial::rows() const {
  std::int64_t count = 0;
  for (const KeptParts::Kept& kept : parts) count += kept.part.rows.size();
  return count;
}

std::string Trial::digest() const {
  std::string text;
  for (const KeptParts::Kept& kept : parts) text += kept.part.digest;
  return text;
}

Trial run_trial(std::span<SampledWorkbook* const> samples, const Json& proposed, const Task& task) {
  Trial trial;
  const ReadSettings all = task.parse(proposed);
  for (SampledWorkbook* sample : samples) {
    KeptParts sink;
    try {
      read_sample(*sample, all.for_file(sample->path()), sink, task.effort);
    } catch (const Error& error) {
      if (error.failure() != Failure::bad_file) throw;
      locate(trial.findings = error.findings(), sample->path());
      return trial;
    }
    for (KeptParts::Kept& kept : sink.parts) {
      Findings findings = kept.part.findings;
      locate(findings, sample->path());
      append(trial.findings, std::move(findings));
      trial.parts.push_back(std::move(kept));
    }
  }
  return trial;
}

std::optional<Trial> prove_candidate(std::span<SampledWorkbook* const> samples, Candidate& candidate,
                                     const Task& task) {
  try {
    return Mender(samples, candidate, task).run();
  } catch (const Error& error) {
    // The given settings were sound by themselves, and do not go with these.
    if (error.failure() != Failure::usage) throw;
    return std::nullopt;
  }
}

}  // namespace sheaf::proposal
