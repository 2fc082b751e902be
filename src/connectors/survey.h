// What a SourceType needs to discover the tables of a connection, and what it gives back.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "connectors/sample.h"
#include "connectors/table_source.h"

namespace sheaf {

// A datasource that already reads through the connection.
struct ExistingTable {
  std::string name;
  Json settings;
  std::function<std::string()> last_id;  // What a refresh would give TableSource::list(). It reads a stored file.
};

// Counts the sampled files or spreadsheets.
using SurveyProgress = std::function<void(std::int64_t done, std::int64_t total)>;

struct FoundTable {
  std::string name;  // Before collisions are settled.
  Json source;       // `path` and `sheet`, or `spreadsheet` and `tab`.
  const ExistingTable* known = nullptr;
  std::int64_t files = 1;
  std::vector<Column> columns;
  Json reading = Json::object();  // The settings that its samples call for: a layout, and what they prove.
};

struct Found {
  std::vector<FoundTable> tables;
  std::vector<std::string> stale;
  Findings findings;
  const char* advice = "";  // The remedy if there are no tables.

  void add(Found more);
  // A sheet without rows is no table, and makes a datasource that reads it stale.
  void add_sheet(FoundTable table, const Sample& sample);
};

// Safe to share between threads.
class Survey {
 public:
  // `options` are the checked settings of the discovery. `progress` is optional.
  Survey(const SourceType& type, Json options, std::vector<ExistingTable> datasources, SurveyProgress progress);

  const Json& given() const { return given_; }  // The reading settings alone.
  std::string option(const char* name) const { return options_.value(name, ""); }
  std::int64_t sample_files() const { return options_.value("sample_files", 5); }
  std::int64_t sample_rows() const { return options_.value("sample_rows", 10'000); }
  void show(std::size_t done, std::size_t total) const;

  // The connection's own.
  const std::vector<ExistingTable>& datasources() const { return datasources_; }
  std::vector<const ExistingTable*> datasources_at(const std::string& path) const;
  // One that reads this path and sheet already, with the same range.
  const ExistingTable* reader_of(const Json& source) const;

  // What the table's datasource would have, but for `name` and `connection`.
  Json settings_of(const FoundTable& table) const;
  ReadSettings reading_of(const FoundTable& table) const;

  // Calls `read` with the table's settings. A new table that is refused is read again with what cures that: a proposed
  // layout, or a `rename` for the column `_file` of a file that Sheaf itself delivered.
  Sample sample(FoundTable& table, const std::function<Sample(const ReadSettings&)>& read) const;

 private:
  const SourceType& type_;
  SurveyProgress progress_;
  Json options_;
  Json given_ = Json::object();
  std::vector<ExistingTable> datasources_;
  std::multimap<std::string, const ExistingTable*> by_path_;
};

// Gives the table its columns and, if it is new, the settings that its samples prove.
void describe_table(FoundTable& table, const std::vector<Sample>& samples);

// The names of a table's folders, from the outermost, and then its own, joined as `crm_public__users`.
std::string table_name(const std::vector<std::string>& parts);

}  // namespace sheaf
