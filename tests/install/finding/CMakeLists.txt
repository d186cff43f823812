# Asks for what may not be there. With EMPTY_MODULES as pkg-config's path, the static library is not.
cmake_minimum_required(VERSION 3.21)
project(finding LANGUAGES C)

function(expect)
  if(NOT (${ARGN}))
    message(SEND_ERROR "expected: ${ARGN}")
  endif()
endfunction()

find_package(diecast QUIET COMPONENTS nonsense)
expect(NOT diecast_FOUND AND NOT TARGET diecast::diecast)

if("$ENV{PKG_CONFIG_LIBDIR}" STREQUAL "${EMPTY_MODULES}")
  find_package(diecast QUIET COMPONENTS static)
  expect(NOT diecast_FOUND AND NOT TARGET diecast::diecast)
  find_package(diecast REQUIRED OPTIONAL_COMPONENTS static inspect nonsense)
  expect(NOT diecast_static_FOUND AND TARGET diecast::inspect_shared)
else()
  find_package(diecast REQUIRED OPTIONAL_COMPONENTS static inspect nonsense)
  expect(diecast_static_FOUND AND TARGET diecast::static AND TARGET diecast::inspect_static)
endif()
expect(diecast_FOUND AND diecast_inspect_FOUND AND NOT diecast_nonsense_FOUND)

find_package(diecast REQUIRED COMPONENTS cli shared inspect)
expect(TARGET diecast::cli AND TARGET diecast::diecast AND TARGET diecast::inspect)
