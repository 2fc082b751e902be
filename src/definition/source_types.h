// Which type of source a datasource has, and opening it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "connectors/table_source.h"
#include "local_sources/local_access.h"
#include "store/open_connection.h"

namespace sheaf {

// Those that need no connection, then those of every type of connection.
const std::vector<const SourceType*>& source_types();

// For a datasource that has been declared.
const SourceType& source_type_of(const Datasource& datasource);

// A datasource's source, with the connection that it reads through.
class OpenSource {
 public:
  struct Options {
    Micros now = 0;
    std::string scratch_folder;
    std::stop_token stop;
    bool is_preview = false;
    bool person_waiting = false;  // See ConnectionAccess.
  };

  OpenSource(const LocalAccess& local, const ReadSettings& reading, const Options& options);

  TableSource& operator*() const { return *source_; }
  TableSource* operator->() const { return source_.get(); }

 private:
  LocalAccess local_;
  std::optional<OpenConnection> connection_;
  std::unique_ptr<TableSource> source_;
};

}  // namespace sheaf
