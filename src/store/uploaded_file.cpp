#include "store/uploaded_file.h"

namespace sheaf {

std::optional<UploadedFile> uploaded_file(Catalog& catalog, const Datasource& datasource) {
  const auto rows = catalog.database().run(
      "SELECT name, stored, size, uploaded_at FROM uploads WHERE datasource_id = $1", {datasource.id});
  if (rows.empty()) return std::nullopt;
  return UploadedFile{rows[0].text(0), rows[0].text(1), rows[0].integer(2), rows[0].integer(3)};
}

void save_uploaded_file(Catalog& catalog, const Datasource& datasource, const UploadedFile& file) {
  catalog.database().run(
      "INSERT INTO uploads VALUES ($1, $2, $3, $4, $5) ON CONFLICT (datasource_id) DO UPDATE "
      "SET name = $2, stored = $3, size = $4, uploaded_at = $5 WHERE uploads.name <> $2 OR uploads.stored <> $3",
      {datasource.id, file.name, file.stored, file.size, file.uploaded_at});
}

}  // namespace sheaf
