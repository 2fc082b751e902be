// Where a datasource's rows come from. Files, a Google tab, an upload and a flow each implement this, and nothing above
// asks which. To a refresh, whatever is read as a whole is a "file": a tab and a query's result are one each.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/json.h"
#include "cells/a1.h"
#include "cells/workbook.h"
#include "connectors/file_store.h"
#include "table/stack.h"

namespace sheaf {

struct ConnectionAccess;
struct LocalAccess;
struct StoreAddress;
struct Found;
class Survey;

struct ListedFile {
  // Rows that come from no document, such as a query's, have no path. Without a time, the file gets that of the run
  // which first saw its tag.
  Item item;
  std::vector<Parameter> parameters;  // Its values of the variables.
};

struct SourceListing {
  std::vector<ListedFile> files;
  std::vector<std::string> searched;  // The path, once for each combination of the variables.
  Findings if_empty;                  // The error that says why there is no file.
  Findings notices;
  std::vector<Item> inputs;  // The other tables that it reads, each with its version as the tag.
};

struct MissingFile {
  std::vector<Parameter> parameters;  // Without those that only its name could have told.
  std::string path;                   // As it was looked for, if it was.
};

struct FileRequest {
  const Item& item;
  std::size_t index = 0;  // Among the files given to read_ahead().
  // Of the content that was last read from this file, if any.
  std::int64_t earlier_size = 0;
  std::string earlier_digest;
  std::string last_sheet;  // See ReadFileOptions.
};

struct ReadResult {
  enum class Status { read, gone, being_written };

  Status status = Status::read;
  std::string digest;      // Of the content as the source holds it.
  bool has_grown = false;  // It is the earlier content, followed by more lines.
};

struct SourceCells {
  std::unique_ptr<Workbook> workbook;
  std::string url;  // Where a person can open them, if anywhere.
};

class TableSource {
 public:
  struct Traits {
    bool has_cheap_tags = false;  // A file whose tag is as before need not be read.
    bool has_lasting_ids = true;
    bool renaming_keeps_time = true;
    unsigned concurrency = 1;
    std::string_view activity;  // What a progress bar says while it is read. By default it counts the files.
  };

  virtual ~TableSource() = default;

  virtual Traits traits() const = 0;
  // `last_id` is that of a file which the last run found under the same settings, or empty.
  virtual SourceListing list(const std::string& last_id) = 0;
  // Gives a listed file's parts to the sink. It is called on several threads at once. A fault of the file itself is a
  // bad_file Error.
  virtual ReadResult read(const FileRequest& request, PartSink& sink, const Effort& effort) = 0;
  // The cells at a finding's place as they are now; at least those within `window`. It needs no list().
  // An open window asks for the first rows, with their looks.
  virtual SourceCells cells(const Place& place, const CellRange& window) = 0;
  // In a preview: the sheets to choose from, as far as list() and read() have seen them.
  virtual std::vector<SheetInfo> sheets() const { return {}; }

  // The rest is for a source whose files come, go and change. It must be safe on traits().concurrency threads.

  // These are about to be read, in this order.
  virtual void read_ahead(const std::vector<Item>& /*files*/) {}
  // The tags that they have once they have been read; nothing for one that is gone.
  virtual std::vector<std::optional<std::string>> current_tags(const std::vector<Item>& files);
  // The file with this ID, wherever it is now; failing that, the one at `path`, if that is given.
  virtual std::optional<Item> look_up(const std::string& /*id*/, const std::string& /*path*/) { return std::nullopt; }
  // The values that list() would give a file at this path; nothing if it would not take one.
  virtual std::optional<std::vector<Parameter>> parameters_at(const std::string& /*path*/) const {
    return std::nullopt;
  }
  // Files that list() would have taken at some time since then, and no longer does.
  virtual std::vector<ListedFile> list_missed(Micros /*since*/) { return {}; }
  // The files that were expected, and that neither list() nor `also_found` has.
  virtual std::vector<MissingFile> missing(const std::vector<std::string>& /*also_found*/) const { return {}; }
  virtual bool is_broken_link(const std::string& /*path*/) { return false; }
};

// All that it refers to outlives the source.
struct SourceSetup {
  const Json& settings;  // The datasource's, checked.
  const ReadSettings& reading;
  const ConnectionAccess* connection;  // Null if it has none.
  const LocalAccess& local;            // For the sources in local_sources/.
  Clock& clock;
  Micros now = 0;  // The start of the run.
  std::optional<Micros> last_refresh;
  std::string scratch_folder;
  std::stop_token stop;
  bool is_preview = false;  // The first rows will do.
};

// What `connection browse` shows: each entry as JSON, and as a row of text.
struct Browsed {
  std::vector<std::string> heading;
  std::vector<std::vector<std::string>> rows;
  Json entries = Json::array();
};

// A time in UTC without its fraction of a second, as listings show it.
std::string to_the_second(Micros instant);

// A dataset by OpenLineage's conventions, so that other tools' events meet ours.
struct DatasetName {
  std::string space;
  std::string name;
};

struct SourceType {
  std::string_view name;
  std::string_view label;            // In a form, where a connection offers several types.
  std::string_view kind = "import";  // A datasource's `kind` in the API.
  std::string_view words;            // For messages: "a Google Sheet, which is chosen by spreadsheet and tab".
  Settings settings;                 // Its own. Giving the first of them is how a user chooses this type.
  std::vector<Needs> offers;         // Decides which of the shared settings apply.
  Audience audience = Audience::one_table;
  // Each file replaces the last, so what the first one proves about dates and decimals is saved as settings.
  bool saves_proofs = false;
  // Optional. Refuses, on saving, settings that cannot work. It sends no request.
  std::function<void(const Json& settings, Micros now)> check;
  std::function<std::unique_ptr<TableSource>(const SourceSetup&)> open;

  // The rest is for a type that reads through a connection.

  // What a diagram calls a datasource's source.
  std::function<std::string(const Json& settings)> title;
  std::function<DatasetName(const StoreAddress&, const Item& file, const std::string& sheet)> dataset;
  // `place` is empty for the top. `search` keeps the names that hold it, in any letter case.
  std::function<Browsed(const ConnectionAccess&, const std::string& place, const std::string& search,
                        const std::stop_token&)>
      browse;
  std::function<Found(const Survey&, const ConnectionAccess&, const std::stop_token&)> discover;

  std::string key() const { return std::string(settings.front().name); }
  bool has(Needs needs) const;
  // Whether a shared setting applies to it.
  bool takes(const Setting& setting) const { return has(setting.needs); }
};

}  // namespace sheaf
