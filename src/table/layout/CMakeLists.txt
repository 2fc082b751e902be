sheaf_library(table_layout HOT USES table_rules table_totals)
