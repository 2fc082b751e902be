#pragma once

#include <memory>
#include <string>

#include "base/clock.h"
#include "store/catalog.h"
#include "store/secrets.h"
#include "store/storage.h"

namespace sheaf {

// All the state of an installation: a folder, as docs/reference/home-folder.md describes it, or with CATALOG__URL and
// STORAGE__URL, PostgreSQL and S3. The folder then holds only copies. Threads can share one.
class Home {
 public:
  // Opens `path`; if that is empty, SHEAF_HOME, else the XDG data folder. It is made on first use, private to its
  // owner, and its catalog is brought up to date.
  explicit Home(const std::string& path);

  const std::string& path() const { return path_; }  // Absolute.
  Catalog& catalog() { return catalog_; }
  Secrets& secrets() { return secrets_; }
  Storage& storage() const { return *storage_; }
  Clock& clock() const { return database_.clock(); }

  // Whether it is in PostgreSQL and S3.
  bool is_shared() const { return !catalog_url_.empty(); }
  const std::string& catalog_url() const { return catalog_url_; }

 private:
  std::string catalog_url_;
  std::string path_;
  Database database_;
  std::unique_ptr<Storage> storage_;
  Catalog catalog_;
  Secrets secrets_;
};

}  // namespace sheaf
