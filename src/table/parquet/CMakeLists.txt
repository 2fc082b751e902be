sheaf_library(table_parquet HOT USES table_parts PACKAGES libzstd libisal)
