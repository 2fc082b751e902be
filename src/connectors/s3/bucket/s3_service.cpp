#include "connectors/s3/bucket/s3_service.h"

#include <arrow/filesystem/s3fs.h>

#include <tuple>

#include "connectors/s3/bucket/cancellable_http.h"
#include "table/arrow_result.h"

namespace sheaf {

void start_s3() {
  struct Runtime {
    Runtime() {
      require(arrow::fs::InitializeS3({.log_level = arrow::fs::S3LogLevel::Off}), "start the S3 client");
      use_cancellable_http();
    }
    ~Runtime() { std::ignore = arrow::fs::FinalizeS3(); }
  };
  static const Runtime runtime;
}

}  // namespace sheaf
