sheaf_library(refresh USES definition history)
