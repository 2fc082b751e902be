#pragma once

#include <memory>

#include "connectors/connection.h"
#include "store/home.h"

namespace sheaf {

// A connection, ready to reach its store: `open.type().test(open.access(), stop)`. Its tokens and pauses are shared
// with other processes through the catalog. It need not have been saved.
class OpenConnection {
 public:
  OpenConnection(Home& home, Connection connection, bool person_waiting);
  OpenConnection(const OpenConnection&) = delete;
  OpenConnection& operator=(const OpenConnection&) = delete;
  ~OpenConnection();

  const ConnectionType& type() const { return connection_type(connection_.type); }
  const ConnectionAccess& access() const { return access_; }

 private:
  class CatalogState;

  Connection connection_;
  std::unique_ptr<CatalogState> shared_;
  ConnectionAccess access_;
};

}  // namespace sheaf
