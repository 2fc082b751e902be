#include "connectors/delta/delta_schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "connectors/json_reply.h"

namespace sheaf {
namespace {

// In a field's metadata, it holds the column's name in Sheaf, and so also says that Sheaf made the field.
constexpr const char* kOwnNameKey = "sheaf.column";
constexpr const char* kZonelessType = "timestamp_ntz";
constexpr const char* kZonelessFeature = "timestampNtz";

std::string delta_type(ColumnType type, bool has_zone) {
  switch (type.id) {
    case TypeId::int64: return "long";
    case TypeId::float64:
    case TypeId::duration: return "double";
    case TypeId::decimal: return fmt::format("decimal({},{})", type.precision, type.scale);
    case TypeId::boolean: return "boolean";
    case TypeId::date: return "date";
    case TypeId::timestamp: return has_zone ? "timestamp" : kZonelessType;
    case TypeId::utc_timestamp: return "timestamp";
    default: return "string";
  }
}

// Delta takes these characters only with column mapping, which many readers lack. "Price (EUR)" gives "Price_EUR".
std::string without_refused_characters(std::string name) {
  std::ranges::replace_if(name, [](char c) { return std::string_view(",;{}()=\t\r\n").contains(c); }, ' ');
  std::vector<std::string> words = split(name, ' ');
  std::erase(words, "");
  return words.empty() ? "column" : join(words, "_");
}

Json present_fields(const DeltaState& table) {
  return array_member(parse_leniently(text_member(table.metadata, "schemaString")), "fields");
}

}  // namespace

std::vector<DeltaField> delta_fields(const std::vector<Column>& columns, bool has_zone, Findings& findings) {
  // A name that can stay as it is has the first right to it. Names must differ by more than their letter case.
  std::set<std::string> taken;
  std::vector<DeltaField> fields;
  for (const Column& column : columns) {
    const bool stays =
        without_refused_characters(column.name) == column.name && taken.insert(fold_case(column.name)).second;
    fields.push_back({stays ? column.name : "", delta_type(column.type, has_zone), column.name});
  }
  std::vector<std::string> changes;
  for (DeltaField& field : fields) {
    if (!field.name.empty()) continue;
    const std::string plain = field.name = without_refused_characters(field.own_name);
    for (int number = 2; !taken.insert(fold_case(field.name)).second; ++number) {
      field.name = fmt::format("{}_{}", plain, number);
    }
    changes.push_back(fmt::format("{} is {}", in_quotes(field.own_name), in_quotes(field.name)));
  }
  if (!changes.empty()) {
    findings.push_back(make_notice(
        "delta_names_changed",
        fmt::format("a Delta table takes no space and none of ,;{{}}()= in a name, so {}.", list_some(changes, 10)),
        "Choose other names with the setting rename.", {}, std::ssize(changes)));
  }
  return fields;
}

std::string delta_schema(const std::vector<DeltaField>& fields, const DeltaState& table) {
  std::map<std::string, Json> kept;
  for (const Json& field : present_fields(table)) kept[text_member(field, "name")] = member(field, "metadata");
  Json list = Json::array();
  for (const DeltaField& field : fields) {
    Json metadata = kept[field.name].is_object() ? kept[field.name] : Json::object();
    metadata[kOwnNameKey] = field.own_name;
    list.push_back({{"name", field.name}, {"type", field.type}, {"nullable", true}, {"metadata", metadata}});
  }
  return json_line({{"type", "struct"}, {"fields", list}});
}

std::vector<std::string> foreign_fields(const std::vector<DeltaField>& fields, const DeltaState& table) {
  std::vector<std::string> names;
  for (const Json& field : present_fields(table)) {
    const std::string name = text_member(field, "name");
    if (member(field, "metadata").contains(kOwnNameKey)) continue;
    if (!std::ranges::contains(fields, name, &DeltaField::name)) names.push_back(name);
  }
  return names;
}

Json delta_protocol(const std::vector<DeltaField>& fields, const DeltaState& table) {
  const bool has_feature =
      std::ranges::contains(array_member(table.protocol, "writerFeatures"), Json(kZonelessFeature));
  if (has_feature || !std::ranges::contains(fields, kZonelessType, &DeltaField::type)) {
    return table.version >= 0 ? table.protocol : Json{{"minReaderVersion", 1}, {"minWriterVersion", 2}};
  }
  // From writer version 7 on, the features that version 2 implied must be named.
  return {{"minReaderVersion", 3},
          {"minWriterVersion", 7},
          {"readerFeatures", Json::array({kZonelessFeature})},
          {"writerFeatures", Json::array({"appendOnly", "invariants", kZonelessFeature})}};
}

std::vector<std::string> unsupported_features(const DeltaState& table) {
  std::vector<std::string> found;
  const std::int64_t writer = integer_member(table.protocol, "minWriterVersion").value_or(0);
  if (writer > 2 && writer != 7) found.push_back(fmt::format("writer version {}", writer));
  for (const Json& feature : array_member(table.protocol, "writerFeatures")) {
    if (feature == kZonelessFeature || feature == "appendOnly" || feature == "invariants") continue;
    found.push_back("the feature " + json_line(feature));
  }
  if (equals_ascii_case(table.property("delta.appendOnly"), "true")) {
    found.emplace_back("delta.appendOnly");
  }
  if (text_member(table.metadata, "schemaString").contains(R"("delta.invariants")")) found.emplace_back("an invariant");
  return found;
}

}  // namespace sheaf
