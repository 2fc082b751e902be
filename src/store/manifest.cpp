#include "store/manifest.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <limits>

#include "base/digest.h"
#include "base/error.h"
#include "base/file.h"
#include "store/database/rows.h"

namespace sheaf {
namespace {

constexpr int kManifestFormat = 2;
// The last key of the file. Its value is a digest of all the bytes before it.
constexpr std::string_view kChecksumKey = R"(,"checksum":")";
constexpr std::array kFileStateNames = {"fresh", "stale", "retained"};

// Each record's fields are listed once, for both directions.
struct FieldWriter {
  Json& json;

  template <class Value>
  void operator()(const char* key, const Value& value) const {
    json[key] = value;
  }
  template <class Value>
  void operator()(const char* key, const std::optional<Value>& value) const {
    if (value) json[key] = *value;
  }
  template <class Value>
  void unless_empty(const char* key, const Value& value) const {
    if (value != Value()) json[key] = value;
  }
};

struct FieldReader {
  const Json& json;

  template <class Value>
  void operator()(const char* key, Value& value) const {
    value = json.at(key).get<Value>();
  }
  template <class Value>
  void operator()(const char* key, std::optional<Value>& value) const {
    if (json.contains(key)) value = json[key].get<Value>();
  }
  template <class Value>
  void unless_empty(const char* key, Value& value) const {
    if (json.contains(key)) (*this)(key, value);
  }
};

void parameter_fields(auto& parameter, const auto& field) {
  field("variable", parameter.variable);
  field("text", parameter.text);
  field("instant", parameter.instant);
}

void reading_fields(auto& reading, const auto& field) {
  field("tag", reading.tag);
  field("size", reading.size);
  field("modified_at", reading.modified_at);
  field("rules", reading.rules);
  field("content", reading.content);
  field("digest", reading.digest);
  field("rows", reading.rows);
}

void breakage_fields(auto& breakage, const auto& field) {
  field("tag", breakage.tag);
  field("rules", breakage.rules);
  field("warning", breakage.warning);
}

void replaced_fields(auto& replaced, const auto& field) {
  field("rows", replaced.rows);
  field("sum", replaced.sum);
  field("columns", replaced.columns);
  field("groups", replaced.groups);
}

void file_fields(auto& file, const auto& field) {
  field("path", file.path);
  field("id", file.id);
  field("parameters", file.parameters);
  field("reading", file.reading);
  field("breakage", file.breakage);
  field("vanished", file.vanished);
  field("moved_to", file.moved_to);
  field("foreign", file.foreign);
  field.unless_empty("copy", file.is_copy);
  field.unless_empty("replaced", file.replaced);
}

void stored_part_fields(auto& stored, const auto& field) {
  field("file", stored.file);
  field("modified_at", stored.modified_at);
  field("latest", stored.latest);
  field("first_row", stored.first_row);
  field("part", stored.part);
}

void input_fields(auto& input, const auto& field) {
  field("path", input.path);
  field("tag", input.tag);
  field("modified_at", input.modified_at);
}

void manifest_fields(auto& manifest, const auto& field) {
  field("connection_id", manifest.connection_id);
  field("source", manifest.source);
  field("rules", manifest.rules);
  field("shaping", manifest.shaping);
  field("origin_columns", manifest.origin_columns);
  field("keeps_old_rows", manifest.keeps_old_rows);
  field("digest", manifest.digest);
  field("files", manifest.files);
  field("slices", manifest.parts);
  field("findings", manifest.findings);
  field("reported", manifest.reported);
  field("kept_rules", manifest.kept_rules);
  field.unless_empty("inputs", manifest.inputs);
  field.unless_empty("keys", manifest.keys);
  field.unless_empty("key_findings", manifest.key_findings);
  field.unless_empty("warnings", manifest.warnings);
}

void migrate_from_first_format(Manifest& manifest) {
  manifest.warnings = with_severity(manifest.findings, Severity::warning);
  // A flow listed its inputs as files, after the one without a path that stands for its result.
  if (manifest.files.empty() || !manifest.files.front().path.empty()) return;
  for (const KnownFile& input : manifest.files) {
    if (input.reading) manifest.inputs.push_back({input.path, input.reading->tag, input.reading->modified_at});
  }
  manifest.files.resize(1);
}

std::string with_checksum(std::string_view open_object) {
  return fmt::format(R"({}{}{}"}})", open_object, kChecksumKey, Digest().add(open_object).hex());
}

}  // namespace

// The JSON library finds these by the namespace of their types.
static void to_json(Json& json, const Reading& reading) { reading_fields(reading, FieldWriter{json}); }
static void from_json(const Json& json, Reading& reading) { reading_fields(reading, FieldReader{json}); }
static void to_json(Json& json, const UsedFile& input) { input_fields(input, FieldWriter{json}); }
static void from_json(const Json& json, UsedFile& input) { input_fields(input, FieldReader{json}); }
static void to_json(Json& json, const Breakage& breakage) { breakage_fields(breakage, FieldWriter{json}); }
static void from_json(const Json& json, Breakage& breakage) { breakage_fields(breakage, FieldReader{json}); }
static void to_json(Json& json, const ReplacedRows& replaced) { replaced_fields(replaced, FieldWriter{json}); }
static void from_json(const Json& json, ReplacedRows& replaced) { replaced_fields(replaced, FieldReader{json}); }
static void to_json(Json& json, const StoredPart& stored) { stored_part_fields(stored, FieldWriter{json}); }
static void from_json(const Json& json, StoredPart& stored) { stored_part_fields(stored, FieldReader{json}); }

static void to_json(Json& json, const Parameter& parameter) {
  parameter_fields(parameter, FieldWriter{json});
  json["type"] = exact_type_name({parameter.type});
}

static void from_json(const Json& json, Parameter& parameter) {
  parameter_fields(parameter, FieldReader{json});
  parameter.type = parse_type(json.at("type").get<std::string>()).value().id;
}

static void to_json(Json& json, const KnownFile& file) {
  file_fields(file, FieldWriter{json});
  json["state"] = kFileStateNames.at(static_cast<std::size_t>(file.state));
}

static void from_json(const Json& json, KnownFile& file) {
  file_fields(file, FieldReader{json});
  file.state = enum_by_name<FileState>(kFileStateNames, json.at("state"));
}

std::int64_t Manifest::rows() const {
  return parts.empty() ? 0 : parts.back().first_row + parts.back().part.rows.size();
}

const StoredPart& Manifest::part_at(std::int64_t row) const {
  return *std::prev(std::ranges::upper_bound(parts, row, {}, &StoredPart::first_row));
}

std::vector<std::vector<const StoredPart*>> Manifest::latest_parts_by_file() const {
  std::vector<std::vector<const StoredPart*>> by_file(files.size());
  for (const StoredPart& stored : parts) {
    if (stored.latest) by_file[stored.file].push_back(&stored);
  }
  return by_file;
}

std::string Manifest::last_id() const {
  const auto file = std::ranges::find_if(files, [](const KnownFile& one) { return one.state != FileState::retained; });
  return file == files.end() ? "" : file->id;
}

Origin origin_of(const KnownFile& file, const StoredPart& stored) {
  return {file.path, file.id, stored.modified_at, file.parameters};
}

void fail_damaged_snapshot(const std::string& what) {
  fail("snapshot_damaged", what + ".", "Restore the home folder from a backup, or go back to an earlier version.", {},
       {action_fix("Roll back", "rollback")});
}

Manifest read_manifest(const std::string& path) {
  if (::access(path.c_str(), F_OK) != 0) fail_damaged_snapshot(fmt::format("the manifest {} is missing", path));
  const std::string text = read_small_file(path, std::numeric_limits<std::int64_t>::max());
  try {
    const Json json = Json::parse(text);
    const int format = json.at("format");
    if (format > kManifestFormat) {
      fail("newer_format",
           fmt::format("the manifest {} was written by a newer Sheaf: it has format {}, and this one reads up to {}.",
                       path, format, kManifestFormat),
           "Upgrade Sheaf. The table was not changed.");
    }
    if (format != 1 && text != with_checksum(std::string_view(text).substr(0, text.rfind(kChecksumKey)))) {
      fail_damaged_snapshot(fmt::format("the manifest {} does not match its checksum", path));
    }
    Manifest manifest;
    manifest_fields(manifest, FieldReader{json});
    manifest.columns = columns_from_json(json.at("columns"));
    manifest.expected_columns = columns_from_json(json.value("expected_columns", json.at("columns")));
    if (format == 1) migrate_from_first_format(manifest);
    return manifest;
  } catch (const Json::exception&) {
    fail_damaged_snapshot(fmt::format("the manifest {} is damaged", path));
  }
}

void write_manifest(const Manifest& manifest, const std::string& path) {
  Json json = {{"format", kManifestFormat}, {"columns", columns_to_json(manifest.columns)}};
  manifest_fields(manifest, FieldWriter{json});
  if (manifest.expected_columns != manifest.columns) {
    json["expected_columns"] = columns_to_json(manifest.expected_columns);
  }
  const std::string text = json_line(json);
  File::create(path, 0666).write(with_checksum(std::string_view(text).substr(0, text.rfind('}'))));
}

}  // namespace sheaf
