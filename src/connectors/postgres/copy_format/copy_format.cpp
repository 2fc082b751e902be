#include "connectors/postgres/copy_format/copy_format.h"

#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <arrow/util/bit_util.h>
#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstring>
#include <string_view>
#include <vector>

#include "base/calendar.h"
#include "base/error.h"
#include "base/text.h"

namespace sheaf {
namespace {

using namespace std::string_view_literals;
using Unsigned128 = unsigned __int128;

// "COPY, File Formats" in PostgreSQL's manual: a signature, no flags and no extension; at the end, a field count of -1.
constexpr std::string_view kCopyHeader = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0"sv;
constexpr std::string_view kCopyTrailer = "\377\377";
constexpr std::int32_t kPostgresEpochDay = days_from_civil({2000, 1, 1});
// Small enough for the socket to take at once, so that the server works while the next is made.
constexpr std::size_t kCopyChunkBytes = 64 << 10;

template <class Number>
void put_number(std::string& out, Number value) {
  if constexpr (std::endian::native == std::endian::little) value = std::byteswap(value);
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class Number>
void put_field(std::string& out, Number value) {
  put_number(out, std::int32_t{sizeof value});
  put_number(out, value);
}

// As numeric_send() writes it: digits in base 10,000, aligned on the decimal point, and the power of the first.
void put_decimal(std::string& out, const std::uint8_t* stored, int scale) {
  __int128 value = 0;
  std::memcpy(&value, stored, sizeof value);
  Unsigned128 rest = value < 0 ? -static_cast<Unsigned128>(value) : static_cast<Unsigned128>(value);
  std::array<std::int16_t, 12> digits{};  // The last first.
  std::int16_t count = 0;
  if (scale % 4 != 0) {
    const unsigned unit = std::array{1U, 10U, 100U, 1000U}.at(scale % 4);
    digits.at(count++) = static_cast<std::int16_t>(rest % unit * (10'000 / unit));
    rest /= unit;
  }
  for (; rest != 0; rest /= 10'000) digits.at(count++) = static_cast<std::int16_t>(rest % 10'000);
  put_number<std::int32_t>(out, 8 + 2 * count);
  put_number(out, count);
  put_number(out, static_cast<std::int16_t>(count - 1 - (scale + 3) / 4));
  put_number<std::int16_t>(out, value < 0 ? 0x4000 : 0);
  put_number(out, static_cast<std::int16_t>(scale));
  while (count > 0) put_number(out, digits.at(--count));
}

// False for text that PostgreSQL cannot hold.
bool put_cell(std::string& out, const arrow::ArrayData& cells, ColumnType type, std::int64_t row) {
  const auto& validity = cells.buffers[0];
  if (validity && !arrow::bit_util::GetBit(validity->data(), cells.offset + row)) {
    put_number<std::int32_t>(out, -1);
    return true;
  }
  switch (type.id) {
    case TypeId::int64:
    case TypeId::float64:
    case TypeId::duration:
    case TypeId::time: put_field(out, cells.GetValues<std::int64_t>(1)[row]); break;
    case TypeId::timestamp:
    case TypeId::utc_timestamp: put_field(out, cells.GetValues<std::int64_t>(1)[row] - kPostgresEpochDay * kDay); break;
    case TypeId::date: put_field(out, cells.GetValues<std::int32_t>(1)[row] - kPostgresEpochDay); break;
    case TypeId::boolean:
      put_field<std::uint8_t>(out, arrow::bit_util::GetBit(cells.buffers[1]->data(), cells.offset + row));
      break;
    case TypeId::decimal: put_decimal(out, cells.buffers[1]->data() + 16 * (cells.offset + row), type.scale); break;
    case TypeId::empty:
    case TypeId::text: {
      const std::int32_t* ends = cells.GetValues<std::int32_t>(1) + row;
      const std::string_view text(cells.GetValues<char>(2, ends[0]), ends[1] - ends[0]);
      put_number(out, ends[1] - ends[0]);
      out += text;
      return !text.contains('\0');
    }
  }
  return true;
}

}  // namespace

std::string postgres_type(ColumnType type) {
  switch (type.id) {
    case TypeId::int64: return "bigint";
    case TypeId::float64:
    case TypeId::duration: return "double precision";
    case TypeId::decimal: return fmt::format("numeric({},{})", type.precision, type.scale);
    case TypeId::boolean: return "boolean";
    case TypeId::date: return "date";
    case TypeId::timestamp: return "timestamp without time zone";
    case TypeId::utc_timestamp: return "timestamp with time zone";
    case TypeId::time: return "time without time zone";
    default: return "text";
  }
}

void write_copy_format(const TableFile& table, const ByteSink& sink) {
  const std::vector<Column>& columns = table.columns();
  std::string out(kCopyHeader);
  std::int64_t rows_before = 0;
  table.read(0, table.rows(), [&](const std::shared_ptr<arrow::RecordBatch>& batch) {
    const arrow::ArrayDataVector& cells = batch->column_data();
    for (std::int64_t row = 0; row < batch->num_rows(); ++row) {
      put_number(out, static_cast<std::int16_t>(columns.size()));
      for (std::size_t column = 0; column < columns.size(); ++column) {
        if (put_cell(out, *cells[column], columns[column].type, row)) continue;
        fail("text_not_storable",
             fmt::format("row {} of the table has a NUL character in {}, which PostgreSQL cannot hold.",
                         with_thousands(rows_before + row + 1), in_quotes(columns[column].name)),
             "Type that cell again in its file.", {.column = columns[column].name});
      }
      if (out.size() < kCopyChunkBytes) continue;
      sink(out);
      out.clear();
    }
    rows_before += batch->num_rows();
  });
  sink(out += kCopyTrailer);
}

}  // namespace sheaf
