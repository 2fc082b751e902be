sheaf_library(contract_scans HOT USES table PACKAGES re2)
