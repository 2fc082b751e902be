#include "writers/cell_lines.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "writers/json_text.h"
#include "writers/terminal_text.h"

namespace sheaf {
namespace {

struct ShownCell {
  const char* kind;
  std::string value;
  bool is_string = true;
};

std::string with_milliseconds(std::string time) { return time.contains('.') ? std::move(time) : time + ".000"; }

ShownCell show_cell(const Cell& cell) {
  switch (cell.kind) {
    case CellKind::text: return {"text", std::string(cell.text())};
    case CellKind::error: return {"error", std::string(cell.text())};
    case CellKind::boolean: return {"bool", cell.integer != 0 ? "true" : "false", false};
    case CellKind::date: return {"date", format_date(day_of(cell.integer))};
    case CellKind::datetime: return {"datetime", with_milliseconds(format_timestamp(cell.integer))};
    case CellKind::time: return {"time", with_milliseconds(format_time(cell.integer))};
    case CellKind::duration: return {"duration", fmt::to_string(cell.number), false};
    default: return {"number", fmt::to_string(cell.number), false};
  }
}

void append_cell_line(std::string& lines, const std::string& name, const ShownCell& cell, bool as_json) {
  if (!as_json) {
    lines += fmt::format("  {:<8} {:<9} {}\n", name, cell.kind, printable(cell.value));
    return;
  }
  lines += fmt::format(R"({{"cell":"{}","kind":"{}","value":)", name, cell.kind);
  if (cell.is_string) {
    append_json_string(lines, cell.value);
  } else {
    lines += cell.value;
  }
  lines += "}\n";
}

std::string sheet_line(const SheetInfo& sheet, bool as_json) {
  if (as_json) {
    std::string name;
    append_json_string(name, sheet.name);
    return fmt::format("{{\"sheet\":{},\"hidden\":{}}}\n", name, sheet.hidden);
  }
  if (sheet.name.empty()) return "";
  return fmt::format("Sheet \"{}\"{}\n", printable(sheet.name), sheet.hidden ? " (hidden)" : "");
}

}  // namespace

Findings write_cells(Workbook& workbook, std::size_t sheet, bool as_json, const ByteSink& sink, const Effort& effort) {
  constexpr std::size_t kPieceBytes = 64 << 10;
  std::string lines = sheet_line(workbook.sheets()[sheet], as_json);
  std::int64_t uncached = 0;
  std::string first_uncached;
  std::int64_t unsure_zeros = 0;
  bool has_calculated = false;
  const auto write_block = [&](const CellBlock& block) {
    for (const Row& row : block.rows) {
      for (const Cell& cell : block.cells_of(row)) {
        const std::string name = cell_name(row.number, cell.column);
        const bool is_zero = cell.kind == CellKind::number && cell.number == 0;
        unsure_zeros += cell.unsure && is_zero ? 1 : 0;
        has_calculated |= cell.unsure && !is_zero;
        if (cell.kind != CellKind::uncached) {
          append_cell_line(lines, name, show_cell(cell), as_json);
        } else if (uncached++ == 0) {
          first_uncached = name;
        }
        if (lines.size() >= kPieceBytes) sink(std::exchange(lines, {}));
      }
    }
    return true;
  };
  Findings findings = workbook.read(sheet, write_block, effort).findings;
  sink(lines);
  if (uncached > 0) {
    findings.push_back(make_warning(
        "uncached_formula", fmt::format("not shown: {} saved without a result.", count_of(uncached, "formula")),
        "Open the workbook in Excel, and save it again.", {.cell = first_uncached}, uncached));
  }
  if (unsure_zeros > 1 && !has_calculated) {
    findings.push_back(
        make_warning("placeholder_formulas",
                     fmt::format("all {} are saved with the result 0, by a program that seems not to calculate.",
                                 count_of(unsure_zeros, "formula")),
                     "Open the workbook in Excel, and save it again.", {}, unsure_zeros));
  }
  return findings;
}

}  // namespace sheaf
