sheaf_library(server_api USES app_jobs codes)
