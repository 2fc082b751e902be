#include "connectors/lists/list_columns.h"

#include <fmt/format.h>

#include <set>

#include "base/text.h"
#include "connectors/json_reply.h"

namespace sheaf {
namespace {

bool is_plumbing(const Json& definition) {
  const std::string name = text_member(definition, "name");
  if (member(definition, "hidden") == true || name == "ID" || name == "ContentType" || name == "Attachments")
    return true;
  const bool is_derived =
      definition.contains("calculated") || !text_member(member(definition, "lookup"), "primaryLookupColumnId").empty();
  const bool is_history = name == "Created" || name == "Modified" || name == "Author" || name == "Editor";
  return member(definition, "readOnly") == true && !is_derived && !is_history;
}

// A number is a float whatever its decimal places, which only say how it is shown.
TypeId list_type(const Json& definition) {
  const Json& calculated = member(definition, "calculated");
  const auto is = [&](const char* facet) {
    return definition.contains(facet) || text_member(calculated, "outputType") == facet;
  };
  if (is("number") || is("currency")) return TypeId::float64;
  if (is("boolean")) return TypeId::boolean;
  if (!is("dateTime")) return TypeId::text;
  const std::string format = text_member(calculated.is_object() ? calculated : definition["dateTime"], "format");
  return format == "dateOnly" ? TypeId::date : TypeId::utc_timestamp;
}

ListColumn list_column(const Json& definition) {
  using enum ListColumn::Origin;
  const std::string name = text_member(definition, "name");
  const std::string title(trim(text_member(definition, "displayName")));
  ListColumn column{{title.empty() ? name : title, {list_type(definition)}}, name};
  // An item says who made it, so these two need use up none of the lookups.
  column.origin = name == "Author" ? created_by : name == "Editor" ? modified_by : field;
  column.is_lookup = column.origin == field && (definition.contains("lookup") || definition.contains("personOrGroup"));
  column.is_multiple = member(member(definition, "lookup"), "allowMultipleValues") == true ||
                       member(member(definition, "personOrGroup"), "allowMultipleSelection") == true ||
                       text_member(member(definition, "choice"), "displayAs") == "checkBoxes";
  column.is_calculated = definition.contains("calculated");
  return column;
}

}  // namespace

std::vector<ListColumn> list_columns(const std::vector<Json>& definitions) {
  std::vector<ListColumn> columns{{{"ID", {TypeId::int64}}, "ID", ListColumn::Origin::item_id}};
  std::vector<ListColumn> ids;
  for (const Json& definition : definitions) {
    if (is_plumbing(definition)) continue;
    const ListColumn& column = columns.emplace_back(list_column(definition));
    // The text of a lookup need not be unique, so its ID comes too, to join by.
    if (definition.contains("lookup") && column.is_lookup && !column.is_multiple &&
        member(definition, "readOnly") != true) {
      ids.push_back(
          {{column.column.name + " ID", {TypeId::int64}}, column.field + "LookupId", ListColumn::Origin::lookup_id});
    }
  }
  columns.append_range(ids);
  // Two columns may be shown under one name.
  std::set<std::string> taken;
  for (ListColumn& column : columns) {
    std::string& name = column.column.name;
    while (!taken.insert(fold_case(name)).second) name = fmt::format("{} ({})", name, column.field);
  }
  return columns;
}

}  // namespace sheaf
