sheaf_library(schedule USES base)
