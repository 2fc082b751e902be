#include "formats/containers/zip_archive.h"

#include <fcntl.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <unistd.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/containers/damage.h"

namespace sheaf {
namespace {

std::string entry_key(std::string_view name) {
  std::string key = ascii_lower(name);
  std::ranges::replace(key, '\\', '/');
  return key.starts_with('/') ? key.substr(1) : key;
}

[[noreturn]] void refuse_part(std::string_view name, const std::string& problem) {
  fail_damaged("its part " + in_quotes(name) + " " + problem);
}

// APPNOTE 4.3.16: the record that ends an archive has 22 bytes.
bool ends_within_last_record(const File& file) {
  std::array<char, 21> tail{};
  file.read_at(std::max<std::int64_t>(file.size() - std::ssize(tail), 0), tail);
  return std::string_view(tail).contains("PK\5\6");
}

zip_t* open_directory(const File& file) {
  const int descriptor = fcntl(file.descriptor(), F_DUPFD_CLOEXEC, 0);  // libzip closes the one that it is given.
  if (descriptor < 0) fail_system("read " + file.path());
  int code = 0;
  if (zip_t* archive = zip_fdopen(descriptor, 0, &code)) return archive;
  close(descriptor);
  if (code == ZIP_ER_NOZIP || code == ZIP_ER_TRUNCATED_ZIP || ends_within_last_record(file)) fail_truncated();
  fail_damaged("its list of parts cannot be read");
}

zip_stat_t describe_entry(zip_t* archive, std::uint64_t index, std::string_view name) {
  zip_stat_t entry;
  if (zip_stat_index(archive, index, 0, &entry) != 0 || entry.size > std::uint64_t{1} << 60) {
    refuse_part(name, "is listed wrongly");
  }
  return entry;
}

using ZipFile = std::unique_ptr<zip_file_t, int (*)(zip_file_t*)>;

// A part's bytes, held to the length and CRC that the directory states.
class ZipPart : public ByteStream {
 public:
  ZipPart(ZipFile file, const zip_stat_t& entry, std::string_view name, bool inflate)
      : file_(std::move(file)), name_(name), size_(entry.size), crc_(entry.crc), inflate_(inflate) {
    isal_inflate_init(&state_);
  }

  std::size_t read(std::span<char> into) override {
    const std::size_t size = inflate_ ? inflate(into) : read_raw(into.data(), into.size());
    size_so_far_ += size;
    crc_so_far_ = crc32_gzip_refl(crc_so_far_, reinterpret_cast<const unsigned char*>(into.data()), size);
    const bool ended = size < into.size();
    if (size_so_far_ > size_ || (ended && size_so_far_ < size_)) refuse_part(name_, "is not of the length it states");
    if (size_so_far_ == size_ && crc_so_far_ != crc_) refuse_part(name_, "fails its checksum");
    return size;
  }

 private:
  std::size_t read_raw(void* into, std::size_t size) {
    const zip_int64_t got = zip_fread(file_.get(), into, size);
    if (got < 0) refuse_part(name_, "cannot be read (" + std::string(zip_file_strerror(file_.get())) + ")");
    return static_cast<std::size_t>(got);
  }

  std::size_t inflate(std::span<char> into) {
    state_.next_out = reinterpret_cast<std::uint8_t*>(into.data());
    state_.avail_out = static_cast<std::uint32_t>(into.size());
    while (state_.avail_out > 0 && state_.block_state != ISAL_BLOCK_FINISH) {
      if (state_.avail_in == 0) {
        state_.next_in = input_.data();
        state_.avail_in = static_cast<std::uint32_t>(read_raw(input_.data(), input_.size()));
      }
      const auto before = std::pair(state_.avail_in, state_.avail_out);
      const bool valid = isal_inflate(&state_) == ISAL_DECOMP_OK;
      const bool stuck = before == std::pair(state_.avail_in, state_.avail_out);
      if (!valid || (stuck && state_.block_state != ISAL_BLOCK_FINISH)) refuse_part(name_, "cannot be unpacked");
    }
    return into.size() - state_.avail_out;
  }

  ZipFile file_;
  std::string name_;
  std::uint64_t size_;
  std::uint32_t crc_;
  bool inflate_;
  std::uint64_t size_so_far_ = 0;
  std::uint32_t crc_so_far_ = 0;
  inflate_state state_;
  std::array<std::uint8_t, 64 << 10> input_;
};

}  // namespace

ZipArchive::ZipArchive(const File& file) : zip_(open_directory(file), zip_discard) {
  const zip_int64_t count = zip_get_num_entries(zip_.get(), 0);
  for (std::uint64_t index = 0; std::cmp_less(index, count); ++index) {
    const char* name = zip_get_name(zip_.get(), index, ZIP_FL_ENC_GUESS);
    if (name == nullptr) continue;
    const auto [entry, fresh] = entries_.try_emplace(entry_key(name), Entry{.index = index});
    if (!fresh) entry->second.repeated = true;
  }
}

std::vector<std::string> ZipArchive::names() const {
  std::vector<std::string> names;
  for (const auto& [key, entry] : entries_) {
    std::string& name = names.emplace_back(zip_get_name(zip_.get(), entry.index, ZIP_FL_ENC_GUESS));
    std::ranges::replace(name, '\\', '/');
    name.erase(0, name.size() - key.size());
  }
  return names;
}

bool ZipArchive::contains(std::string_view name) const { return entries_.contains(entry_key(name)); }

std::int64_t ZipArchive::size_of(std::string_view name) const {
  const auto found = entries_.find(entry_key(name));
  if (found == entries_.end()) refuse_part(name, "is missing");
  return static_cast<std::int64_t>(describe_entry(zip_.get(), found->second.index, name).size);
}

std::uint32_t ZipArchive::checksum_of(std::string_view name) const {
  return describe_entry(zip_.get(), entries_.at(entry_key(name)).index, name).crc;
}

std::unique_ptr<ByteStream> ZipArchive::open(std::string_view name) {
  const std::int64_t size = size_of(name);
  Entry& entry = entries_.at(entry_key(name));
  if (entry.repeated) refuse_part(name, "is there twice");
  const zip_stat_t stated = describe_entry(zip_.get(), entry.index, name);
  if (stated.encryption_method != ZIP_EM_NONE) fail_encrypted();
  if (!entry.counted) {
    limits().inflated_bytes.check(inflated_bytes_ + size, "the unpacked size of the file");
    if (size > kRatioFreeBytes) {
      const auto ratio = static_cast<std::int64_t>(stated.size / std::max<std::uint64_t>(stated.comp_size, 1));
      limits().inflation_ratio.check(ratio, "the ratio of the file's unpacked size to its packed size");
    }
    inflated_bytes_ += size;
    entry.counted = true;
  }
  const bool deflated = stated.comp_method == ZIP_CM_DEFLATE;
  ZipFile file(zip_fopen_index(zip_.get(), entry.index, deflated ? ZIP_FL_COMPRESSED : 0), zip_fclose);
  if (!file) refuse_part(name, "cannot be read (" + std::string(zip_strerror(zip_.get())) + ")");
  return std::make_unique<ZipPart>(std::move(file), stated, name, deflated);
}

std::unique_ptr<ByteStream> ZipArchive::open_small(std::string_view name) {
  limits().index_part_bytes.check(size_of(name), "the size of the workbook's list of sheets, names or styles");
  return open(name);
}

}  // namespace sheaf
