# The AWS SDK is the one that Arrow loads. Its pkg-config files would switch exceptions off.
find_library(aws_s3_library aws-cpp-sdk-s3 REQUIRED)
find_library(aws_core_library aws-cpp-sdk-core REQUIRED)
find_library(aws_crt_library aws-crt-cpp REQUIRED)
sheaf_library(bucket USES net table_parts)
target_link_libraries(sheaf_bucket PRIVATE ${aws_s3_library} ${aws_core_library} ${aws_crt_library})
