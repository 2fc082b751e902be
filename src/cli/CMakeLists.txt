add_subdirectory(parser)
sheaf_library(cli WITH commands USES server app_operations cli_parser)
target_compile_definitions(sheaf_cli PRIVATE SHEAF_VERSION="${PROJECT_VERSION}")

add_executable(sheaf main.cpp)
# The first copy of an inline function is the one that is kept, so the optimised libraries come first. At start-up symbols
# are looked for in this order too, and the standard libraries are asked for most.
get_property(hot_libraries GLOBAL PROPERTY sheaf_hot_libraries)
target_link_libraries(sheaf PRIVATE stdc++ c ${hot_libraries} sheaf_cli)
