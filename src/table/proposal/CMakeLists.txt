sheaf_library(table_proposal HOT USES table_sheet)
