# The benchmark is built only on request, and is no test: `./dev bench` runs it.
include(CheckCCompilerFlag)
include(CheckLanguage)

file(GLOB bench_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
add_executable(diecast_bench EXCLUDE_FROM_ALL ${bench_sources})
diecast_target_options(diecast_bench)
set_target_properties(diecast_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
pkg_check_modules(BENCH_CJSON REQUIRED IMPORTED_TARGET libcjson)
target_link_libraries(diecast_bench PRIVATE diecast::static PkgConfig::BENCH_CJSON)
if(TARGET diecast_cli)
  add_dependencies(diecast_bench diecast_cli)
endif()
target_compile_definitions(diecast_bench PRIVATE
                           BENCH_COMMAND="${PROJECT_BINARY_DIR}/diecast${CMAKE_EXECUTABLE_SUFFIX}")

if(DIECAST_WITH_LUA)
  pkg_check_modules(BENCH_LUA REQUIRED IMPORTED_TARGET ${LUA_MODULE_NAME})
  target_link_libraries(diecast_bench PRIVATE diecast::lua_static PkgConfig::BENCH_LUA)
  target_compile_definitions(diecast_bench PRIVATE BENCH_WITH_LUA)
endif()

check_c_compiler_flag(-march=native DIECAST_HAS_MARCH_NATIVE)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/native.c PROPERTIES COMPILE_OPTIONS
                            "-O3;$<$<BOOL:${DIECAST_HAS_MARCH_NATIVE}>:-march=native>")

find_path(ENTT_INCLUDE_DIR entt/entity/registry.hpp HINTS ENV CONDA_PREFIX PATH_SUFFIXES include)
if(ENTT_INCLUDE_DIR)
  check_language(CXX)
endif()
if(ENTT_INCLUDE_DIR AND CMAKE_CXX_COMPILER)
  enable_language(CXX)
  target_sources(diecast_bench PRIVATE ${CMAKE_CURRENT_LIST_DIR}/entt.cpp)
  target_include_directories(diecast_bench SYSTEM PRIVATE ${ENTT_INCLUDE_DIR})
  set_target_properties(diecast_bench PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
  target_compile_definitions(diecast_bench PRIVATE BENCH_WITH_ENTT)
endif()
