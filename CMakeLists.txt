cmake_minimum_required(VERSION 3.22)
project(tmix VERSION 0.2.0 DESCRIPTION "Exact analysis of finite Markov chains" LANGUAGES CXX)

option(TMIX_BUILD_APPS "Build the tmix command" ${PROJECT_IS_TOP_LEVEL})
option(TMIX_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TMIX_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${TMIX_WARNINGS_AS_ERRORS}>:-Werror>)
# GCC 12 reports overlaps inside std::string that cannot happen (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

add_subdirectory(lib)
if(TMIX_BUILD_APPS)
  add_subdirectory(apps)
endif()
if(TMIX_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(apps/examples)
endif()
