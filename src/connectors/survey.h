// What the stages of one discovery share.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "app/connections/discover.h"
#include "connectors/sample.h"

namespace sheaf {

struct FoundTable {
  std::string name;  // Before collisions are settled.
  Json source;       // `path` and `sheet`, or `spreadsheet` and `tab`.
  const Datasource* known = nullptr;
  std::int64_t files = 1;
  std::vector<Column> columns;
  std::map<std::string, std::string> renames;
};

struct Found {
  std::vector<FoundTable> tables;
  std::vector<std::string> stale;
  Findings findings;
};

// Safe to share between threads.
class Survey {
 public:
  Survey(const Context& context, const Connection& connection, const DiscoveryRequest& request);

  const std::string& connection_name() const { return connection_name_; }
  const Json& given() const { return given_; }  // The reading settings alone.
  std::string option(const char* name) const { return options_.value(name, ""); }
  std::int64_t sample_files() const { return options_.value("sample_files", 5); }
  std::int64_t sample_rows() const { return options_.value("sample_rows", 10'000); }
  bool is_google() const { return is_google_; }
  void show(std::size_t done, std::size_t total) const;

  // The connection's own.
  const std::vector<Datasource>& datasources() const { return datasources_; }
  std::vector<const Datasource*> datasources_at(const std::string& path) const;
  // One that reads this path and sheet already, with the same range.
  const Datasource* reader_of(const Json& source) const;

  // What the table's datasource would have, but for `name` and `connection`.
  Json settings_of(const FoundTable& table) const;
  ReadSettings reading_of(const FoundTable& table) const;

  // Calls `read` with the table's settings. A file that Sheaf itself delivered has a column `_file`, which a datasource
  // refuses: a new table then gets a `rename` for it, and is read again.
  Sample sample(FoundTable& table, const std::function<Sample(const ReadSettings&)>& read) const;

 private:
  const DiscoveryRequest& request_;
  std::string connection_name_;
  bool is_google_;
  Json options_;
  Json given_ = Json::object();
  std::vector<Datasource> datasources_;
  std::multimap<std::string, const Datasource*> by_path_;
};

// The names of a table's folders, from the outermost, and then its own, joined as `crm_public__users`.
std::string table_name(const std::vector<std::string>& parts);

}  // namespace sheaf
