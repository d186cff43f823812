# diecast_generate_header(<target> PROJECT <folder> OUTPUT <file> [PREFIX <text>] [NAMESPACE <name>])
#
# Keeps <file> equal to `diecast export header <folder>`, builds it before <target>, and puts its
# folder on that target's include path. A relative <folder> starts at the current source folder, and
# a relative <file> at the current binary folder.
#
# Only Diecast knows which files a project reads, since the manifest and any $ref can name more. So
# the export runs in every build, and the file is touched only if its text changes. The export loads
# no plugins, so <target> may be one of the project's own.

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  set(options "")
  if(PREFIX)
    list(APPEND options --prefix "${PREFIX}")
  endif()
  if(NAMESPACE)
    list(APPEND options --namespace "${NAMESPACE}")
  endif()
  execute_process(COMMAND ${EMULATOR} "${DIECAST}" export header "${FOLDER}" ${options}
                  OUTPUT_FILE "${HEADER}.new" RESULT_VARIABLE status)
  if(status EQUAL 0)
    file(COPY_FILE "${HEADER}.new" "${HEADER}" ONLY_IF_DIFFERENT)
  endif()
  file(REMOVE "${HEADER}.new")
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "diecast could not export the header of ${FOLDER}")
  endif()
  return()
endif()

function(diecast_generate_header target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROJECT;OUTPUT;PREFIX;NAMESPACE" "")
  if(NOT TARGET ${target} OR NOT arg_PROJECT OR NOT arg_OUTPUT OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: diecast_generate_header(<target> PROJECT <folder> OUTPUT <file> "
                        "[PREFIX <text>] [NAMESPACE <name>])")
  endif()
  cmake_path(ABSOLUTE_PATH arg_PROJECT NORMALIZE OUTPUT_VARIABLE folder)
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
             OUTPUT_VARIABLE header)
  cmake_path(GET header PARENT_PATH include_folder)
  file(MAKE_DIRECTORY "${include_folder}")

  # Targets that ask for the same file share the step that writes it.
  string(SHA1 id "${header}")
  string(SUBSTRING ${id} 0 8 id)
  set(step diecast_header_${id})
  if(NOT TARGET ${step})
    add_custom_target(${step}
                      COMMAND ${CMAKE_COMMAND} "-DDIECAST=$<TARGET_FILE:diecast::cli>"
                              "-DFOLDER=${folder}" "-DHEADER=${header}"
                              "-DPREFIX=${arg_PREFIX}" "-DNAMESPACE=${arg_NAMESPACE}"
                              "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
                              -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
                      BYPRODUCTS "${header}"
                      COMMENT "Checking that ${arg_OUTPUT} matches the schemas"
                      VERBATIM)
    add_dependencies(${step} diecast::cli)
  endif()
  add_dependencies(${target} ${step})
  target_include_directories(${target} PRIVATE "${include_folder}")
endfunction()
