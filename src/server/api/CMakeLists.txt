sheaf_library(server_api USES app_jobs app_sign_on codes)
