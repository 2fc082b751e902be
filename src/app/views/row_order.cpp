#include "app/views/row_order.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/calendar.h"
#include "base/error.h"
#include "base/text.h"
#include "connectors/json_reply.h"

namespace sheaf {
namespace {

constexpr std::size_t kMostFilters = 32;

constexpr std::pair<std::string_view, std::string_view> kComparisons[] = {
    {"equal", "="},    {"not_equal", "IS DISTINCT FROM"}, {"less", "<"}, {"at_most", "<="}, {"greater", ">"},
    {"at_least", ">="}};

[[noreturn]] void refuse_filters() {
  fail_usage("bad_filter", fmt::format("filters is not a list of at most {} filters.", kMostFilters),
             R"(Write one as {"column": "amount", "is": "greater", "value": "100"}. `is` can be equal, not_equal, )"
             "less, at_most, greater, at_least, contains, empty or not_empty.");
}

const char* example_value(TypeId type) {
  switch (type) {
    case TypeId::boolean: return "true or false";
    case TypeId::date: return "a date, such as 2026-03-31";
    case TypeId::timestamp:
    case TypeId::utc_timestamp: return "a date and time, such as 2026-03-31 14:30";
    case TypeId::time: return "a time, such as 14:30";
    default: return "a number, such as 1234.5";
  }
}

[[noreturn]] void refuse_value(const std::string& value, const Column& column) {
  fail_usage("bad_filter", fmt::format("{} cannot be compared with {}.", in_quotes(column.name), in_quotes(value)),
             fmt::format("Give {}.", example_value(column.type.id)), {.column = column.name});
}

bool is_plain_number(std::string_view text) {
  constexpr std::size_t kMostDigits = 38;
  if (text.starts_with('-')) text.remove_prefix(1);
  const auto digits = static_cast<std::size_t>(std::ranges::count_if(text, is_digit));
  return digits > 0 && digits <= kMostDigits && text.size() == digits + (text.contains('.') ? 1 : 0);
}

const char* compared_type(TypeId type) {
  switch (type) {
    case TypeId::boolean: return "BOOLEAN";
    case TypeId::date:  // As DATE, a time of day in the value would be dropped.
    case TypeId::timestamp: return "TIMESTAMP";
    case TypeId::utc_timestamp: return "TIMESTAMPTZ";
    case TypeId::time: return "TIME";
    default: return "DOUBLE";
  }
}

// How long a typed moment lasts: a date stands for its whole day, 14:30 for its minute, and 14:30:15 for its second.
// Nothing for a column of another type, or a value with a fraction of a second.
std::optional<Micros> typed_span(std::string_view value, TypeId type) {
  if (type != TypeId::timestamp && type != TypeId::utc_timestamp && type != TypeId::time) return std::nullopt;
  const std::size_t colon = value.find(':');
  if (colon == std::string_view::npos) return kDay;
  // What follows the clock's own digits may be an offset, such as +02:00.
  const std::string_view clock = value.substr(colon, value.find_first_not_of("0123456789:.", colon) - colon);
  if (clock.contains('.')) return std::nullopt;
  return std::ranges::count(clock, ':') == 1 ? kMinute : kSecond;
}

}  // namespace

RowOrder::RowOrder(const std::vector<Column>& columns, const RowsRequest& request) : columns_(columns) {
  if (!request.sort.empty()) {
    sort_ =
        fmt::format("{} {} NULLS LAST, ", comparable(column_named(request.sort)), request.descending ? "DESC" : "ASC");
  }
  if (request.filters.empty()) return;
  const Json filters = parse_leniently(request.filters);
  if (!filters.is_array() || filters.size() > kMostFilters) refuse_filters();
  for (const Json& filter : filters) tests_.push_back(test_of(filter));
}

std::string RowOrder::condition() const { return tests_.empty() ? "true" : join(tests_, " AND "); }

void RowOrder::check_values(TableSql& sql) const {
  for (const Cast& cast : casts_) {
    if (sql.select_integer(fmt::format("SELECT count({})", cast.expression)) == 0)
      refuse_value(cast.value, cast.column);
  }
}

std::size_t RowOrder::column_named(const std::string& name) const {
  std::vector<std::string> names;
  for (const Column& column : columns_) {
    if (column.name == name) return names.size();
    names.push_back(column.name);
  }
  fail_usage("unknown_column", fmt::format("the table has no column {}.", in_quotes(name)),
             fmt::format("{}Its columns are {}.", suggestion(name, names), list_quoted(names)));
}

std::string RowOrder::comparable(std::size_t column) const {
  return columns_[column].type.id == TypeId::text ? fmt::format("lower(c{})", column) : fmt::format("c{}", column);
}

std::string RowOrder::literal(const std::string& value, const Column& column) {
  const TypeId type = column.type.id;
  if (type == TypeId::text) return fmt::format("lower({})", sql_text(value));
  if (type == TypeId::int64 || type == TypeId::decimal) {
    // Cast to the column's type it would be rounded, and "greater than 1.5" would pass over 2.
    if (!is_plain_number(trim(value))) refuse_value(value, column);
    return std::string(trim(value));
  }
  casts_.push_back({fmt::format("TRY_CAST({} AS {})", sql_text(value), compared_type(type)), value, column});
  return casts_.back().expression;
}

std::string RowOrder::test_of(const Json& filter) {
  if (!member(filter, "column").is_string()) refuse_filters();
  const std::size_t column = column_named(text_member(filter, "column"));
  const std::string is = text_member(filter, "is");
  if (is == "empty") return fmt::format("c{} IS NULL", column);
  if (is == "not_empty") return fmt::format("c{} IS NOT NULL", column);
  const std::string value = text_member(filter, "value");
  if (!member(filter, "value").is_string() || value.contains('\0')) refuse_filters();
  if (is == "contains") return fmt::format("contains(lower(c{}::VARCHAR), lower({}))", column, sql_text(value));
  for (const auto& [name, sign] : kComparisons) {
    if (is != name) continue;
    const std::string typed = literal(value, columns_[column]);
    const auto span = typed_span(value, columns_[column].type.id);
    if (!span) return fmt::format("({} {} {})", comparable(column), sign, typed);
    // The count of whole spans since the typed moment is 0 for a row within it, and negative for an earlier one.
    return fmt::format("(floor((epoch_us(c{}) - epoch_us({})) / {}) {} 0)", column, typed, *span, sign);
  }
  refuse_filters();
}

}  // namespace sheaf
