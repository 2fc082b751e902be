#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "base/digest.h"
#include "base/text.h"
#include "base/utf8.h"
#include "refresh/intake.h"
#include "refresh/row_hashes.h"
#include "table/reading/read_table.h"

namespace sheaf {
namespace {

// Hashes the rows of a file that the table does not have, which other files have replaced, as they are read again.
class ReplacedRowsFinder {
 public:
  ReplacedRowsFinder(const Work& work, const FoundFile& file, std::vector<const StoredPart*> in_table)
      : work_(work), file_(file), in_table_(std::move(in_table)) {}

  void set_member(const std::string& member) { part_.member = member; }

  void begin(const std::string& sheet, const std::vector<PartColumn>& columns) {
    part_.sheet = sheet;
    const Origin origin{part_.path_in(file_.item.path), file_.item.id, file_.item.modified_at, file_.parameters};
    hasher_.emplace(work_.settings, columns, origin, sheet, 0);
    columns_ = names_hash(columns);
    found_ = ended_;
    const auto stored =
        std::ranges::find(in_table_, part_.key(), [](const StoredPart* each) { return each->part.key(); });
    kept_ = stored == in_table_.end() ? RowNumbers() : (*stored)->part.rows;
  }

  void write(const Batch& batch) {
    const std::vector<RowNumbers::Run>& kept = kept_.runs();
    hasher_.value().hash(batch, true, [&](const HashedRow& row) {
      const auto after = std::ranges::upper_bound(kept, row.number, {}, &RowNumbers::Run::first);
      if (after == kept.begin() || row.number >= after[-1].first + after[-1].count) found_.add(row, columns_);
    });
  }

  void end() { ended_ = found_; }
  void add_to(ReplacedRows& replaced) const { ended_.add_to(replaced); }

 private:
  const Work& work_;
  const FoundFile& file_;
  std::vector<const StoredPart*> in_table_;
  Part part_;  // Names the sheet under way.
  std::optional<RowHasher> hasher_;
  std::uint64_t columns_ = 0;
  RowNumbers kept_;
  ReplacedRowsCollector found_;  // With the rows of the sheet under way, which may yet be void.
  ReplacedRowsCollector ended_;
};

// Passes a file's parts on, and notes what its Reading needs.
class ObservingSink final : public PartSink {
 public:
  ObservingSink(PartSink& next, std::optional<ReplacedRowsFinder>& finder) : next_(next), finder_(finder) {}

  void set_member(const std::string& member) override {
    if (finder_) finder_->set_member(member);
    next_.set_member(member);
  }

  void begin(const std::string& sheet, const std::vector<PartColumn>& columns) override {
    if (finder_) finder_->begin(sheet, columns);
    next_.begin(sheet, columns);
  }
  void write(Batch batch) override {
    if (finder_) finder_->write(batch);
    next_.write(std::move(batch));
  }
  void end(Part part) override {
    if (finder_) finder_->end();
    parts_.push_back(part);
    next_.end(std::move(part));
  }

  const std::vector<Part>& parts() const { return parts_; }

 private:
  PartSink& next_;
  std::optional<ReplacedRowsFinder>& finder_;
  std::vector<Part> parts_;
};

// Without its key column, a file's rows could never be replaced.
void require_key_columns(const RefreshSettings& settings, const Part& part, const std::string& path) {
  const auto names = std::ranges::to<std::vector>(part.columns | std::views::transform(&PartColumn::name));
  for (const std::string& key : settings.keys) {
    if (settings.is_origin_column(key) || std::ranges::contains(names, fold_case(key), fold_case)) continue;
    fail_file("missing_key", fmt::format("there is no column {}, which keys names.", in_quotes(key)),
              fmt::format("{}Add the column to the file, or correct keys.", suggestion(key, names)),
              {.file = part.path_in(path), .sheet = part.sheet, .column = key});
  }
}

Reading describe_reading(const Work& work, const Item& item, std::string content, const std::vector<Part>& parts) {
  Reading reading{item.tag, item.size, item.modified_at, work.settings.rules_for(item.path), std::move(content)};
  Digest digest;
  for (const Part& part : parts) {
    digest.add(part.digest).add(work.settings.is_origin_column("_sheet") ? part.sheet : "");
    reading.rows += part.rows.size();
  }
  reading.digest = digest.hex();
  return reading;
}

// Knows which content an append mode has already applied. Such a file's rows are left out as soon as it is read, since
// their types need not agree with those of the other files any more.
class AppliedContent {
 public:
  explicit AppliedContent(const Work& work) : work_(work), in_table_(work.previous.latest_parts_by_file()) {
    const std::vector<KnownFile>& known = work.previous.files;
    for (std::size_t i = 0; i < known.size(); ++i) {
      if (known[i].reading && in_table_[i].empty() && !known[i].is_copy) {
        replaced_.insert({known[i].reading->digest, known[i].reading->content});
      }
    }
  }

  // For a file that has lost rows, and whose hashes of them were made under other rules or not at all.
  std::optional<ReplacedRowsFinder> finder_for(const FoundFile& file) const {
    if (!work_.replaces_by_key() || !work_.settings.has_data_key() || !file.known) return std::nullopt;
    const KnownFile& known = work_.previous.files[*file.known];
    if (!known.reading) return std::nullopt;
    std::int64_t lost = known.reading->rows;
    for (const StoredPart* stored : in_table_[*file.known]) lost -= stored->part.rows.size();
    const bool is_current = known.reading->rules == work_.settings.rules_for(file.item.path);
    if (lost == 0 || (is_current && known.replaced.rows == lost)) return std::nullopt;
    return ReplacedRowsFinder(work_, file, in_table_[*file.known]);
  }

  bool includes(const FoundFile& file) const {
    if (!work_.keeps_old_rows() || file.needs_rows) return false;
    if (replaced_.contains(file.reading.digest) || replaced_.contains(file.reading.content)) return true;
    const std::optional<Reading> applied = last_reading(work_, file);
    return applied && !applied->rules.empty() && applied->digest == file.reading.digest;
  }

 private:
  const Work& work_;
  std::vector<std::vector<const StoredPart*>> in_table_;  // For each known file, the parts of its last reading.
  std::set<std::string> replaced_;                        // The digests of the files whose rows have all been replaced.
};

// The sheet that the last run took from this file. For a new file, the one that it took from all the others.
class LastSheets {
 public:
  explicit LastSheets(const Work& work) : by_file_(work.previous.files.size()) {
    if (!work.has_same_source()) return;
    std::set<std::string> all;
    for (const StoredPart& stored : work.previous.parts) {
      if (stored.latest) all.insert(by_file_[stored.file] = stored.part.sheet);
    }
    if (all.size() == 1) common_ = *all.begin();
  }

  const std::string& of(const FoundFile& file) const { return file.known ? by_file_[*file.known] : common_; }

 private:
  std::vector<std::string> by_file_;
  std::string common_;
};

// Reads one file into `input`, and sets its outcome. Returns false if its rows are to be left out.
bool stage_file(const Work& work, const AppliedContent& applied, FoundFile& file,
                const std::function<ReadResult(PartSink&)>& read, StackInput& input) {
  input.set_origin({file.item.path, file.item.id, file.item.modified_at, file.parameters});
  std::optional<ReplacedRowsFinder> finder = applied.finder_for(file);
  ObservingSink sink(input, finder);
  try {
    ReadResult result = read(sink);
    if (!is_utf8(file.item.path)) {
      fail_file("bad_file_name", "the file's name is not UTF-8, so the table cannot hold it.",
                "Rename the file, or mount its disk with UTF-8 names.");
    }
    const bool is_gone = result.status == ReadResult::Status::gone;
    file.outcome = is_gone ? FoundFile::Outcome::unsteady : FoundFile::Outcome::being_written;
    if (result.status != ReadResult::Status::read) return false;
    file.outcome = FoundFile::Outcome::read;
    file.has_grown = result.has_grown;
    file.reading = describe_reading(work, file.item, std::move(result.digest), sink.parts());
    file.replaced = {};
    if (finder) finder->add_to(file.replaced);
    if (applied.includes(file)) return false;
    if (work.settings.mode == Mode::append_by_key) {
      for (const Part& part : sink.parts()) require_key_columns(work.settings, part, file.item.path);
    }
    return true;
  } catch (Error& error) {
    if (error.failure() != Failure::bad_file) throw;
    // Held back, since the file may turn out to have changed under the reader.
    locate(error.findings(), file.item.path);
    file.outcome = FoundFile::Outcome::broken;
    file.errors = error.findings();
    file.warning = skipped_file_warning(error);
    return false;
  }
}

}  // namespace

void stage_files(const Work& work, TableSource& source, const std::vector<FoundFile*>& files) {
  if (files.empty()) return;
  const auto items = std::ranges::to<std::vector>(files | std::views::transform(&FoundFile::item));
  source.read_ahead(items);
  const ReadSettings& settings = work.settings.reading;
  const AppliedContent applied(work);
  const LastSheets last_sheets(work);
  const auto produce = [&](std::size_t index, StackInput& input, const Effort& effort) {
    const Reading earlier = last_reading(work, *files[index]).value_or(Reading());
    const auto read_into = [&](PartSink& sink) {
      return source.read({items[index], index, earlier.size, earlier.content, last_sheets.of(*files[index])}, sink,
                         effort);
    };
    if (!stage_file(work, applied, *files[index], read_into, input)) input.discard();
  };
  const auto progress = [&](std::size_t done) {
    if (const auto activity = source.traits().activity; !activity.empty()) return work.show(std::string(activity));
    work.show(fmt::format("file {} of {}", std::min(done + 1, files.size()), files.size()), done, files.size());
  };
  progress(0);
  std::shared_ptr<StoredTable> table;
  try {
    StackJob job{settings, files.size(), produce, progress, work.scratch_folder + "/read", true};
    for (const StoredPart& stored : work.previous.parts) {
      if (work.has_same_source()) job.earlier_spellings.push_back(stored.part.spelling);
    }
    table = std::make_shared<StoredTable>(stack(job, work.request.effort));
  } catch (Error& error) {
    // What these files lack, the others may have.
    std::erase_if(error.findings(),
                  [](const Finding& finding) { return finding.code == "no_rows" || finding.code == "unknown_column"; });
    for (const FoundFile* file : files) {
      if (!settings.skip_bad_files) append(error.findings(), file->errors);
    }
    throw;
  }
  for (const StackedPart& part : table->parts) {
    files[part.input]->parts.emplace_back(
        StoredPart{.modified_at = part.origin.modified_at, .first_row = part.first_row, .part = part.part}, table);
  }
}

bool has_applied_content(const Work& work, const FoundFile& file) {
  if (file.outcome != FoundFile::Outcome::read || !file.known) return false;
  const KnownFile& known = work.previous.files[*file.known];
  return known.reading && (!known.is_copy || !file.needs_rows) && known.reading->same_content(file.reading);
}

void conclude_intake(const Work& work, const Intake& intake) {
  FileCounts& counts = work.report.run.files;
  counts = {};
  for (const FoundFile& file : intake.files) {
    if (file.item.path.empty()) continue;
    ++counts.matched;
    counts.read += file.outcome == FoundFile::Outcome::read ? 1 : 0;
    counts.reused += file.outcome == FoundFile::Outcome::unchanged ? 1 : 0;
  }
  if (work.settings.reading.skip_bad_files) return;
  Findings findings;
  for (const FoundFile& file : intake.files) {
    if (file.outcome == FoundFile::Outcome::broken) append(findings, file.errors);
    for (const PlannedPart& planned : file.parts) {
      Findings own = planned.stored.part.findings;
      locate(own, planned.stored.part.path_in(file.item.path), planned.stored.part.sheet);
      append(findings, std::move(own));
    }
  }
  if (has_error(findings)) throw Error(Failure::failed, std::move(findings));
}

}  // namespace sheaf
