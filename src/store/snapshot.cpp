#include "store/snapshot.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "store/snapshots.h"
#include "writers/local_output.h"

namespace sheaf {
namespace {

// Versions of 0.1.0 have no checksum of the file. Decoding them checks that of each page.
bool decodes_as(const std::string& path, const Version& version, const std::stop_token& stop) {
  const TableFile table(path);
  table.read(0, table.rows(), [&](const auto& /*batch*/) { throw_if_cancelled(stop); });
  return table.rows() == version.rows &&
         std::ranges::equal(table.columns(), version.columns, {}, &Column::name, &Column::name);
}

}  // namespace

void verify_snapshot(const std::string& path, const Version& version, const std::stop_token& stop) {
  std::string fault = "it is not the file that was published";
  try {
    if (version.checksum.empty() ? decodes_as(path, version, stop)
                                 : content_digest(File::open(path), stop) == version.checksum) {
      return;
    }
  } catch (const Error& error) {
    if (error.failure() == Failure::cancelled) throw;
    fault = error.what();
  }
  fail_damaged_snapshot(fmt::format("the snapshot {} of version {} is damaged ({})", path, version.number, fault));
}

Snapshot::Snapshot(Home& home, Datasource datasource, std::int64_t version, std::stop_token stop)
    : home_(home),
      datasource_(std::move(datasource)),
      stop_(std::move(stop)),
      version_(History(home.catalog(), datasource_).version(version)),
      path_(stored_file(home, datasource_, version_.snapshot, stop_)) {
  try {
    verify_snapshot(path_, version_, stop_);
  } catch (const Error&) {
    if (!home.is_shared() || stop_.stop_requested()) throw;
    // The fault may be in this machine's copy alone.
    ::unlink(path_.c_str());
    verify_snapshot(stored_file(home, datasource_, version_.snapshot, stop_), version_, stop_);
  }
}

// A run that changes no row still learns where they have moved, and saves that as the datasource's own manifest.
Manifest Snapshot::manifest() const {
  const bool is_current = datasource_.version == version_.number;
  return read_manifest(stored_file(home_, datasource_, is_current ? datasource_.manifest : version_.manifest, stop_));
}

}  // namespace sheaf
