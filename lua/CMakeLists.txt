# diecast::lua. One set of objects makes both libraries.

pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv)
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
set(dependencies PkgConfig::LIBUV PkgConfig::LUA PkgConfig::UTF8PROC ${DIECAST_LIBM})

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(diecast_lua_objects OBJECT ${sources})
diecast_source_options(diecast_lua_objects)
set_target_properties(diecast_lua_objects PROPERTIES C_VISIBILITY_PRESET hidden
                                                     POSITION_INDEPENDENT_CODE ON)
# inspect/ is there for the struct that embedded files come in.
target_include_directories(diecast_lua_objects PRIVATE include ${PROJECT_SOURCE_DIR}/inspect
                           ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(diecast_lua_objects PRIVATE ${dependencies})
# Reading one field takes several calls into Lua's library.
target_compile_options(diecast_lua_objects PRIVATE $<$<PLATFORM_ID:Linux>:-fno-plt>)

include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
diecast_embed(diecast_lua_objects dc__lua_prelude BASE ${CMAKE_CURRENT_SOURCE_DIR}/prelude
              FILES views.lua tables.lua strings.lua control.lua descriptors.lua sandbox.lua)

foreach(kind IN ITEMS static shared)
  set(library diecast_lua_${kind})
  string(TOUPPER ${kind} type)
  add_library(${library} ${type} $<TARGET_OBJECTS:diecast_lua_objects>)
  add_library(diecast::lua_${kind} ALIAS ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME lua_${kind} OUTPUT_NAME diecast-lua)
  target_include_directories(${library} INTERFACE
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PUBLIC ${DIECAST_RUNTIME_${kind}} PRIVATE ${dependencies})
endforeach()
set_target_properties(diecast_lua_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH $ORIGIN)
set_target_properties(diecast_lua_static PROPERTIES OUTPUT_NAME diecast-lua${DIECAST_STATIC_SUFFIX})
add_library(diecast::lua ALIAS diecast_lua_${DIECAST_DEFAULT_KIND})
