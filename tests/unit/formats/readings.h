// What a reader yields, as text that two readings can be compared by. The fuzz targets use it too.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/file.h"
#include "cells/workbook.h"
#include "formats/containers/byte_stream.h"
#include "formats/xlsx/shared_strings_xml.h"
#include "formats/xlsx/sheet_xml.h"

namespace sheaf::readings {

class StringStream : public ByteStream {
 public:
  explicit StringStream(std::string_view bytes) : rest_(bytes) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t size = rest_.copy(into.data(), into.size());
    rest_.remove_prefix(size);
    return size;
  }

 private:
  std::string_view rest_;
};

inline File file_holding(std::string_view bytes) {
  File file = File::anonymous(temporary_folder());
  file.write(bytes);
  return file;
}

inline std::string describe_text(std::uint32_t column, std::string_view text) {
  return " " + column_letters(column) + "=<" + std::string(text) + ">";
}

inline std::string describe_row(const Row& row) {
  return "\nrow " + std::to_string(row.number) + " line " + std::to_string(row.line) + " fields " +
         std::to_string(row.fields) + (row.hidden ? " hidden" : "") + (row.outline > 0 ? " grouped:" : ":");
}

inline BlockSink describe_into(std::string& text) {
  return [&text](const CellBlock& block) {
    for (const Row& row : block.rows) {
      text += describe_row(row);
      for (const Cell& cell : block.cells_of(row)) {
        const bool textual = cell.kind == CellKind::text || cell.kind == CellKind::error;
        text += describe_text(cell.column, textual ? std::string(cell.text()) : std::to_string(cell.integer));
        if (cell.kind != CellKind::text)
          text += std::to_string(static_cast<int>(cell.kind)) + "/" + std::to_string(textual ? 0 : cell.shown.padding);
      }
      for (const SumFormula& sum : block.sums_of(row)) text += " sum " + range_name(sum.over);
    }
    return true;
  };
}

// Counts the bytes that the scanner takes, since two readings would also agree if it took none.
template <class Handler>
struct Counted : Handler {
  using Handler::Handler;

  const char* scan(const char* at) override {
    const char* end = Handler::scan(at);
    scanned += end - at;
    return end;
  }

  std::size_t scanned = 0;
};

struct XmlReading {
  std::string cells;
  bool refused = false;
  std::size_t scanned = 0;
};

// A window of 0 bytes leaves it all to expat.
template <class Handler>
void run_handler(std::string_view xml, std::size_t window, Counted<Handler>& handler, XmlReading& reading) {
  StringStream stream(xml);
  window == 0 ? parse_xml(stream, "part", handler) : scan_xml(stream, "part", handler, window);
  reading.scanned = handler.scanned;
}

inline XmlReading read_sheet_xml(std::string_view xml, std::size_t window) {
  using Shows = NumberFormat::Shows;
  auto strings = std::make_shared<SharedStrings>();
  for (const char* text : {"zero", "", "two", "three"}) strings->add(text);
  const CellContext context{.strings = strings,
                            .formats = {{}, {Shows::date}, {Shows::duration}, {Shows::number, {.padding = 5}}},
                            .recalculates_on_load = true};
  XmlReading reading;
  try {
    Counted<SheetXml> handler(context, describe_into(reading.cells), {});
    run_handler(xml, window, handler, reading);
    const SheetNotes notes = handler.finish();
    for (const CellRange& merge : notes.merges) reading.cells += "\nmerge " + range_name(merge);
    for (const Finding& finding : notes.findings) reading.cells += "\n" + describe(finding);
  } catch (const Error&) {
    return {.refused = true};
  }
  return reading;
}

inline XmlReading read_strings_xml(std::string_view xml, std::size_t window) {
  XmlReading reading;
  try {
    SharedStrings strings;
    Counted<SharedStringsXml> handler(strings, {});
    run_handler(xml, window, handler, reading);
    BlockBuilder cells(describe_into(reading.cells));
    for (std::uint32_t index = 0; index < strings.size(); ++index) strings.add_cell(cells, index + 1, 0, index);
    cells.finish();
    reading.cells += "\n" + std::to_string(strings.size());
  } catch (const Error&) {
    return {.refused = true};
  }
  return reading;
}

}  // namespace sheaf::readings
