sheaf_library(table_totals HOT USES table_rules)
