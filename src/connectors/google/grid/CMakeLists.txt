sheaf_library(grid HOT USES containers PACKAGES simdjson)
