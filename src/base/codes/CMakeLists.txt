sheaf_library(codes)
