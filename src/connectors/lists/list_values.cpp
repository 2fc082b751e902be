#include "connectors/lists/list_values.h"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

#include "base/error.h"
#include "base/iso_time.h"
#include "base/text.h"
#include "connectors/json_reply.h"

namespace sheaf {
namespace {

// Lookups, people, links and terms come as objects.
std::string shown_text(const Json& value) {
  if (value.is_string()) return value;
  for (const char* name : {"LookupValue", "Url", "Label"}) {
    if (!member(value, name).is_null()) return shown_text(value[name]);
  }
  return json_line(value);
}

// Several values are a JSON list, since any of them may hold a comma or a semicolon.
std::string list_text(const Json& value, bool is_multiple) {
  if (!is_multiple && !value.is_array()) return shown_text(value);
  Json texts = Json::array();
  for (const Json& one : value.is_array() ? value : Json::array({value})) texts.push_back(shown_text(one));
  return texts.empty() ? "" : json_line(texts);
}

std::optional<double> list_number(const Json& value) {
  if (value.is_number()) return value.get<double>();
  return parse_finite(shown_text(value));
}

std::optional<bool> list_truth(const Json& value) {
  const std::string text = ascii_lower(shown_text(value));
  if (text != "true" && text != "1" && text != "false" && text != "0") return std::nullopt;
  return text == "true" || text == "1";
}

Json raw_value(const ListColumn& column, const Json& item) {
  using enum ListColumn::Origin;
  if (column.origin == item_id) return member(item, "id");
  if (column.origin == created_by || column.origin == modified_by) {
    return member(member(member(item, column.origin == created_by ? "createdBy" : "lastModifiedBy"), "user"),
                  "displayName");
  }
  const Json& value = member(member(item, "fields"), column.field.c_str());
  if (!column.is_calculated || !value.is_string()) return value;
  // A result may come with its type in front, as in "float;#12.5".
  const std::string text = value;
  for (const std::string_view type : {"float;#", "string;#", "datetime;#", "boolean;#", "error;#"}) {
    if (text.starts_with(type)) return text.substr(type.size());
  }
  return value;
}

}  // namespace

ListValues::ListValues(const std::vector<ListColumn>& columns, std::string list, const std::string& zone)
    : columns_(columns), list_(std::move(list)) {
  if (!zone.empty()) calendar_.emplace(zone, "site_timezone");
}

std::vector<TypedValue> ListValues::row(const Json& item) {
  std::vector<TypedValue> values;
  values.reserve(columns_.size());
  for (const ListColumn& column : columns_) values.push_back(value(column, item));
  return values;
}

Findings ListValues::findings() const { return std::ranges::to<Findings>(findings_ | std::views::values); }

TypedValue ListValues::value(const ListColumn& column, const Json& item) {
  const Json raw = raw_value(column, item);
  if (raw.is_null() || (raw.is_string() && raw.get_ref<const std::string&>().empty())) return {};
  const TypeId type = column.column.type.id;
  if (type == TypeId::text) return list_text(raw, column.is_multiple);
  const std::string text = shown_text(raw);
  if (const auto number = type == TypeId::float64 ? list_number(raw) : std::nullopt) return *number;
  if (const auto whole = type == TypeId::int64 ? parse_integer(text) : std::nullopt) return *whole;
  if (const auto truth = type == TypeId::boolean ? list_truth(raw) : std::nullopt) return *truth;
  if (const auto time = parse_iso_time(text); time && time->shape != IsoTime::Shape::time) {
    const bool is_instant = time->shape == IsoTime::Shape::utc_timestamp;
    if (type == TypeId::date) return is_instant ? date_at(time->value, column, item) : time->value;
    if (type == TypeId::utc_timestamp && is_instant) return time->value;
  }
  const std::string found = fmt::format("item {} has {} in the column {}", text_member(item, "id"), in_quotes(text),
                                        in_quotes(column.column.name));
  if (!column.is_calculated || !text.starts_with('#')) {
    fail_file("list_value", fmt::format("{}, which is no {}.", found, type_name(column.column.type)),
              "Correct the item, or the column's type in the list's settings.", place(column));
  }
  const Finding first = make_notice("error_cells", found + ". A formula's errors are read as no value.",
                                    "Correct the column's formula.", place(column));
  ++findings_.try_emplace(column.field, first).first->second.count;
  return {};
}

// SharePoint keeps a date as the instant of its midnight in the site's zone, which Graph does not tell. The time of day
// gives that zone away, except near the date line: 10:00 in UTC is midnight at both -10 and +14.
Micros ListValues::date_at(Micros instant, const ListColumn& column, const Json& item) {
  const Micros nearest = day_of(instant + 12 * kHour) * kDay;
  const Micros offset = nearest - instant;
  const bool tells_zone = offset % (15 * kMinute) == 0 && offset > -10 * kHour && offset < 12 * kHour;
  const auto refuse = [&](std::string_view problem) {
    fail_file("list_time_zone",
              fmt::format("item {} has {} in the date column {}, and {}.", text_member(item, "id"),
                          format_utc_timestamp(instant), in_quotes(column.column.name), problem),
              "Set site_timezone to the zone in the site's regional settings, such as Europe/Rome.", place(column));
  };
  if (!first_offset_) first_offset_ = offset;
  const bool is_like_first = std::abs(offset - *first_offset_) <= kHour;
  if (!calendar_) {
    if (!tells_zone || !is_like_first) refuse("its day depends on the site's time zone");
    return nearest;
  }
  const Micros wall = calendar_->wall_time({false, instant});
  // A program may write any time of day. Midnight on a whole hour of another day means that the setting is wrong.
  if (tells_zone && is_like_first && offset % kHour == 0 && std::abs(wall - nearest) <= 3 * kHour && wall < nearest) {
    refuse("that is midnight in a zone east of site_timezone");
  }
  return day_of(wall) * kDay;
}

}  // namespace sheaf
