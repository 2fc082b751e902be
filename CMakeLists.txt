cmake_minimum_required(VERSION 4.0)
project(sheaf VERSION 0.2.0 LANGUAGES CXX)

option(SHEAF_WERROR "Treat compiler warnings as errors" OFF)
option(SHEAF_FUZZ "Build the libFuzzer targets" OFF)
set(SHEAF_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")
set(SHEAF_HOT_OPTIMIZATION -O2 CACHE STRING "For the libraries that work on every cell")
set(SHEAF_OPTIMIZATION -O1 CACHE STRING "For all the others")
option(SHEAF_PRECOMPILE "Use the precompiled header" ON)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/targets.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# In dependency order: a folder may use only those before it.
foreach(folder base cells formats table writers net connectors store sql local_sources schedule contract history
               definition refresh outputs app server cli)
  set_property(GLOBAL APPEND PROPERTY sheaf_folders ${folder})
  add_subdirectory(src/${folder})
endforeach()

enable_testing()
add_subdirectory(tests/unit EXCLUDE_FROM_ALL)
if(SHEAF_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
