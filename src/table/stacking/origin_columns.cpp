#include "table/stacking/origin_columns.h"

#include <algorithm>

#include "base/text.h"
#include "table/rules/array_writer.h"

namespace sheaf {
namespace {

const Parameter* parameter_for(const std::string& column, const std::vector<Parameter>& parameters) {
  const auto found =
      std::ranges::find_if(parameters, [&](const Parameter& one) { return "_param_" + one.variable == column; });
  return found == parameters.end() ? nullptr : &*found;
}

// A value that is the same in all rows of a part; nothing for null.
std::optional<Parameter> constant_for(const Column& column, const StackedPart& part) {
  const Origin& origin = part.origin;
  const std::string& sheet = part.part.sheet;
  if (column.name == "_file") return Parameter{.text = part.path()};
  if (column.name == "_file_name") return Parameter{.text = std::string(file_name(part.path()))};
  if (column.name == "_file_id") return Parameter{.text = origin.id};
  if (column.name == "_file_modified_at") return Parameter{.instant = origin.modified_at};
  if (column.name == "_sheet") return sheet.empty() ? std::nullopt : std::optional(Parameter{.text = sheet});
  const Parameter* parameter = parameter_for(column.name, origin.parameters);
  return parameter != nullptr && parameter->type == column.type.id ? std::optional(*parameter) : std::nullopt;
}

}  // namespace

std::vector<Column> origin_schema(const std::vector<std::string>& names, const std::vector<Column>& data,
                                  const std::vector<Parameter>& parameters) {
  std::vector<Column> columns;
  for (const std::string& name : names) {
    if (std::ranges::any_of(data, [&](const Column& own) { return equals_ascii_case(own.name, name); })) continue;
    TypeId type = TypeId::text;
    if (name == "_row") type = TypeId::int64;
    if (name == "_file_modified_at") type = TypeId::utc_timestamp;
    if (const Parameter* parameter = parameter_for(name, parameters)) type = parameter->type;
    columns.push_back({name, {type}});
  }
  return columns;
}

std::shared_ptr<arrow::Array> origin_values(const Column& column, const StackedPart& part, const RowNumbers& rows) {
  const std::int64_t count = rows.size();
  ArrayWriter writer(column.type, count);
  if (column.name == "_row") {
    const std::uint32_t per_row = part.part.numbers_per_row();
    std::int64_t index = 0;
    for (const RowNumbers::Run& run : rows.runs()) {
      for (std::uint32_t number = run.first; number < run.first + run.count; ++number) {
        writer.put(index++, std::int64_t{number / per_row});
      }
    }
  } else if (const auto value = constant_for(column, part)) {
    for (std::int64_t index = 0; index < count; ++index) {
      switch (column.type.id) {
        case TypeId::text: writer.put_text(index, value->text); break;
        case TypeId::date: writer.put(index, day_of(value->instant)); break;
        default: writer.put(index, value->instant);
      }
    }
  }
  return writer.finish();
}

}  // namespace sheaf
