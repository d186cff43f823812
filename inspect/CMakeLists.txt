# diecast::inspect. One set of objects makes both libraries.

pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.74)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
set(dependencies PkgConfig::CJSON PkgConfig::LIBUV PkgConfig::MICROHTTPD PkgConfig::UTF8PROC
                 ${DIECAST_LIBM})

file(GLOB sources CONFIGURE_DEPENDS scenario/*.c shared/*.c src/*.c)
add_library(diecast_inspect_objects OBJECT ${sources})
diecast_source_options(diecast_inspect_objects)
set_target_properties(diecast_inspect_objects PROPERTIES C_VISIBILITY_PRESET hidden
                                                         POSITION_INDEPENDENT_CODE ON)
target_include_directories(diecast_inspect_objects PRIVATE . include
                           ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(diecast_inspect_objects PRIVATE ${dependencies})

include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${page} ${page}/*.js)
diecast_embed(diecast_inspect_objects dc__inspector_page BASE ${page}
              FILES index.html style.css icon.svg ${modules})
diecast_embed(diecast_inspect_objects dc__rpc_schemas BASE ${CMAKE_CURRENT_SOURCE_DIR}/src
              FILES params.json)
diecast_embed(diecast_inspect_objects dc__scenario_schema BASE ${CMAKE_CURRENT_SOURCE_DIR}/scenario
              FILES scenario.schema.json)

foreach(kind IN ITEMS static shared)
  set(library diecast_inspect_${kind})
  string(TOUPPER ${kind} type)
  add_library(${library} ${type} $<TARGET_OBJECTS:diecast_inspect_objects>)
  add_library(diecast::inspect_${kind} ALIAS ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME inspect_${kind}
                                              OUTPUT_NAME diecast-inspect)
  target_include_directories(${library} INTERFACE
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PUBLIC ${DIECAST_RUNTIME_${kind}} PRIVATE ${dependencies})
endforeach()
set_target_properties(diecast_inspect_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH $ORIGIN)
set_target_properties(diecast_inspect_static PROPERTIES
                      OUTPUT_NAME diecast-inspect${DIECAST_STATIC_SUFFIX})
add_library(diecast::inspect ALIAS diecast_inspect_${DIECAST_DEFAULT_KIND})
