#include "refresh/row_hashes.h"

#include <arrow/array/array_base.h>
#include <xxhash.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "table/rules/convert.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

// A manifest is read by every run, so it lists the replaced keys of a file only while they are few.
constexpr std::size_t kMostListedKeys = 1'000;

// Values that would be equal in a stacked column get the same text. No value is empty, which is left for null.
void append_comparable(std::string& text, const std::shared_ptr<arrow::Array>& values, ColumnType type,
                       std::int64_t row) {
  if (values->IsNull(row)) return;
  if (type.id == TypeId::time) {
    return append_value(text, *convert_column(values->Slice(row, 1), type, {TypeId::duration}), {TypeId::duration}, 0);
  }
  append_value(text, *values, type, row);
  if (type.id == TypeId::date) text += "T00:00:00";
  if (type.id != TypeId::decimal || type.scale == 0) return;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
}

std::string origin_value(const std::string& name, const Origin& origin, const std::string& sheet) {
  if (name == "_file") return origin.path;
  if (name == "_file_name") return std::string(file_name(origin.path));
  if (name == "_file_id") return origin.id;
  if (name == "_file_modified_at") return format_utc_timestamp(origin.modified_at);
  if (name == "_sheet") return sheet;
  for (const Parameter& parameter : origin.parameters) {
    if (name != fold_case("_param_" + parameter.variable)) continue;
    return parameter.type == TypeId::text ? parameter.text : format_utc_timestamp(parameter.instant);
  }
  return "";
}

// By the header's spelling, which `rename` does not change.
std::uint64_t name_hash(const PartColumn& column) {
  const std::string name = fold_case(column.source_name);
  return XXH3_64bits(name.data(), name.size());
}

std::vector<std::uint64_t> hash_values(const std::vector<PartColumn>& columns, const Batch& batch) {
  std::vector<std::uint64_t> hashes(batch.rows.size());
  std::string text;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const std::uint64_t seed = name_hash(columns[index]);
    for (std::int64_t row = 0; row < std::ssize(hashes); ++row) {
      text.clear();
      append_comparable(text, batch.columns[index], columns[index].type, row);
      if (!text.empty()) hashes[row] += XXH3_64bits_withSeed(text.data(), text.size(), seed);
    }
  }
  // Hashed once more, or a sum over rows would not see two of them swap a cell.
  for (std::uint64_t& hash : hashes) hash = XXH3_64bits(&hash, sizeof hash);
  return hashes;
}

// As the origin columns show it, where a file within an archive has a path of its own.
Origin key_origin(const KnownFile& file, const StoredPart& stored) {
  Origin origin = origin_of(file, stored);
  origin.path = stored.part.path_in(origin.path);
  return origin;
}

}  // namespace

RowHasher::RowHasher(const RefreshSettings& settings, std::vector<PartColumn> columns, const Origin& origin,
                     const std::string& sheet, std::size_t file)
    : columns_(std::move(columns)), has_data_key_(settings.has_data_key()), file_(file) {
  for (const std::string& key : settings.keys) {
    const std::string name = fold_case(key);
    const auto column = std::ranges::find(columns_, name, [](const PartColumn& each) { return fold_case(each.name); });
    Field& field = fields_.emplace_back();
    if (column != columns_.end()) field.column = column - columns_.begin();
    field.is_row_number = !field.column && name == "_row";
    field.constant = origin_value(name, origin, sheet);
  }
}

void RowHasher::hash_key(const Batch& batch, std::int64_t row, HashedRow& hashed) {
  text_.clear();
  hashed.is_blank = has_data_key_;
  for (const Field& field : fields_) {
    if (field.column) {
      append_comparable(text_, batch.columns[*field.column], columns_[*field.column].type, row);
      hashed.is_blank = hashed.is_blank && batch.columns[*field.column]->IsNull(row);
    } else {
      text_ += field.is_row_number ? std::to_string(hashed.number) : field.constant;
    }
    text_ += '\xff';  // In no UTF-8 text.
  }
  if (hashed.is_blank) text_ += std::to_string(file_);
  const XXH128_hash_t hash = XXH3_128bits(text_.data(), text_.size());
  hashed.key = {hash.high64, static_cast<std::uint32_t>(hash.low64)};
}

void RowHasher::hash(const Batch& batch, bool with_values, const TakeRow& take) {
  const std::vector<std::uint64_t> values = with_values ? hash_values(columns_, batch) : std::vector<std::uint64_t>();
  std::int64_t row = 0;
  for (const RowNumbers::Run& run : batch.rows.runs()) {
    for (std::uint32_t i = 0; i < run.count; ++i, ++row) {
      HashedRow hashed{.values = with_values ? values[row] : 0, .number = run.first + i};
      hash_key(batch, row, hashed);
      take(hashed);
    }
  }
}

void hash_rows(const RefreshSettings& settings, const KnownFile& file, const PlannedPart& planned, bool with_values,
               const std::stop_token& stop, const TakeRow& take) {
  std::vector<PlannedColumn> needed;
  std::vector<PartColumn> described;
  for (const PlannedColumn& each : planned.columns) {
    if (!with_values && !settings.has_key(each.column.name)) continue;
    needed.push_back(each);
    described.push_back(each.column);
  }
  RowHasher hasher(settings, described, key_origin(file, planned.stored), planned.stored.part.sheet,
                   planned.stored.file);
  read_part(planned, needed, file.path, [&](const Batch& batch) {
    throw_if_cancelled(stop);
    hasher.hash(batch, with_values, take);
  });
}

std::optional<KeyHash> common_key(const RefreshSettings& settings, const KnownFile& file, const PlannedPart& planned) {
  const auto is_key = [&](const PlannedColumn& each) { return settings.has_key(each.column.name); };
  if (settings.has_data_key() || settings.has_key("_row") || std::ranges::any_of(planned.columns, is_key)) {
    return std::nullopt;
  }
  Batch one_row;
  one_row.rows.add(1);
  KeyHash key;
  RowHasher(settings, {}, key_origin(file, planned.stored), planned.stored.part.sheet, planned.stored.file)
      .hash(one_row, false, [&](const HashedRow& row) { key = row.key; });
  return key;
}

std::vector<std::uint64_t> value_hashes(const PlannedPart& planned, const std::stop_token& stop) {
  const std::vector<PartColumn> columns = planned.part_columns();
  std::vector<std::uint64_t> hashes;
  read_part(planned, planned.columns, "", [&](const Batch& batch) {
    throw_if_cancelled(stop);
    hashes.append_range(hash_values(columns, batch));
  });
  return hashes;
}

std::uint64_t names_hash(const std::vector<PartColumn>& columns) {
  std::uint64_t sum = 0;
  for (const PartColumn& column : columns) sum += name_hash(column);
  return sum;
}

void ReplacedRowsCollector::add(const HashedRow& row, std::uint64_t columns) {
  ++added_.rows;
  added_.sum += row.values;
  added_.columns = columns;
  if (groups_.size() <= kMostListedKeys) groups_[row.key] += row.values;
}

void ReplacedRowsCollector::add_to(ReplacedRows& replaced) const {
  if (added_.rows == 0) return;
  const bool was_listed = replaced.rows == 0 || (!replaced.groups.empty() && replaced.columns == added_.columns);
  for (const auto& [key, sum] : groups_) replaced.groups.push_back(sum);
  if (!was_listed || replaced.groups.size() > kMostListedKeys) replaced.groups.clear();
  std::ranges::sort(replaced.groups);
  replaced.rows += added_.rows;
  replaced.sum += added_.sum;
  replaced.columns = added_.columns;
}

}  // namespace sheaf
