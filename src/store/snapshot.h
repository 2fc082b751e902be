// The way to a stored table. Opening checks the whole file, because DuckDB, a backup and a Parquet export pass
// bytes on without looking at Parquet's own checksums, and those do not cover the footer.
#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "store/history.h"
#include "store/home.h"
#include "store/manifest.h"
#include "table/table_file.h"

namespace sheaf {

class Snapshot {
 public:
  // Version 0 is the current one. A `snapshot_damaged` Error if the file is not as it was published. It may have to be
  // fetched, so this is not for use within a transaction.
  Snapshot(Home& home, Datasource datasource, std::int64_t version = 0, std::stop_token stop = {});

  const Version& version() const { return version_; }
  // Of the Parquet file on this machine.
  const std::string& path() const { return path_; }
  TableFile table() const { return TableFile(path_); }
  // Which file and cell each row came from. It is read anew by each call.
  Manifest manifest() const;

 private:
  Home& home_;
  Datasource datasource_;
  std::stop_token stop_;
  Version version_;
  std::string path_;
};

// A `snapshot_damaged` Error unless the file at `path`, which may be a copy, is the table of `version`.
void verify_snapshot(const std::string& path, const Version& version, const std::stop_token& stop);

}  // namespace sheaf
