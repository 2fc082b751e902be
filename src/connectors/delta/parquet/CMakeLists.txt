sheaf_library(delta_parquet HOT USES table)
