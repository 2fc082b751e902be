// A table's columns in Delta's terms, and the features of the protocol that Sheaf can write.
#pragma once

#include <string>
#include <vector>

#include "base/finding.h"
#include "connectors/delta/delta_log.h"
#include "table/column_type.h"

namespace sheaf {

struct DeltaField {
  std::string name;
  std::string type;
  std::string own_name;  // The column's name in Sheaf.
};

// Names that Delta refuses are changed, which `findings` tells. With `has_zone`, every timestamp is an instant.
std::vector<DeltaField> delta_fields(const std::vector<Column>& columns, bool has_zone, Findings& findings);

// For metaData.schemaString. A field keeps the metadata that it has in the table, such as a comment.
std::string delta_schema(const std::vector<DeltaField>& fields, const DeltaState& table);

// The table's columns that Sheaf neither made nor is about to send.
std::vector<std::string> foreign_fields(const std::vector<DeltaField>& fields, const DeltaState& table);

// The table's protocol, raised only if the fields need it.
Json delta_protocol(const std::vector<DeltaField>& fields, const DeltaState& table);

// The features and rules of the table that Sheaf cannot honour. It must not write to a table that has any.
std::vector<std::string> unsupported_features(const DeltaState& table);

}  // namespace sheaf
