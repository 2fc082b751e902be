#include "table/parquet/parquet_file.h"

#include <arrow/array/array_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/io/file.h>
#include <arrow/table.h>
#include <gtest/gtest.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_reader.h>
#include <parquet/statistics.h>

#include <cmath>
#include <random>

#include "base/file.h"
#include "table/rules/array_writer.h"

namespace sheaf {
namespace {

const std::vector<Column> kEveryType = {{"text", {TypeId::text}},           {"whole", {TypeId::int64}},
                                        {"real", {TypeId::float64}},        {"day", {TypeId::date}},
                                        {"flag", {TypeId::boolean}},        {"at", {TypeId::utc_timestamp}},
                                        {"cents", {TypeId::decimal, 9, 2}}, {"large", {TypeId::decimal, 38, 0}}};

// `bits` bounds how much the values differ, and so the widths that they are packed in.
std::shared_ptr<arrow::Array> random_array(ColumnType type, int rows, int bits, unsigned filled,
                                           std::mt19937_64& random) {
  ArrayWriter writer(type, rows);
  for (int row = 0; row < rows; ++row) {
    if (random() % 100 >= filled) continue;
    const std::int64_t value = static_cast<std::int64_t>(random()) >> (64 - bits);
    switch (type.id) {
      case TypeId::text:
        writer.put_text(row, std::string(value & 31, 'x') + (value == 0 ? "" : std::to_string(value)));
        break;
      case TypeId::float64: writer.put(row, value % 7 == 1 ? NAN : static_cast<double>(value) / 4); break;
      case TypeId::date: writer.put(row, static_cast<std::int32_t>(value)); break;
      case TypeId::boolean: writer.put_boolean(row, value < 0); break;
      case TypeId::decimal:
        writer.put(row, type.precision == 9 ? __int128_t{value % 1'000'000'000} : __int128_t{value} * 1'000'003);
        break;
      default: writer.put(row, value);
    }
  }
  return writer.finish();
}

std::unique_ptr<parquet::arrow::FileReader> checking_reader(const std::string& path) {
  parquet::ReaderProperties properties;
  properties.set_page_checksum_verification(true);
  parquet::arrow::FileReaderBuilder builder;
  EXPECT_TRUE(builder.OpenFile(path, false, properties).ok());
  return builder.Build().ValueOrDie();
}

// Arrow must read back what was written, and its own writer must find the same statistics.
void expect_round_trip(const std::vector<Column>& columns, const Arrays& arrays, std::int64_t batch_rows) {
  const TemporaryFile ours(temporary_folder() + "/ours");
  const TemporaryFile theirs(temporary_folder() + "/theirs");
  ParquetFile file(ours.path(), columns);
  for (std::int64_t first = 0; first < arrays[0]->length(); first += batch_rows) {
    Arrays slices = arrays;
    for (auto& slice : slices) slice = slice->Slice(first, batch_rows);
    file.write(slices, slices[0]->length());
  }
  file.close();

  const auto reader = checking_reader(ours.path());
  const auto table = reader->ReadTable().ValueOrDie()->CombineChunks().ValueOrDie();
  ASSERT_TRUE(parquet::arrow::WriteTable(*table, arrow::default_memory_pool(),
                                         arrow::io::FileOutputStream::Open(theirs.path()).ValueOrDie())
                  .ok());
  const auto group = reader->parquet_reader()->metadata()->RowGroup(0);
  const auto model = parquet::ParquetFileReader::OpenFile(theirs.path())->metadata();
  for (int index = 0; index < table->num_columns(); ++index) {
    SCOPED_TRACE(columns[index].name);
    EXPECT_TRUE(table->column(index)->chunk(0)->Equals(arrays[index], arrow::EqualOptions().nans_equal(true)));
    if (columns[index].type.id == TypeId::text) continue;
    const auto found = group->ColumnChunk(index)->statistics()->Encode();
    const auto wanted = model->RowGroup(0)->ColumnChunk(index)->statistics()->Encode();
    EXPECT_EQ(std::tie(found.min(), found.max(), found.null_count),
              std::tie(wanted.min(), wanted.max(), wanted.null_count));
  }
}

TEST(ParquetFile, GivesBackEveryTypeAtEveryWidth) {
  std::mt19937_64 random(1);
  for (int bits = 1; bits <= 64; ++bits) {
    for (const unsigned filled : {0, 30, 100}) {
      SCOPED_TRACE(std::to_string(bits) + " bits, " + std::to_string(filled) + "% filled");
      const auto rows = static_cast<int>(1 + random() % (bits % 4 == 0 ? 3 : 700));
      Arrays arrays;
      for (const Column& column : kEveryType) arrays.push_back(random_array(column.type, rows, bits, filled, random));
      expect_round_trip(kEveryType, arrays, static_cast<std::int64_t>(1 + random() % 300));
    }
  }
}

TEST(ParquetFile, FillsSeveralPages) {
  std::mt19937_64 random(2);
  Arrays arrays;
  for (const Column& column : kEveryType) arrays.push_back(random_array(column.type, 80'000, 10, 90, random));
  expect_round_trip(kEveryType, arrays, 20'001);
}

TEST(ParquetFile, GoesOnWhenTextsStopRepeating) {
  std::mt19937_64 random(3);
  const ColumnType text{TypeId::text};
  const Arrays parts = {random_array(text, 20'000, 4, 100, random), random_array(text, 60'000, 50, 100, random)};
  expect_round_trip({{"text", text}}, {arrow::Concatenate(parts).ValueOrDie()}, 5000);
}

}  // namespace
}  // namespace sheaf
