sheaf_library(compound HOT USES biff)
