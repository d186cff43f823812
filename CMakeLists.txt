cmake_minimum_required(VERSION 3.21)
project(diecast VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "A data-driven prefab runtime with hot reload")

option(DIECAST_BUILD_CLI "Build the diecast command" ${PROJECT_IS_TOP_LEVEL})
option(DIECAST_BUILD_TESTS "Build the Check suites" ${PROJECT_IS_TOP_LEVEL})
option(DIECAST_WITH_PCRE2 "Support JSON Schema's `pattern` through PCRE2" ON)
option(DIECAST_WERROR "Treat warnings as errors" OFF)
set(DIECAST_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})

include(cmake/Options.cmake)
include(cmake/DiecastPlugin.cmake)
find_package(PkgConfig REQUIRED)

add_subdirectory(runtime)
if(DIECAST_BUILD_CLI)
  add_subdirectory(cli)
endif()
if(DIECAST_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
