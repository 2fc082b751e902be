// The last file that was sent to an upload. It is kept among the datasource's files, so that a refresh can read it
// again with other settings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "store/catalog.h"

namespace sheaf {

struct UploadedFile {
  std::string name;
  std::string stored;  // For stored_file(). It differs whenever the content does.
  std::int64_t size = 0;
  Micros uploaded_at = 0;
};

std::optional<UploadedFile> uploaded_file(Catalog& catalog, const Datasource& datasource);

// Sending the same file again changes nothing, not even its time.
void save_uploaded_file(Catalog& catalog, const Datasource& datasource, const UploadedFile& file);

}  // namespace sheaf
