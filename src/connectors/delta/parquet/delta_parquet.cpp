#include "connectors/delta/parquet/delta_parquet.h"

#include <arrow/api.h>
#include <arrow/io/file.h>
#include <arrow/json/from_string.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <unistd.h>

#include "base/error.h"
#include "base/json.h"
#include "table/arrow_result.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

constexpr std::string_view kWriting = "write a file of the Delta table";
constexpr std::string_view kReading = "read a checkpoint of the Delta table";

// Snappy and Parquet's default encodings are what every reader of Delta tables knows.
std::unique_ptr<parquet::arrow::FileWriter> open_writer(const arrow::Schema& schema, const File& into) {
  const auto sink = require(arrow::io::FileOutputStream::Open(::dup(into.descriptor())), kWriting);
  const auto properties = parquet::WriterProperties::Builder().compression(arrow::Compression::SNAPPY)->build();
  return require(parquet::arrow::FileWriter::Open(schema, arrow::default_memory_pool(), sink, properties), kWriting);
}

std::shared_ptr<arrow::Array> times_as_text(const arrow::Array& times) {
  arrow::StringBuilder builder;
  for (std::int64_t row = 0; row < times.length(); ++row) {
    std::string text;
    if (times.IsValid(row)) append_value(text, times, {TypeId::time}, row);
    require(times.IsValid(row) ? builder.Append(text) : builder.AppendNull(), kWriting);
  }
  return require(builder.Finish(), kWriting);
}

std::shared_ptr<arrow::Array> as_instants(const arrow::Array& times, const Column& column, const ToInstant& convert) {
  arrow::TimestampBuilder builder(arrow_type({TypeId::utc_timestamp}), arrow::default_memory_pool());
  for (const std::optional<Micros> wall : static_cast<const arrow::TimestampArray&>(times)) {
    require(wall ? builder.Append(convert(*wall, column)) : builder.AppendNull(), kWriting);
  }
  return require(builder.Finish(), kWriting);
}

// "Checkpoint Schema" in Delta's PROTOCOL.md: one row for each action, and one column for each kind.
std::shared_ptr<arrow::DataType> checkpoint_row_type() {
  using arrow::struct_;
  const auto& text = arrow::utf8();
  const auto& number = arrow::int64();
  const auto texts = arrow::list(text);
  const auto pairs = arrow::map(text, text);
  return struct_(
      {{"protocol", struct_({{"minReaderVersion", arrow::int32()},
                             {"minWriterVersion", arrow::int32()},
                             {"readerFeatures", texts},
                             {"writerFeatures", texts}})},
       {"metaData", struct_({{"id", text},
                             {"name", text},
                             {"description", text},
                             {"format", struct_({{"provider", text}, {"options", pairs}})},
                             {"schemaString", text},
                             {"partitionColumns", texts},
                             {"createdTime", number},
                             {"configuration", pairs}})},
       {"txn", struct_({{"appId", text}, {"version", number}, {"lastUpdated", number}})},
       {"add", struct_({{"path", text},
                        {"partitionValues", pairs},
                        {"size", number},
                        {"modificationTime", number},
                        {"dataChange", arrow::boolean()},
                        {"stats", text}})},
       {"remove", struct_({{"path", text}, {"deletionTimestamp", number}, {"dataChange", arrow::boolean()}})}});
}

// Arrow takes a struct with no unknown members, and a map as a list of pairs.
Json spelt_for_arrow(const Json& value, const arrow::DataType& type) {
  if (!value.is_object()) return value;
  Json spelt = type.id() == arrow::Type::MAP ? Json::array() : Json::object();
  for (const auto& [name, member] : value.items()) {
    if (spelt.is_array()) spelt.push_back(Json::array({name, member}));
    for (const auto& field : type.fields()) {
      if (spelt.is_object() && field->name() == name) spelt[name] = spelt_for_arrow(member, *field->type());
    }
  }
  return spelt;
}

// Null also for the types that no field of use to Sheaf has.
Json json_at(const arrow::Array& values, std::int64_t row) {
  if (values.IsNull(row)) return {};
  Json json = Json::object();
  switch (values.type_id()) {
    case arrow::Type::BOOL: return static_cast<const arrow::BooleanArray&>(values).Value(row);
    case arrow::Type::INT32: return static_cast<const arrow::Int32Array&>(values).Value(row);
    case arrow::Type::INT64: return static_cast<const arrow::Int64Array&>(values).Value(row);
    case arrow::Type::STRING: return static_cast<const arrow::StringArray&>(values).GetString(row);
    case arrow::Type::LARGE_STRING: return static_cast<const arrow::LargeStringArray&>(values).GetString(row);
    case arrow::Type::STRING_VIEW: return static_cast<const arrow::StringViewArray&>(values).GetString(row);
    case arrow::Type::STRUCT:
      for (int index = 0; index < values.num_fields(); ++index) {
        Json member = json_at(*static_cast<const arrow::StructArray&>(values).field(index), row);
        if (!member.is_null()) json[values.type()->field(index)->name()] = std::move(member);
      }
      return json;
    case arrow::Type::LIST: {
      const auto items = static_cast<const arrow::ListArray&>(values).value_slice(row);
      json = Json::array();
      for (std::int64_t index = 0; index < items->length(); ++index) json.push_back(json_at(*items, index));
      return json;
    }
    case arrow::Type::MAP: {
      const auto& map = static_cast<const arrow::MapArray&>(values);
      for (std::int64_t index = map.value_offset(row); index < map.value_offset(row + 1); ++index) {
        const Json key = json_at(*map.keys(), index);
        if (key.is_string()) json[key.get<std::string>()] = json_at(*map.items(), index);
      }
      return json;
    }
    default: return {};
  }
}

}  // namespace

void write_delta_rows(const TableFile& table, const std::vector<std::string>& names, const ToInstant& to_instant,
                      const File& into, const std::stop_token& stop) {
  const std::vector<Column>& columns = table.columns();
  arrow::FieldVector fields;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    ColumnType type = columns[index].type;
    if (type.id == TypeId::time) type = {TypeId::text};
    if (type.id == TypeId::timestamp && to_instant) type = {TypeId::utc_timestamp};
    fields.push_back(arrow::field(names[index], arrow_type(type)));
  }
  const auto schema = arrow::schema(fields);
  const auto writer = open_writer(*schema, into);
  table.read(0, table.rows(), [&](const std::shared_ptr<arrow::RecordBatch>& batch) {
    throw_if_cancelled(stop);
    arrow::ArrayVector arrays = batch->columns();
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const TypeId type = columns[index].type.id;
      if (type == TypeId::time) arrays[index] = times_as_text(*arrays[index]);
      if (type == TypeId::timestamp && to_instant)
        arrays[index] = as_instants(*arrays[index], columns[index], to_instant);
    }
    require(writer->WriteRecordBatch(*arrow::RecordBatch::Make(schema, batch->num_rows(), arrays)), kWriting);
  });
  require(writer->Close(), kWriting);
}

void write_checkpoint(const std::vector<Json>& actions, const File& into) {
  const auto type = checkpoint_row_type();
  Json rows = Json::array();
  for (const Json& action : actions) rows.push_back(spelt_for_arrow(action, *type));
  const auto array = require(arrow::json::ArrayFromJSONString(type, json_line(rows)), kWriting);
  const auto batch = require(arrow::RecordBatch::FromStructArray(array), kWriting);
  const auto writer = open_writer(*batch->schema(), into);
  require(writer->WriteRecordBatch(*batch), kWriting);
  require(writer->Close(), kWriting);
}

void read_checkpoint(const File& file, const std::function<void(const Json& action)>& take) {
  const auto source = require(arrow::io::ReadableFile::Open(::dup(file.descriptor())), kReading);
  const auto reader = require(parquet::arrow::OpenFile(source, arrow::default_memory_pool()), kReading);
  const auto batches = require(reader->GetRecordBatchReader(), kReading);
  while (const auto batch = require(batches->Next(), kReading)) {
    const auto rows = require(batch->ToStructArray(), kReading);
    for (std::int64_t row = 0; row < rows->length(); ++row) take(json_at(*rows, row));
  }
}

}  // namespace sheaf
