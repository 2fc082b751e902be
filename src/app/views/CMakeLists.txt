sheaf_library(app_views USES app_jobs app_notify app_sql)
