add_subdirectory(codes)
sheaf_library(base HOT PACKAGES fmt libutf8proc libxxhash simdutf)
target_link_libraries(sheaf_base PUBLIC Threads::Threads)
