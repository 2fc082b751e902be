sheaf_library(local_sources USES store sql)
