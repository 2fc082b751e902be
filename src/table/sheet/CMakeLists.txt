sheaf_library(table_sheet HOT USES table_rules table_totals table_layout)
