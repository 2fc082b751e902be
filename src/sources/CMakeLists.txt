add_subdirectory(google/grid)
add_subdirectory(postgres/copy_format)
add_subdirectory(s3/bucket)

sheaf_library(sources USES bucket copy_format grid net table writers PACKAGES libcrypto libpq libssh)
file(GLOB connectors CONFIGURE_DEPENDS folder/*.cpp google/*.cpp postgres/*.cpp s3/*.cpp sftp/*.cpp sharepoint/*.cpp)
sheaf_check_includes(${connectors})
target_sources(sheaf_sources PRIVATE ${connectors})
