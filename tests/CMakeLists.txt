pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
diecast_target_options(test_support)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/runtime/src)
target_link_libraries(test_support PUBLIC diecast::static PkgConfig::CHECK)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               BINARY_DIR="${PROJECT_BINARY_DIR}")

# Each MODULE/test_NAME.c is a program, MODULE_NAME, and a test, MODULE.NAME.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(suite IN LISTS suites)
  string(REGEX REPLACE "^(.*)/test_(.*)\\.c$" "\\1.\\2" name ${suite})
  string(REPLACE "." "_" target ${name})
  add_executable(${target} ${suite})
  diecast_target_options(${target})
  target_link_libraries(${target} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${target})
endforeach()

# MODULE/extra.cmake adds what a module's suites need beyond that.
file(GLOB extras CONFIGURE_DEPENDS */extra.cmake)
foreach(extra IN LISTS extras)
  include(${extra})
endforeach()
