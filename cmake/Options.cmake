# The compiler options of every target in this project.

if(MINGW)
  enable_language(RC)
endif()

if(DIECAST_SANITIZE)
  add_compile_options(-fsanitize=${DIECAST_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${DIECAST_SANITIZE})
endif()

# What diecast::diecast and its like stand for. On Windows, plugins need the DLL.
set(DIECAST_DEFAULT_KIND static)
set(DIECAST_LIBM m)
if(WIN32)
  set(DIECAST_DEFAULT_KIND shared)
  set(DIECAST_LIBM "")
endif()

# What a library of each kind links. A program on Windows that hosts plugins has the DLL instead.
set(DIECAST_RUNTIME_shared diecast_shared)
set(DIECAST_RUNTIME_static diecast_static)
if(WIN32)
  set(DIECAST_RUNTIME_static
      $<$<NOT:$<BOOL:$<TARGET_PROPERTY:DIECAST_HOSTS_PLUGINS>>>:$<TARGET_NAME:diecast_static>>)
endif()

if(MSVC)
  set(DIECAST_STATIC_SUFFIX -static) # diecast.lib is the DLL's import library
endif()

if(WIN32)
  set(CMAKE_SHARED_LIBRARY_PREFIX "")
endif()
if(WIN32 AND PROJECT_IS_TOP_LEVEL)
  # A program finds its DLLs beside itself.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

function(diecast_target_options target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_include_directories(${target} PRIVATE ${diecast_SOURCE_DIR}/runtime/portable)
  target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700
                             $<$<BOOL:${DIECAST_PORTABLE}>:DIECAST_PORTABLE>)
  # No fused multiply-add, so that every build and vector width computes the same bits.
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise /utf-8 /Zc:preprocessor)
  else()
    target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra
                           -Wno-missing-field-initializers $<$<BOOL:${DIECAST_WERROR}>:-Werror>)
  endif()

  get_target_property(type ${target} TYPE)
  if(WIN32)
    target_compile_definitions(${target} PRIVATE WIN32_LEAN_AND_MEAN NOGDI NOMINMAX
                               _CRT_SECURE_NO_WARNINGS
                               $<$<STREQUAL:${type},OBJECT_LIBRARY>:DIECAST_EXPORTING>)
  endif()
  if(MINGW)
    target_include_directories(${target} PRIVATE ${diecast_SOURCE_DIR}/cmake/windows/include)
  endif()
  if(WIN32 AND type STREQUAL EXECUTABLE)
    # UTF-8 in arguments, variables and paths, and as much stack as Linux gives.
    set(resources ${diecast_SOURCE_DIR}/cmake/windows)
    target_sources(${target} PRIVATE ${resources}/program.$<IF:$<BOOL:${MSVC}>,manifest,rc>)
    target_link_options(${target} PRIVATE
                        $<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
  endif()
endfunction()

# Adds the stricter checks that the product's own source passes.
function(diecast_source_options target)
  diecast_target_options(${target})
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wconversion -Wshadow -Wstrict-prototypes
                           -Wmissing-prototypes)
  endif()
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wno-float-conversion) # which its isfinite() gives
  endif()
endfunction()
