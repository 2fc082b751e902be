sheaf_library(ods HOT USES containers)
