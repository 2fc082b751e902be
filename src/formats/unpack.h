// Tables that come packed: in a gzip file, or several in a zip archive.
#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "formats/containers/zip_archive.h"

namespace sheaf {

// Whether a file with these first bytes is a zip archive, even an empty one.
bool starts_as_zip(std::string_view head);

// Whether the name ends in .gz or .zip.
bool is_packed_name(std::string_view path);

// The name of what a gzip file holds: "a.csv" for "a.csv.gz". Any other name stays as it is.
std::string_view without_gz(std::string_view path);

// The content of a gzip file, in a temporary file. A file that is not one is returned as it is.
File gunzipped(File file);

// A zip archive of files. What is unpacked from it counts towards the same limits as the parts of a workbook do.
class PackedFiles {
 public:
  // Nothing if the file is no zip archive, or is a workbook, which is one too.
  static std::optional<PackedFiles> open(const File& file);

  // In the order of their paths, without folders and without what macOS adds to an archive.
  const std::vector<std::string>& names() const { return names_; }
  // The same for files with the same bytes.
  std::string tag_of(const std::string& name) const {
    return std::to_string(zip_.size_of(name)) + "/" + std::to_string(zip_.checksum_of(name));
  }
  // Into a temporary file.
  File unpack(const std::string& name, const std::stop_token& stop);

 private:
  explicit PackedFiles(ZipArchive zip);

  ZipArchive zip_;
  std::vector<std::string> names_;
};

}  // namespace sheaf
