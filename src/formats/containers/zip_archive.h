// Zip files, as xlsx, xlsb and ods use them. libzip reads the directory and ISA-L inflates.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "formats/containers/byte_stream.h"

struct zip;

namespace sheaf {

// Names are matched without regard to ASCII case or a leading slash, and a backslash counts as a slash.
// One thread uses an archive and its streams at a time.
class ZipArchive {
 public:
  // Up to this size, what is packed may pack as well as it likes: it is read in no time.
  static constexpr std::int64_t kRatioFreeBytes = 64 << 20;

  // Refuses a file that is cut short or damaged. The archive keeps the file open by itself.
  explicit ZipArchive(const File& file);

  // In UTF-8, with forward slashes.
  std::vector<std::string> names() const;

  bool contains(std::string_view name) const;
  // The size once inflated, as the directory states it; open() holds the part to it.
  std::int64_t size_of(std::string_view name) const;
  std::uint32_t checksum_of(std::string_view name) const;

  // Streams a part, whose length and CRC are checked at its end. A missing one is a damaged file. Each part counts
  // once towards the limit on inflated bytes. The stream must not outlive the archive.
  std::unique_ptr<ByteStream> open(std::string_view name);
  // The same for a part whose contents the reader keeps in memory, such as a list of sheets or styles.
  std::unique_ptr<ByteStream> open_small(std::string_view name);

 private:
  struct Entry {
    std::uint64_t index = 0;
    bool counted = false;
    bool repeated = false;
  };

  std::unique_ptr<zip, void (*)(zip*)> zip_;
  std::map<std::string, Entry> entries_;
  std::int64_t inflated_bytes_ = 0;
};

}  // namespace sheaf
