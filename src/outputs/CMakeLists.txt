add_subdirectory(notify)

sheaf_library(outputs USES refresh)
