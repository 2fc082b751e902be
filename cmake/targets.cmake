# How every target of the project is compiled.

# Headers cost more than our code does, so each target is one translation unit that pays for them once.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_UNITY_BUILD_RELOCATABLE ON)
set(CMAKE_LINKER_TYPE MOLD)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -pthread)
add_link_options(-Wl,--as-needed)
if(SHEAF_WERROR)
  add_compile_options(-Werror)
endif()
if(SHEAF_SANITIZE)
  set(SHEAF_HOT_OPTIMIZATION -O1)
  set(SHEAF_OPTIMIZATION -O0)
  add_compile_options(-fsanitize=${SHEAF_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${SHEAF_SANITIZE})
endif()

# Precompiles cmake/precompiled.h. It is read from standard input, in the root folder, and not by
# target_precompile_headers(): so the result holds no path of the checkout, and ccache can serve one checkout from another.
function(sheaf_precompile level)
  get_directory_property(options COMPILE_OPTIONS)
  set(header ${PROJECT_SOURCE_DIR}/cmake/precompiled.h)
  set(result ${PROJECT_BINARY_DIR}/precompiled${level}.pch)
  add_custom_command(OUTPUT ${result} DEPENDS ${header} ${PROJECT_SOURCE_DIR}/environment.yml WORKING_DIRECTORY /
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++23 ${options} ${level} -c -Xclang -emit-pch -Xclang -fno-pch-timestamp
            -fpch-instantiate-templates -x c++-header - -o ${result} < ${header})
  add_custom_target(precompiled${level} DEPENDS ${result})
endfunction()
set(levels -O0 ${SHEAF_OPTIMIZATION} ${SHEAF_HOT_OPTIMIZATION})
list(REMOVE_DUPLICATES levels)
foreach(level ${levels})
  sheaf_precompile(${level})
endforeach()

# Compiles `target` at one of those levels.
function(sheaf_optimize target level)
  target_compile_options(${target} PRIVATE ${level})
  if(SHEAF_PRECOMPILE)
    target_compile_options(${target} PRIVATE "SHELL:-include-pch ${PROJECT_BINARY_DIR}/precompiled${level}.pch")
    add_dependencies(${target} precompiled${level})
  endif()
endfunction()

# Links `target` to libraries by their pkg-config names.
function(sheaf_link_packages target)
  foreach(package ${ARGN})
    if(NOT TARGET PkgConfig::${package})
      pkg_check_modules(${package} REQUIRED QUIET IMPORTED_TARGET GLOBAL ${package})
    endif()
    target_link_libraries(${target} PUBLIC PkgConfig::${package})
  endforeach()
endfunction()

# Stops the build when a file includes a header of a folder that comes later in the dependency order.
function(sheaf_check_includes)
  file(RELATIVE_PATH here ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX MATCH "^[^/]+" folder ${here})
  get_property(allowed GLOBAL PROPERTY sheaf_folders)
  foreach(source ${ARGN})
    file(STRINGS ${source} includes REGEX "^#include \"")
    foreach(line ${includes})
      string(REGEX REPLACE "^#include \"([^/\"]+).*" "\\1" used ${line})
      if(NOT used IN_LIST allowed)
        message(FATAL_ERROR "${source}: src/${folder} may not use ${used} (${line})")
      endif()
    endforeach()
  endforeach()
endfunction()

# Makes the library sheaf_<name> from the files of the current folder.
#   HOT       the folder works on every cell, and is compiled with SHEAF_HOT_OPTIMIZATION
#   WITH      subfolders whose files belong to it too
#   USES      other sheaf libraries, without the prefix
#   PACKAGES  outside libraries, by their pkg-config names
function(sheaf_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOT" "" "WITH;USES;PACKAGES")
  set(patterns *.cpp *.h)
  foreach(folder ${arg_WITH})
    list(APPEND patterns ${folder}/*.cpp ${folder}/*.h)
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  sheaf_check_includes(${sources})
  add_library(sheaf_${name} STATIC ${sources})
  target_include_directories(sheaf_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  list(TRANSFORM arg_USES PREPEND sheaf_)
  target_link_libraries(sheaf_${name} PUBLIC ${arg_USES})
  sheaf_link_packages(sheaf_${name} ${arg_PACKAGES})
  if(arg_HOT)
    sheaf_optimize(sheaf_${name} ${SHEAF_HOT_OPTIMIZATION})
    set_property(GLOBAL APPEND PROPERTY sheaf_hot_libraries sheaf_${name})
  else()
    sheaf_optimize(sheaf_${name} ${SHEAF_OPTIMIZATION})
  endif()
endfunction()
