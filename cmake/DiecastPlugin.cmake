# Building plugins, and programs that load them.

# diecast_add_plugin(game game.c ...) builds libgame, for a manifest's "plugins". It does not link
# the library: its dc_ functions come from the program that loads it. A DLL must name where they
# come from, so on Windows plugins and their hosts both link diecast.dll.
function(diecast_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_include_directories(${name} PRIVATE
                             $<TARGET_PROPERTY:diecast::diecast,INTERFACE_INCLUDE_DIRECTORIES>)
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden
                                           PREFIX lib SUFFIX ${CMAKE_SHARED_LIBRARY_SUFFIX})
  target_link_libraries(${name} PRIVATE $<IF:$<BOOL:${WIN32}>,diecast::shared,m>)
  if(APPLE)
    target_link_options(${name} PRIVATE LINKER:-undefined,dynamic_lookup)
  elseif(UNIX)
    # A linker writes the id last, so the loader can tell that it has finished.
    target_link_options(${name} PRIVATE LINKER:--build-id)
  endif()
endfunction()

# diecast_host_plugins(app) links the program `app` with the library so that its plugins find the
# whole API in it, also the functions that the program itself never calls.
function(diecast_host_plugins target)
  get_target_property(type diecast::diecast TYPE)
  if(WIN32)
    set_target_properties(${target} PROPERTIES DIECAST_HOSTS_PLUGINS ON)
    target_link_libraries(${target} PRIVATE diecast::shared)
    return()
  endif()
  if(type STREQUAL "STATIC_LIBRARY")
    set(archive $<TARGET_FILE:diecast::diecast>)
    if(APPLE)
      target_link_options(${target} PRIVATE LINKER:-force_load,${archive})
    else()
      target_link_options(${target} PRIVATE LINKER:--whole-archive,${archive},--no-whole-archive)
    endif()
    set_target_properties(${target} PROPERTIES ENABLE_EXPORTS ON)
  endif()
  target_link_libraries(${target} PRIVATE diecast::diecast)
endfunction()
