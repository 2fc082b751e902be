sheaf_library(app WITH accounts connections datasources files flows runs
              USES notify outputs PACKAGES libsodium yaml-cpp)

add_subdirectory(jobs)
add_subdirectory(contracts)
add_subdirectory(notify)
add_subdirectory(operations)
add_subdirectory(sql)
add_subdirectory(views)
add_subdirectory(sign_on)
