sheaf_library(xlsb HOT USES biff)
