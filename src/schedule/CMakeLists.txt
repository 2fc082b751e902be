sheaf_library(schedule USES connectors)
