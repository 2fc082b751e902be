#pragma once

#include <cstdint>
#include <optional>

#include "cells/block.h"
#include "formats/csv/chunker.h"
#include "formats/csv/dialect.h"

namespace sheaf {

struct CsvProblem {
  enum class Kind { invalid_bytes, nul_byte, unclosed_quote, text_after_quote, large_cell, large_row, many_columns };

  Kind kind;
  std::uint32_t line;
  bool after_backslash = false;  // The value has \" in it, which some programs write for a quote.
};

// A chunk does not know what came before it, so its rows and lines count from 0.
struct SplitChunk {
  CellBlock block;  // The records before any problem.
  std::uint32_t records = 0;
  std::uint32_t lines = 0;
  std::optional<CsvProblem> problem;
};

// The cells point into the chunk, where doubled quotes are made single.
SplitChunk split_chunk(const CsvChunk& chunk, const CsvDialect& dialect);

}  // namespace sheaf
