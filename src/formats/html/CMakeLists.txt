sheaf_library(html HOT USES containers PACKAGES libxml-2.0)
