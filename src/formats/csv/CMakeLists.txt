sheaf_library(csv HOT USES containers)
