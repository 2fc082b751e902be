#include "refresh/row_hashes.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <gmock/gmock.h>

namespace sheaf {
namespace {

template <class Builder, class Value>
std::shared_ptr<arrow::Array> array_of(const std::vector<std::optional<Value>>& values) {
  Builder builder;
  for (const auto& value : values) EXPECT_TRUE((value ? builder.Append(*value) : builder.AppendNull()).ok());
  return builder.Finish().ValueOrDie();
}

constexpr auto kIntegers = array_of<arrow::Int64Builder, std::int64_t>;
constexpr auto kFloats = array_of<arrow::DoubleBuilder, double>;
constexpr auto kTexts = array_of<arrow::StringBuilder, std::string>;

PartColumn column(const char* name, TypeId type) { return {.name = name, .source_name = name, .type = {type}}; }

std::vector<HashedRow> hashed(std::vector<std::string> keys, std::vector<PartColumn> columns, Batch batch,
                              std::size_t file = 0) {
  RefreshSettings settings;
  settings.keys = std::move(keys);
  batch.rows.add(2, static_cast<std::uint32_t>(batch.columns.front()->length()));
  std::vector<HashedRow> rows;
  RowHasher(settings, std::move(columns), {}, "", file).hash(batch, true, [&](const HashedRow& row) {
    rows.push_back(row);
  });
  return rows;
}

TEST(RowHashes, AKeyIsTheSameWhateverItsColumnsTypeOrLetterCase) {
  const auto whole = hashed({"code"}, {column("code", TypeId::int64)}, {{kIntegers({1, 2})}});
  const auto decimal = hashed({"code"}, {column("CODE", TypeId::float64)}, {{kFloats({1.0, 2.5})}});
  EXPECT_TRUE(whole[0].key == decimal[0].key);
  EXPECT_FALSE(whole[1].key == decimal[1].key);
}

TEST(RowHashes, TheBorderBetweenTwoKeyColumnsCounts) {
  const auto rows = hashed({"a", "b"}, {column("a", TypeId::text), column("b", TypeId::text)},
                           {{kTexts({"ab", "a", "abc", std::nullopt}), kTexts({"c", "bc", std::nullopt, "abc"})}});
  EXPECT_FALSE(rows[0].key == rows[1].key);
  EXPECT_FALSE(rows[2].key == rows[3].key);
}

TEST(RowHashes, ABlankKeyBelongsToItsFile) {
  const auto in_file = [](std::size_t file) {
    return hashed({"code"}, {column("code", TypeId::int64)}, {{kIntegers({std::nullopt, 7})}}, file);
  };
  EXPECT_TRUE(in_file(0)[0].is_blank);
  EXPECT_FALSE(in_file(0)[0].key == in_file(1)[0].key);
  EXPECT_TRUE(in_file(0)[1].key == in_file(1)[1].key);
}

TEST(RowHashes, MovingColumnsOrAddingAnEmptyOneChangesNoRow) {
  const PartColumn code = column("code", TypeId::int64);
  const PartColumn qty = column("qty", TypeId::int64);
  const auto before = hashed({"code"}, {code, qty}, {{kIntegers({1, 2}), kIntegers({2, 1})}});
  const auto after = hashed({"code"}, {column("note", TypeId::text), qty, code},
                            {{kTexts({std::nullopt, "new"}), kIntegers({2, 1}), kIntegers({1, 2})}});
  EXPECT_EQ(before[0].values, after[0].values);
  EXPECT_NE(before[1].values, after[1].values);
  EXPECT_NE(before[0].values, before[1].values);
}

TEST(ReplacedRows, TooManyKeysLeaveOnlyTheirSum) {
  for (const std::uint64_t keys : {3, 5000}) {
    ReplacedRowsCollector collector;
    for (std::uint64_t key = 0; key < keys; ++key) collector.add({.key = {key}, .values = 2}, 1);
    ReplacedRows replaced;
    collector.add_to(replaced);
    EXPECT_EQ(replaced.sum, 2 * keys);
    EXPECT_EQ(replaced.groups.size(), keys == 3 ? 3 : 0);
  }
}

}  // namespace
}  // namespace sheaf
