# A shipped game, which leaves out the watcher and the plugin loader unless it is told otherwise.
cmake_minimum_required(VERSION 3.21)
project(lean C)

option(DIECAST_WITH_WATCHER "" OFF)
option(DIECAST_WITH_PLUGINS "" OFF)
set(DIECAST_WERROR ON)
add_subdirectory(${DIECAST_SOURCE} diecast EXCLUDE_FROM_ALL)

# All of the library must do without them, and not only the part that this host calls.
target_link_options(diecast_shared PRIVATE LINKER:--no-undefined)

add_executable(lean lean.c)
add_dependencies(lean diecast_shared)
target_link_libraries(lean PRIVATE diecast::diecast)
