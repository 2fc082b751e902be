add_subdirectory(scans)

sheaf_library(contract USES contract_scans store sql)
