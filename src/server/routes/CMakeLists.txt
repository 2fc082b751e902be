sheaf_library(server_routes USES server_api app_contracts app_notify app_sql app_views PACKAGES libarchive)
