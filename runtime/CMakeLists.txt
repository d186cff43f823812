# One set of objects makes both libraries.

option(DIECAST_WITH_WATCHER "Let dc_world_watch watch files" ON)
option(DIECAST_WITH_PLUGINS "Load the plugins that a manifest names" ON)

find_package(Threads REQUIRED)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv)
set(dependencies PkgConfig::CJSON PkgConfig::LIBUV Threads::Threads ${DIECAST_LIBM} ${CMAKE_DL_LIBS})
if(DIECAST_WITH_PCRE2)
  pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
  list(APPEND dependencies PkgConfig::PCRE2)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
if(NOT DIECAST_WITH_WATCHER)
  list(FILTER sources EXCLUDE REGEX "/os/(snapshot|watcher)\\.c$")
endif()
if(NOT DIECAST_WITH_PLUGINS)
  list(FILTER sources EXCLUDE REGEX "/os/(elf|library|loader|pe)\\.c$")
endif()
add_library(diecast_objects OBJECT ${sources})
diecast_source_options(diecast_objects)
set_target_properties(diecast_objects PROPERTIES C_VISIBILITY_PRESET hidden
                                                 POSITION_INDEPENDENT_CODE ON)
target_include_directories(diecast_objects PRIVATE include src)
target_link_libraries(diecast_objects PRIVATE ${dependencies})
target_compile_definitions(diecast_objects PRIVATE
                           $<$<BOOL:${DIECAST_WITH_PCRE2}>:DIECAST_WITH_PCRE2>
                           $<$<NOT:$<BOOL:${DIECAST_WITH_PLUGINS}>>:DIECAST_WITHOUT_PLUGINS>
                           $<$<NOT:$<BOOL:${DIECAST_WITH_WATCHER}>>:DIECAST_WITHOUT_WATCHER>)
# Lets one public function be inlined into another.
target_compile_options(diecast_objects PRIVATE $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)

add_library(diecast_static STATIC $<TARGET_OBJECTS:diecast_objects>)
set_target_properties(diecast_static PROPERTIES EXPORT_NAME static
                                                OUTPUT_NAME diecast${DIECAST_STATIC_SUFFIX})

add_library(diecast_shared SHARED $<TARGET_OBJECTS:diecast_objects>)
set_target_properties(diecast_shared PROPERTIES EXPORT_NAME shared OUTPUT_NAME diecast
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

foreach(library IN ITEMS diecast_static diecast_shared)
  target_include_directories(${library} INTERFACE
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${dependencies})
endforeach()

add_library(diecast ALIAS diecast_${DIECAST_DEFAULT_KIND})
add_library(diecast::diecast ALIAS diecast_${DIECAST_DEFAULT_KIND})
add_library(diecast::static ALIAS diecast_static)
add_library(diecast::shared ALIAS diecast_shared)
