sheaf_library(history USES store)
