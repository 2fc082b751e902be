#include "server/routes/tar.h"

#include <archive.h>
#include <archive_entry.h>

#include <stdexcept>
#include <utility>

#include "base/file.h"
#include "writers/local_output.h"

namespace sheaf::server {

TarWriter::TarWriter(ByteSink sink) : sink_(std::move(sink)), archive_(archive_write_new(), archive_write_free) {
  // GNU's format takes names and files of any length, and unlike pax it does not depend on the locale.
  archive_write_set_format_gnutar(archive_.get());
  const auto collect = [](archive*, void* pending, const void* bytes, std::size_t size) -> la_ssize_t {
    static_cast<std::string*>(pending)->append(static_cast<const char*>(bytes), size);
    return static_cast<la_ssize_t>(size);
  };
  flush(archive_write_open(archive_.get(), &pending_, nullptr, collect, nullptr));
}

void TarWriter::add(const std::string& path, Micros modified_at, const std::function<void(const ByteSink&)>& produce) {
  const File content = File::anonymous(temporary_folder());
  produce([&](std::string_view bytes) { content.write(bytes); });
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
  archive_entry_set_pathname(entry.get(), path.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
  archive_entry_set_size(entry.get(), content.size());
  archive_entry_set_mtime(entry.get(), modified_at / kSecond, 0);
  flush(archive_write_header(archive_.get(), entry.get()));
  copy_bytes(content,
             [&](std::string_view bytes) { flush(archive_write_data(archive_.get(), bytes.data(), bytes.size())); });
}

void TarWriter::finish() { flush(archive_write_close(archive_.get())); }

void TarWriter::flush(long result) {
  if (result < 0) throw std::runtime_error("libarchive could not write the archive");
  if (!pending_.empty()) sink_(std::exchange(pending_, {}));
}

}  // namespace sheaf::server
