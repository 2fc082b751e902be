#pragma once

// The fields of a list's items as typed values.

#include <map>
#include <optional>

#include "connectors/files/moment.h"
#include "connectors/lists/list_columns.h"
#include "table/typed_rows.h"

namespace sheaf {

class ListValues {
 public:
  // `zone` is the site's, or empty if it is not known.
  ListValues(const std::vector<ListColumn>& columns, std::string list, const std::string& zone);

  // A value that does not fit its column is a bad_file Error that names the item.
  std::vector<TypedValue> row(const Json& item);
  Findings findings() const;

 private:
  TypedValue value(const ListColumn& column, const Json& item);
  Micros date_at(Micros instant, const ListColumn& column, const Json& item);
  Place place(const ListColumn& column) const { return {.file = list_, .column = column.column.name}; }

  const std::vector<ListColumn>& columns_;
  std::string list_;
  std::optional<ZonedCalendar> calendar_;
  std::optional<Micros> first_offset_;       // From UTC, as the first date suggests.
  std::map<std::string, Finding> findings_;  // By field.
};

}  // namespace sheaf
