# Diecast's dependencies for Windows, from the source packages that are unpacked in SOURCES.
# Those under the LGPL are DLLs, so that users can replace them, and the others are static.
cmake_minimum_required(VERSION 3.21)
project(diecast_dependencies C)

# deliver(TARGET PACKAGE name MODULE name HEADERS file... [FLAGS flag...] [LICENCES file...])
# installs a library with its headers, a pkg-config module, and the licences that its users must get.
function(deliver target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PACKAGE;MODULE" "HEADERS;FLAGS;LIBS;LICENCES")
  set(source ${SOURCES}/${arg_PACKAGE})
  file(STRINGS ${source}/debian/changelog entry LIMIT_COUNT 1)
  string(REGEX MATCH "\\((([0-9.]+)[^)]*)\\)" entry "${entry}")
  list(JOIN arg_FLAGS " " flags)
  list(JOIN arg_LIBS " " libraries)
  file(GENERATE OUTPUT ${arg_MODULE}.pc CONTENT "Name: ${arg_MODULE}
Description: Built for Diecast
Version: ${CMAKE_MATCH_2}
Cflags: -I\${pcfiledir}/../../include ${flags}
Libs: -L\${pcfiledir}/.. -l$<TARGET_LINKER_FILE_BASE_NAME:${target}> ${libraries}
")
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL OFF)
  install(TARGETS ${target} PUBLIC_HEADER DESTINATION include)
  install(FILES ${PROJECT_BINARY_DIR}/${arg_MODULE}.pc DESTINATION lib/pkgconfig)
  install(FILES ${arg_HEADERS} TYPE INCLUDE)
  if(arg_LICENCES)
    file(WRITE ${PROJECT_BINARY_DIR}/${target}/SOURCE.txt
         "Built from Debian's source package ${arg_PACKAGE} ${CMAKE_MATCH_1}:\n"
         "https://snapshot.debian.org/package/${arg_PACKAGE}/\n")
    list(TRANSFORM arg_LICENCES PREPEND ${source}/)
    install(FILES ${arg_LICENCES} ${PROJECT_BINARY_DIR}/${target}/SOURCE.txt
            DESTINATION licences/${arg_PACKAGE})
  endif()
endfunction()

add_library(cjson STATIC ${SOURCES}/cjson/cJSON.c)
target_compile_definitions(cjson PRIVATE CJSON_HIDE_SYMBOLS ENABLE_LOCALES)
deliver(cjson PACKAGE cjson MODULE libcjson HEADERS ${SOURCES}/cjson/cJSON.h
        FLAGS -DCJSON_HIDE_SYMBOLS LICENCES LICENSE)

add_library(utf8proc STATIC ${SOURCES}/utf8proc/utf8proc.c)
target_compile_definitions(utf8proc PRIVATE UTF8PROC_STATIC)
deliver(utf8proc PACKAGE utf8proc MODULE libutf8proc HEADERS ${SOURCES}/utf8proc/utf8proc.h
        FLAGS -DUTF8PROC_STATIC LICENCES LICENSE.md)

add_library(csv SHARED ${SOURCES}/libcsv/libcsv.c)
deliver(csv PACKAGE libcsv MODULE libcsv HEADERS ${SOURCES}/libcsv/csv.h LICENCES COPYING.LESSER)

# Debian's luaconf.h includes a header that its own build writes.
set(lua ${SOURCES}/lua5.4/src)
file(GLOB sources ${lua}/l*.c)
list(REMOVE_ITEM sources ${lua}/lua.c ${lua}/luac.c)
add_library(lua STATIC ${sources})
file(WRITE ${PROJECT_BINARY_DIR}/lua5.4-deb-multiarch.h "")
target_include_directories(lua PRIVATE ${PROJECT_BINARY_DIR})
deliver(lua PACKAGE lua5.4 MODULE lua5.4 LICENCES debian/copyright
        HEADERS ${lua}/lua.h ${lua}/luaconf.h ${lua}/lualib.h ${lua}/lauxlib.h
                ${PROJECT_BINARY_DIR}/lua5.4-deb-multiarch.h)

# Its configure script takes longer than all the compiling, so this adapts the configuration that it
# has for Visual Studio.
set(microhttpd ${SOURCES}/libmicrohttpd)
file(READ ${microhttpd}/w32/common/MHD_config.h configuration)
string(REPLACE "_MSC_VER" "1900" configuration "${configuration}")
string(REPLACE "#define MSVC 1" "#define MINGW 1" configuration "${configuration}")
string(REPLACE "static __forceinline" "static inline" configuration "${configuration}")
file(WRITE ${PROJECT_BINARY_DIR}/MHD_config.h "${configuration}")
file(GLOB sources ${microhttpd}/src/microhttpd/*.c)
list(FILTER sources EXCLUDE REGEX "/(test_[^/]*|connection_https\\.c)$")
add_library(microhttpd SHARED ${sources})
target_compile_definitions(microhttpd PRIVATE BUILDING_MHD_LIB MHD_W32DLL)
target_include_directories(microhttpd PRIVATE ${PROJECT_BINARY_DIR} ${microhttpd}/src/include)
target_link_libraries(microhttpd PRIVATE ws2_32)
deliver(microhttpd PACKAGE libmicrohttpd MODULE libmicrohttpd
        HEADERS ${microhttpd}/src/include/microhttpd.h LICENCES COPYING)

add_subdirectory(${SOURCES}/libuv1 libuv EXCLUDE_FROM_ALL)
install(DIRECTORY ${SOURCES}/libuv1/include/uv TYPE INCLUDE)
deliver(uv_a PACKAGE libuv1 MODULE libuv HEADERS ${SOURCES}/libuv1/include/uv.h
        LIBS -lws2_32 -liphlpapi -luserenv -lpsapi LICENCES LICENSE)

set(PCRE2_BUILD_PCRE2GREP OFF CACHE BOOL "")
set(PCRE2_BUILD_TESTS OFF CACHE BOOL "")
set(PCRE2_SHOW_REPORT OFF CACHE BOOL "")
add_subdirectory(${SOURCES}/pcre2 pcre2 EXCLUDE_FROM_ALL)
deliver(pcre2-8-static PACKAGE pcre2 MODULE libpcre2-8 HEADERS ${PROJECT_BINARY_DIR}/pcre2/pcre2.h
        FLAGS -DPCRE2_STATIC LICENCES LICENCE)

add_subdirectory(${SOURCES}/check check EXCLUDE_FROM_ALL)
deliver(check PACKAGE check MODULE check
        HEADERS ${PROJECT_BINARY_DIR}/check/src/check.h ${PROJECT_BINARY_DIR}/check/check_stdint.h)

# Parts of the compiler's own libraries end up in every program.
install(FILES /usr/share/doc/mingw-w64-common/copyright DESTINATION licences/mingw-w64)
install(FILES /usr/share/doc/gcc-mingw-w64-base/copyright DESTINATION licences/gcc)
