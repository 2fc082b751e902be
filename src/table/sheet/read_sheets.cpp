#include "table/sheet/read_sheets.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "table/rules/part_digest.h"
#include "table/sheet/read_report.h"
#include "table/sheet/read_sheet.h"
#include "table/sheet/sheet_choice.h"

namespace sheaf {
namespace {

[[noreturn]] void refuse_empty_sheet(const Workbook& workbook, const SheetSettings& settings) {
  const bool narrowed = !settings.range.empty() || settings.header_row > 1 || settings.csv.skip_header_lines > 0 ||
                        settings.csv.skip_footer_lines > 0;
  std::vector<std::string> names;
  for (const SheetInfo& sheet : workbook.sheets()) names.push_back(sheet.name);
  if (narrowed) {
    fail_file("empty_sheet", "there is nothing where the settings put the table.",
              "Check range, header, skip_header_lines and skip_footer_lines against the file.");
  }
  fail_file("empty_sheet", workbook.delimiter() ? "the file is empty." : "the sheet is empty.",
            names.size() > 1
                ? fmt::format("Set sheet to the one with the table: the workbook has {}.", list_quoted(names))
                : "Check that the file was saved with its data, or leave it out with exclude.");
}

void read_chosen(Workbook& workbook, ChosenSheet chosen, const SheetRules& rules, PartSink& sink,
                 const Effort& effort) {
  const std::string& name = workbook.sheets()[chosen.index].name;
  const auto refuse_unless_accepted = [&](std::optional<Finding> doubt) {
    if (doubt && !rules.accepts(doubt->code)) throw Error(Failure::bad_file, std::move(*doubt));
  };
  refuse_unless_accepted(hidden_sheet(workbook, chosen.index, rules.settings));
  const SheetRows sheet(workbook, chosen.index, chosen.range, rules, effort);
  std::optional<Part> part =
      rules.settings.layout.reshapes() ? read_report(sheet, name, rules, sink) : read_sheet(sheet, name, rules, sink);
  if (!part) {
    if (rules.csv() || !rules.settings.sheet.contains('*')) refuse_empty_sheet(workbook, rules.settings);
    // Among the sheets of a pattern, an empty one is a month still to come.
    sink.begin(name, {});
    part = Part{.sheet = name, .digest = PartDigest({}).hex()};
    part->findings.push_back(make_notice("empty_sheet", "the sheet is empty.", "Nothing needs doing."));
  }
  const bool is_by_default = rules.settings.sheet.empty() && rules.settings.range.empty();
  if (is_by_default && part->columns.size() == 1) refuse_unless_accepted(cover_sheet(workbook, chosen.index));
  append(chosen.findings, std::move(part->findings));
  part->findings = std::move(chosen.findings);
  locate(part->findings, {}, name);
  sink.end(std::move(*part));
}

}  // namespace

void read_sheets(Workbook& workbook, const std::string& path, const SheetSettings& settings, PartSink& sink,
                 const Effort& effort) {
  const SheetRules rules{settings, workbook.delimiter(), workbook.untyped(), path};
  Findings problems;
  for (const ChosenSheet& chosen : of_file(path, [&] { return choose_sheets(workbook, settings); })) {
    try {
      read_chosen(workbook, chosen, rules, sink, effort);
    } catch (Error& error) {
      if (error.failure() != Failure::bad_file) throw;
      // That the table is on a sheet that was passed over is often the cause.
      append(error.findings(), chosen.findings);
      locate(error.findings(), path, workbook.sheets()[chosen.index].name);
      append(problems, std::move(error.findings()));
    }
  }
  if (!problems.empty()) throw Error(Failure::bad_file, std::move(problems));
}

}  // namespace sheaf
