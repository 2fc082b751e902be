sheaf_library(copy_format HOT USES table)
