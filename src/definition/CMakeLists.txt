sheaf_library(definition USES contract local_sources schedule)
