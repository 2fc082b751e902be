#include "formats/unpack.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/containers/damage.h"
#include "formats/ods/ods.h"

namespace sheaf {
namespace {

constexpr std::size_t kUnpackBlockBytes = 256 << 10;

std::string signature_of(const File& file) {
  std::string head(4, '\0');
  file.read_at(0, head);
  return head;
}

std::uint8_t* as_bytes(std::string& text) { return reinterpret_cast<std::uint8_t*>(text.data()); }

}  // namespace

bool starts_as_zip(std::string_view head) { return head.starts_with("PK\3\4") || head.starts_with("PK\5\6"); }

bool is_packed_name(std::string_view path) { return file_extension(path) == "gz" || file_extension(path) == "zip"; }

std::string_view without_gz(std::string_view path) {
  return file_extension(path) == "gz" ? path.substr(0, path.size() - 3) : path;
}

// RFC 1952. A file may be several members, one after another, as `cat a.gz b.gz` makes it.
File gunzipped(File file) {
  if (!signature_of(file).starts_with("\x1F\x8B")) return file;
  File content = File::anonymous(temporary_folder());
  const std::int64_t packed = file.size();
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_GZIP;
  std::string input(kUnpackBlockBytes, '\0');
  std::string output(kUnpackBlockBytes, '\0');
  std::int64_t offset = 0;
  std::int64_t unpacked = 0;
  while (state->block_state != ISAL_BLOCK_FINISH || state->avail_in > 0 || offset < packed) {
    if (state->avail_in == 0) {
      state->next_in = as_bytes(input);
      state->avail_in = static_cast<std::uint32_t>(file.read_at(offset, input));
      offset += state->avail_in;
    }
    if (state->block_state == ISAL_BLOCK_FINISH) {
      isal_inflate_reset(state.get());
      state->crc_flag = ISAL_GZIP;
    }
    state->next_out = as_bytes(output);
    state->avail_out = kUnpackBlockBytes;
    const std::uint32_t available = state->avail_in;
    if (isal_inflate(state.get()) != ISAL_DECOMP_OK) fail_damaged("it cannot be unpacked, or fails its checksum");
    const std::size_t size = kUnpackBlockBytes - state->avail_out;
    if (size == 0 && available == state->avail_in && state->block_state != ISAL_BLOCK_FINISH) fail_truncated();
    unpacked += static_cast<std::int64_t>(size);
    limits().file_bytes.check(unpacked, "the unpacked size of the file");
    if (unpacked > ZipArchive::kRatioFreeBytes)
      limits().inflation_ratio.check(unpacked / packed, "the ratio of the file's unpacked size to its packed size");
    content.write({output.data(), size});
  }
  return content;
}

std::optional<PackedFiles> PackedFiles::open(const File& file) {
  if (!starts_as_zip(signature_of(file))) return std::nullopt;
  ZipArchive zip(file);
  if (zip.contains("[Content_Types].xml") || zip.contains("xl/workbook.xml") || is_open_document(zip))
    return std::nullopt;
  return PackedFiles(std::move(zip));
}

PackedFiles::PackedFiles(ZipArchive zip) : zip_(std::move(zip)), names_(zip_.names()) {
  std::erase_if(names_, [](const std::string& name) {
    return name.ends_with('/') || name.starts_with("__MACOSX/") || file_name(name).starts_with('.');
  });
  Limit files = limits().files;
  files.of_one_file = true;
  files.check(std::ssize(names_), "the number of files in the archive");
  std::ranges::sort(names_, path_less);
}

File PackedFiles::unpack(const std::string& name, const std::stop_token& stop) {
  limits().file_bytes.check(zip_.size_of(name), "the unpacked size of the file");
  const auto stream = zip_.open(name);
  File content = File::anonymous(temporary_folder());
  std::string block(kUnpackBlockBytes, '\0');
  for (std::size_t size = block.size(); size == block.size();) {
    throw_if_cancelled(stop);
    size = stream->read(block);
    content.write({block.data(), size});
  }
  return content;
}

}  // namespace sheaf
