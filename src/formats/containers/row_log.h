// An ods file, an XML Spreadsheet and a web page keep all their sheets in one document, so even listing them means
// parsing all of it. That one parse writes each row to this log, from which any sheet is then read.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/effort.h"
#include "base/file.h"
#include "cells/workbook.h"

namespace sheaf {

// A row as the file has it: repeats are counted, not written out.
struct LoggedRow {
  struct Run {
    Cell cell;  // With its first column. Its text, if it has any, is the next `cell.size` bytes of the row's.
    std::uint64_t columns;
  };

  std::uint32_t number = 0;
  std::uint32_t repeats = 0;
  std::vector<Run> runs;
  std::string text;
  std::vector<SumFormula> sums;  // By rising column.
  bool hidden = false;
  std::uint8_t outline = 0;

  // Columns must rise. The text is copied.
  void add(std::uint32_t column, Cell cell, std::uint64_t columns = 1);
  void clear();
};

// Stays in memory while it is small, and moves on to a temporary file.
class RowLog {
 public:
  std::int64_t size() const { return spilled_bytes_ + std::ssize(recent_); }
  void append(const LoggedRow& row);

  // Gives the cells of the rows that were appended between two sizes of the log.
  void replay(std::int64_t begin, std::int64_t end, const BlockSink& sink, const Effort& effort) const;

 private:
  template <class Item>
  void put(std::span<const Item> items);
  template <class Item>
  void get(std::int64_t& offset, std::span<Item> items) const;

  std::optional<File> spilled_;
  std::int64_t spilled_bytes_ = 0;
  std::string recent_;
};

struct LoggedSheet {
  std::int64_t begin = 0;  // Of its rows in the log.
  std::int64_t end = 0;
  SheetNotes notes;
};

struct LoggedBook {
  std::vector<SheetInfo> infos;
  std::vector<LoggedSheet> sheets;  // One for each of `infos`.
  std::vector<NamedRange> names;
  RowLog log;
  bool untyped = false;  // See Workbook::untyped().
};

std::unique_ptr<Workbook> open_logged(LoggedBook book);

}  // namespace sheaf
