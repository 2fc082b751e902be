// An upload reads its one file as any datasource reads those of a store.
#pragma once

#include <memory>
#include <string_view>

#include "connectors/file_store.h"
#include "store/home.h"
#include "store/uploaded_file.h"

namespace sheaf {

// Whether an upload can have the datasource setting of this name.
bool applies_to_upload(std::string_view setting);

[[noreturn]] void fail_without_upload(const Datasource& datasource);

// An Error if no file has been sent yet.
std::unique_ptr<FileStore> open_upload(Home& home, const Datasource& datasource);

}  // namespace sheaf
