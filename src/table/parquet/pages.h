#pragma once

#include <parquet/types.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;

namespace sheaf {

// Pages as a file holds them: each is a header with a checksum, and then its compressed bytes.
struct Pages {
  std::string bytes;
  std::int64_t uncompressed_size = 0;
  std::map<parquet::Encoding::type, std::int32_t> encodings;  // How many pages have each.
};

// One serves all the columns of a file, since its tables are large.
class PageCompressor {
 public:
  PageCompressor();

  void add_data_page(Pages& pages, std::string_view body, std::int64_t rows, parquet::Encoding::type encoding);
  void add_dictionary_page(Pages& pages, std::string_view body, std::int64_t values);

 private:
  void add(Pages& pages, std::string_view body, parquet::PageType::type type, std::string_view own_header);

  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
  std::string compressed_;
};

}  // namespace sheaf
