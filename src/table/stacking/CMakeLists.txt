sheaf_library(table_stacking HOT USES table_rules table_parquet)
