#include "table/sheet/sheet_pass.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "base/ordered_jobs.h"
#include "base/text.h"
#include "table/rules/part_digest.h"
#include "table/sheet/column_findings.h"
#include "table/sheet/fill_down.h"
#include "table/sheet/row_checks.h"
#include "table/sheet/total_signs.h"

namespace sheaf {
namespace {

// A chunk is about a reader's block. Its rows must outweigh what each column costs, and a sparse row or a shared
// string may grow a thousandfold as columns.
constexpr std::size_t kFewestChunkRows = 64;
constexpr std::size_t kMostChunkSlots = 1 << 20;
// Only a sparse block has this many rows of a wide table. Fewer would make the time grow with the square of the width.
constexpr std::size_t kSparseChunkRows = 1 << 10;
constexpr std::int64_t kMostChunkTextBytes = 4 << 20;

class SheetPass {
 public:
  SheetPass(Header header, const std::string& name, const SheetRules& rules, const Foreknowledge& known, PartSink& sink,
            const SheetRows& sheet)
      : header_(known.titles.added_to(std::move(header), rules.settings)),
        layout_(header_.layout),
        name_(name),
        rules_(rules),
        sink_(sink),
        checks_(header_, rules, sheet.window(), known.rows_to_drop),
        fill_down_(layout_),
        titles_(known.titles),
        // A workbook's cells come typed, and its reader is the slower stage.
        jobs_(rules.csv() ? sheet.effort().threads : 1, [this](TypedChunk chunk) { take_chunk(std::move(chunk)); }) {
    seen_.columns.resize(layout_.columns.size());
    if (known.plans && known.plans->size() == layout_.columns.size()) begin(*known.plans, true);
  }

  void add(Rows rows) {
    signs_.note_rows(rows, header_);
    checks_.apply(rows);
    add_data(std::move(rows));
  }

  PassResult finish(SheetNotes notes) {
    add_data(checks_.finish(notes));
    if (!chunk_.rows.empty() || !digest_) submit_chunk();
    jobs_.finish();
    PassResult result{.header = header_, .plans = plan_columns(layout_, seen_.columns, rules_)};
    result.written = writing_ && plans_agree(trusted_, result.plans, seen_.columns);
    result.may_have_totals = !notes.totals_rows.empty() || signs_.any(seen_.total_label);
    result.merges = std::move(notes.merges);
    result.declared_totals = std::move(notes.totals_rows);
    result.row_findings = checks_.findings();
    result.part = {name_,
                   part_columns(layout_, result.plans, seen_),
                   std::move(row_numbers_),
                   digest_->hex(),
                   header_.findings,
                   layout_.left_out};
    result.part.spelling = proved_spelling(layout_, result.plans, seen_.columns, rules_);
    Findings& findings = result.part.findings;
    // The extra fields of a long line are reported as such: naming their column, or leaving it out, is no remedy.
    if (rules_.csv()) seen_.unnamed.erase(seen_.unnamed.lower_bound(header_.fields), seen_.unnamed.end());
    append(findings, column_findings(layout_, result.plans, seen_, rules_));
    report_hidden_columns(notes.hidden_columns, findings);
    if (outside_columns_) {
      findings.push_back(make_notice(
          "rows_left_out",
          fmt::format("left out {}, with nothing in the columns that are kept.", outside_columns_.describe()),
          "Nothing needs doing.", {.cell = cell_name(outside_columns_.first[0], header_.names[0].position)},
          outside_columns_.count));
    }
    append(findings, std::move(notes.findings));
    return result;
  }

  void type_rows(Rows rows) {
    if (rows.rows.empty()) return;
    fill_down_.apply(rows);
    titles_.apply(rows);
    std::span<const RowView> rest = rows.rows;
    while (!rest.empty()) {
      chunk_.owners.insert(chunk_.owners.end(), rows.owners.begin(), rows.owners.end());
      const std::size_t taken = measure_fitting(rest);
      chunk_.rows.insert(chunk_.rows.end(), rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(taken));
      rest = rest.subspan(taken);
      if (chunk_.rows.size() >= kFewestChunkRows || chunk_text_bytes_ >= kMostChunkTextBytes) submit_chunk();
    }
  }

 private:
  void add_data(Rows rows) {
    if (layout_.slot_beyond == Layout::kLeftOut) drop_rows_outside_columns(rows);
    type_rows(std::move(rows));
  }

  void drop_rows_outside_columns(Rows& rows) {
    const auto is_kept = [&](const Cell& cell) { return layout_.slot(cell.column) >= 0 && !is_blank(cell); };
    std::erase_if(rows.rows, [&](const RowView& row) {
      if (std::ranges::any_of(row.cells, is_kept)) return false;
      outside_columns_.note(row.number);
      return true;
    });
  }

  void report_hidden_columns(std::span<const CellRange> hidden, Findings& findings) const {
    std::vector<std::string> names;
    for (const LayoutColumn& column : layout_.columns) {
      if (covers_column(hidden, column.position)) names.push_back(column.name);
    }
    if (names.empty()) return;
    findings.push_back(
        make_notice("hidden_columns",
                    fmt::format("read the hidden {} {}.", names.size() == 1 ? "column" : "columns", list_quoted(names)),
                    "To leave out hidden columns and rows, set hidden: skip.", {.column = names[0]}, std::ssize(names))
            .with_fix("Leave out what is hidden", {{"hidden", "skip"}}));
  }

  // How many of the rows go into the current chunk: at least one.
  std::size_t measure_fitting(std::span<const RowView> rows) {
    const std::size_t columns = std::max<std::size_t>(layout_.columns.size(), 1);
    const std::size_t most = std::min(rows.size(), std::max(kSparseChunkRows, kMostChunkSlots / columns));
    std::size_t taken = 0;
    for (; taken < most && chunk_text_bytes_ < kMostChunkTextBytes; ++taken) {
      const std::int64_t bytes = rows[taken].text_bytes();
      limits().row_bytes.check(bytes, "the text of one row");
      chunk_text_bytes_ += bytes;
      text_bytes_ += bytes;
    }
    rows_ += static_cast<std::int64_t>(taken);
    limits().cells.check(rows_ * static_cast<std::int64_t>(columns), "the number of rows times columns");
    limits().inflated_bytes.check(text_bytes_, "the text of all cells");
    return taken;
  }

  void submit_chunk() {
    Rows chunk = std::exchange(chunk_, {});
    chunk_text_bytes_ = 0;
    if (!digest_) return start_with(chunk.rows);
    const std::int64_t rows_before = rows_ - std::ssize(chunk.rows);
    jobs_.submit([this, chunk = std::move(chunk), plans = writing_ ? &trusted_ : nullptr, rows_before] {
      return type_chunk(chunk.rows, layout_, plans, rules_, rows_before);
    });
  }

  // The first chunk is still at hand when it contradicts its own first rows, and is then simply typed again.
  void start_with(std::span<const RowView> rows) {
    const auto plan_from = [&](const TypedChunk& chunk) { return plan_columns(layout_, chunk.seen.columns, rules_); };
    const Plans guess =
        plan_from(type_chunk(rows.first(std::min(rows.size(), kFewestChunkRows)), layout_, nullptr, rules_));
    TypedChunk chunk = type_chunk(rows, layout_, &guess, rules_);
    const Plans plans = plan_from(chunk);
    if (!plans_agree(guess, plans, chunk.seen.columns)) chunk = type_chunk(rows, layout_, &plans, rules_);
    begin(plans, false, &chunk.seen);
    take_chunk(std::move(chunk));
  }

  void begin(const Plans& plans, bool proved, const Observations* seen = nullptr) {
    trusted_ = plans;
    proved_ = proved;
    const std::vector<PartColumn> columns = part_columns(layout_, trusted_, seen != nullptr ? *seen : seen_);
    digest_.emplace(columns);
    sink_.begin(name_, columns);
  }

  void take_chunk(TypedChunk chunk) {
    seen_.add(chunk.seen);
    row_numbers_.add(chunk.batch.rows);
    if (writing_ && !proved_)
      writing_ = plans_agree(trusted_, plan_columns(layout_, seen_.columns, rules_), seen_.columns);
    if (!writing_ || chunk.batch.rows.size() == 0) return;
    signs_.add(chunk.batch);
    digest_->add(chunk.batch);
    sink_.write(std::move(chunk.batch));
  }

  const Header header_;
  const Layout& layout_;
  const std::string& name_;
  const SheetRules& rules_;
  PartSink& sink_;
  RowChecks checks_;
  RowTally outside_columns_;
  TotalSigns signs_;
  FillDown fill_down_;
  const TitleColumns& titles_;

  Rows chunk_;
  std::int64_t chunk_text_bytes_ = 0;
  std::int64_t rows_ = 0;
  std::int64_t text_bytes_ = 0;

  Plans trusted_;
  bool proved_ = false;  // By an earlier pass, so that the cells so far need not prove them.
  bool writing_ = true;
  Observations seen_;
  RowNumbers row_numbers_;
  std::optional<PartDigest> digest_;  // Set once the sink has begun.
  OrderedJobs<TypedChunk> jobs_;      // Last, since its threads read the above.
};

}  // namespace

std::optional<PassResult> run_pass(const SheetRows& sheet, const std::string& name, const SheetRules& rules,
                                   const Foreknowledge& known, PartSink& sink) {
  std::optional<SheetPass> pass;
  SheetNotes notes = read_table_rows(
      sheet, rules, [&](Header header) { pass.emplace(std::move(header), name, rules, known, sink, sheet); },
      [&](Rows rows) { pass->add(std::move(rows)); });
  if (!pass) return std::nullopt;
  return pass->finish(std::move(notes));
}

PassResult run_typing_pass(const Header& header, const std::function<void(const std::function<void(Rows)>&)>& read,
                           const SheetRows& sheet, const std::string& name, const SheetRules& rules,
                           const Foreknowledge& known, PartSink& sink) {
  SheetPass pass(header, name, rules, known, sink, sheet);
  read([&](Rows rows) { pass.type_rows(std::move(rows)); });
  return pass.finish({});
}

}  // namespace sheaf
