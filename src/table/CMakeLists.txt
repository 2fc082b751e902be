sheaf_library(table_parts HOT USES formats PACKAGES arrow parquet re2)
add_subdirectory(rules)
add_subdirectory(totals)
add_subdirectory(layout)
add_subdirectory(sheet)
add_subdirectory(stacking)

add_library(sheaf_table INTERFACE)
target_link_libraries(sheaf_table INTERFACE sheaf_table_sheet sheaf_table_stacking)
