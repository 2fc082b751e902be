add_subdirectory(delta/parquet)
add_subdirectory(google/grid)
add_subdirectory(postgres/copy_format)
add_subdirectory(s3/bucket)

sheaf_library(connectors WITH * USES bucket copy_format delta_parquet grid net table writers PACKAGES re2 libcrypto libpq libssh)
