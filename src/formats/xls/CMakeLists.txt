sheaf_library(xls HOT USES compound)
