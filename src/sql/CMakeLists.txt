sheaf_library(sql USES table PACKAGES adbc-driver-manager re2)
