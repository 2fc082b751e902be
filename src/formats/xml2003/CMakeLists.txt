sheaf_library(xml2003 HOT USES containers)
