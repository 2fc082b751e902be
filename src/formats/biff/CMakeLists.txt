sheaf_library(biff HOT USES containers PACKAGES simdutf)
