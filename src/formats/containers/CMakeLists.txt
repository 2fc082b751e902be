sheaf_library(containers HOT USES cells PACKAGES libzip libisal expat simdutf)
find_library(iconv_library iconv REQUIRED)
target_link_libraries(sheaf_containers PUBLIC ${iconv_library})
