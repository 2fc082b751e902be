sheaf_library(xls HOT USES compound)
find_library(iconv_library iconv REQUIRED)
target_link_libraries(sheaf_xls PUBLIC ${iconv_library})
