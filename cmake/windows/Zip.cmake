# The target diecast_zip: what is installed, with all else that a Windows machine needs to use it.
# It holds no static libraries, which would need their dependencies' too.

if(CMAKE_SCRIPT_MODE_FILE)
  set(folder ${BUILD}/zip/${NAME})
  file(REMOVE_RECURSE ${BUILD}/zip)
  execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --strip --prefix ${folder}
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB unwanted ${folder}/lib/*.a ${folder}/lib/cmake/diecast/*-static-targets*)
  list(FILTER unwanted EXCLUDE REGEX "\\.dll\\.a$")
  file(REMOVE_RECURSE ${unwanted} ${folder}/lib/pkgconfig ${folder}/share/man)

  file(GLOB exports ${BUILD}/diecast*.def)
  file(COPY ${exports} DESTINATION ${folder}/lib)
  file(GLOB libraries ${ROOT}/usr/bin/*.dll)
  file(COPY ${libraries} ${ROOT}/usr/licences ${SOURCE}/LICENSE DESTINATION ${folder})
  file(COPY ${SOURCE}/examples/towers DESTINATION ${folder}/examples)
  foreach(file IN ITEMS README.txt towers.cmd)
    file(READ ${CMAKE_CURRENT_LIST_DIR}/${file} text)
    file(CONFIGURE OUTPUT ${folder}/${file} CONTENT "${text}" @ONLY NEWLINE_STYLE CRLF)
  endforeach()
  execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${BUILD}/${NAME}.zip --format=zip ${NAME}
                  WORKING_DIRECTORY ${BUILD}/zip COMMAND_ERROR_IS_FATAL ANY)
  return()
endif()

add_custom_target(diecast_zip
                  COMMAND ${CMAKE_COMMAND} -DNAME=diecast-${PROJECT_VERSION}-windows-x86_64
                          -DBUILD=${PROJECT_BINARY_DIR} -DSOURCE=${PROJECT_SOURCE_DIR}
                          -DROOT=${DIECAST_CROSS_ROOT} -P ${CMAKE_CURRENT_LIST_FILE}
                  VERBATIM)
add_dependencies(diecast_zip diecast_cli)
foreach(library IN ITEMS diecast diecast_inspect diecast_lua)
  add_dependencies(diecast_zip ${library}_static ${library}_shared)
  # Visual Studio's lib makes its own kind of import library from this list.
  string(REPLACE _ - name ${library})
  target_link_options(${library}_shared PRIVATE
                      LINKER:--output-def,${PROJECT_BINARY_DIR}/${name}.def)
endforeach()

# So that the build runs where it is.
file(GLOB libraries ${DIECAST_CROSS_ROOT}/usr/bin/*.dll)
file(COPY ${libraries} DESTINATION ${PROJECT_BINARY_DIR})
