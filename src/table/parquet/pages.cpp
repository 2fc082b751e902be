#include "table/parquet/pages.h"

#include <isa-l/crc.h>
#define ZSTD_STATIC_LINKING_ONLY  // For ZSTD_c_literalCompressionMode.
#include <zstd.h>

#include <new>

#include "table/parquet/encodings.h"

namespace sheaf {
namespace {

// A header is a struct in Thrift's compact protocol. A field starts with a byte that holds its type, and how much
// greater its number is than that of the field before.
constexpr char kNextInteger = 0x15;
constexpr char kDataPageStruct = 0x1C;        // Field 5, after the checksum in field 4.
constexpr char kDictionaryPageStruct = 0x3C;  // Field 7.
constexpr char kStructEnd = 0;

void append_integer_fields(std::string& header, std::initializer_list<std::int64_t> fields) {
  for (const std::int64_t field : fields) {
    header += kNextInteger;
    append_zigzag(header, field);
  }
}

}  // namespace

PageCompressor::PageCompressor() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!context_) throw std::bad_alloc();
  // Numbers have few long repeats, so a quick search for those and Huffman codes for the rest pack them both faster
  // and tighter than level 1 does.
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, -1);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_literalCompressionMode, ZSTD_ps_enable);
}

void PageCompressor::add_data_page(Pages& pages, std::string_view body, std::int64_t rows,
                                   parquet::Encoding::type encoding) {
  std::string header(1, kDataPageStruct);
  // The last two say how the levels of nulls and of lists are encoded.
  append_integer_fields(header, {rows, encoding, parquet::Encoding::RLE, parquet::Encoding::RLE});
  add(pages, body, parquet::PageType::DATA_PAGE, header);
  ++pages.encodings[encoding];
}

void PageCompressor::add_dictionary_page(Pages& pages, std::string_view body, std::int64_t values) {
  std::string header(1, kDictionaryPageStruct);
  append_integer_fields(header, {values, parquet::Encoding::PLAIN});
  add(pages, body, parquet::PageType::DICTIONARY_PAGE, header);
  ++pages.encodings[parquet::Encoding::PLAIN];
}

void PageCompressor::add(Pages& pages, std::string_view body, parquet::PageType::type type,
                         std::string_view own_header) {
  const std::size_t room = ZSTD_compressBound(body.size());
  compressed_.clear();
  const std::size_t size = ZSTD_compress2(context_.get(), extend(compressed_, room), room, body.data(), body.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // With this much room, nothing else can go wrong.
  const std::uint32_t checksum = crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(compressed_.data()), size);
  std::string header;
  append_integer_fields(header,
                        {type, std::ssize(body), static_cast<std::int64_t>(size), static_cast<std::int32_t>(checksum)});
  header.append(own_header).append(2, kStructEnd);
  pages.bytes.append(header).append(compressed_, 0, size);
  pages.uncompressed_size += std::ssize(header) + std::ssize(body);
}

}  // namespace sheaf
