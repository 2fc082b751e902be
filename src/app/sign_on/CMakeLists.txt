sheaf_library(app_sign_on USES app)
