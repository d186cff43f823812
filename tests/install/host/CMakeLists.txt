# Someone else's project, which check.sh builds in each way of getting Diecast.
cmake_minimum_required(VERSION 3.21)
project(host LANGUAGES C)

if(DIECAST_URL)
  include(FetchContent)
  FetchContent_Declare(diecast GIT_REPOSITORY ${DIECAST_URL} GIT_TAG main)
  FetchContent_MakeAvailable(diecast)
else()
  find_package(diecast 1.0 REQUIRED COMPONENTS inspect lua ${LINKAGE})
endif()

add_executable(host host.c)
diecast_host_plugins(host)

diecast_add_plugin(counting counting.c)
set_target_properties(counting PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_SOURCE_DIR}/project)
if(NOT DIECAST_URL)
  diecast_generate_header(counting PROJECT project OUTPUT components.h)
  add_executable(inspected inspected.c)
  target_link_libraries(inspected PRIVATE diecast::inspect)
  add_executable(scripted scripted.c)
  target_link_libraries(scripted PRIVATE diecast::lua)
endif()
