pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

if(CMAKE_CROSSCOMPILING_EMULATOR)
  include(cross/python.cmake)
endif()
if(WIN32)
  include(windows/posix.cmake)
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
diecast_target_options(test_support)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/runtime/src)
target_link_libraries(test_support PUBLIC ${DIECAST_RUNTIME_static} PkgConfig::CHECK
                                   PRIVATE PkgConfig::LIBUV)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               BINARY_DIR="${PROJECT_BINARY_DIR}")

# Each MODULE/test_NAME.c is a program, MODULE_NAME, and a test, MODULE.NAME.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
list(REMOVE_ITEM suites ${posix_suites})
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
  cmake_path(GET extra PARENT_PATH module)
  cmake_path(GET module FILENAME module)
  if(NOT module IN_LIST posix_modules)
    include(${extra})
  endif()
endforeach()

# The longest start first, so that none runs on alone at the end.
foreach(name IN ITEMS reload.properties examples.towers lua.faults cli.messages world.watch)
  if(TEST ${name})
    set_property(TEST ${name} PROPERTY COST 100)
  endif()
endforeach()
