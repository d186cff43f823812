find_package(Threads REQUIRED)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(diecast STATIC ${sources})
add_library(diecast::diecast ALIAS diecast)
diecast_source_options(diecast)
set_target_properties(diecast PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(diecast PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                   PRIVATE src)
target_link_libraries(diecast PRIVATE PkgConfig::CJSON PkgConfig::LIBUV Threads::Threads m
                                      ${CMAKE_DL_LIBS})

if(DIECAST_WITH_PCRE2)
  pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
  target_compile_definitions(diecast PRIVATE DIECAST_WITH_PCRE2)
  target_link_libraries(diecast PRIVATE PkgConfig::PCRE2)
endif()
