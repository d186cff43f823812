# What `cmake --install` and CPack deliver.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/diecast)
set(generated ${PROJECT_BINARY_DIR}/package)

# Separate exports, so that only users of the static library need its dependencies' headers.
foreach(kind IN ITEMS static shared)
  install(TARGETS diecast_${kind} EXPORT diecast-${kind}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT diecast-${kind} NAMESPACE diecast:: DESTINATION ${package_dir}
          FILE diecast-${kind}-targets.cmake)
endforeach()
install(DIRECTORY runtime/include/diecast TYPE INCLUDE)
install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/diecast)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY docs/ TYPE DOC)

if(TARGET diecast_cli)
  install(TARGETS diecast_cli EXPORT diecast-cli)
  install(EXPORT diecast-cli NAMESPACE diecast:: DESTINATION ${package_dir}
          FILE diecast-cli-targets.cmake)
  install(FILES cli/diecast.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(DIRECTORY cli/editor DESTINATION ${CMAKE_INSTALL_DATADIR}/diecast
          FILES_MATCHING PATTERN *.json)
  install(FILES inspect/scenario/scenario.schema.json
          DESTINATION ${CMAKE_INSTALL_DATADIR}/diecast/editor)
endif()

configure_file(cmake/diecast-config.cmake.in ${generated}/diecast-config.cmake @ONLY)
write_basic_package_version_file(${generated}/diecast-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/diecast-config.cmake ${generated}/diecast-config-version.cmake
              cmake/DiecastHeader.cmake cmake/DiecastPlugin.cmake
        DESTINATION ${package_dir})

# Paths in the pkg-config file are relative to itself, so that the tarball unpacks anywhere.
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_private ${CJSON_LDFLAGS} ${LIBUV_LDFLAGS} -pthread -lm)
if(DIECAST_WITH_PCRE2)
  list(PREPEND pc_private ${PCRE2_LDFLAGS})
endif()
if(CMAKE_DL_LIBS)
  list(APPEND pc_private -l${CMAKE_DL_LIBS})
endif()
list(JOIN pc_private " " pc_private)
configure_file(cmake/diecast.pc.in ${generated}/diecast.pc @ONLY)
install(FILES ${generated}/diecast.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# A library beside the core, if it is built. The other arguments are what it needs to link statically.
function(diecast_install_library name)
  if(NOT TARGET diecast::${name})
    return()
  endif()
  foreach(kind IN ITEMS static shared)
    install(TARGETS diecast_${name}_${kind} EXPORT diecast-${name}-${kind})
    install(EXPORT diecast-${name}-${kind} NAMESPACE diecast:: DESTINATION ${package_dir}
            FILE diecast-${name}-${kind}-targets.cmake)
  endforeach()
  install(DIRECTORY ${name}/include/diecast TYPE INCLUDE)
  list(JOIN ARGN " " pc_private)
  configure_file(cmake/diecast-${name}.pc.in ${generated}/diecast-${name}.pc @ONLY)
  install(FILES ${generated}/diecast-${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

diecast_install_library(inspect ${MICROHTTPD_LDFLAGS} ${UTF8PROC_LDFLAGS})
diecast_install_library(lua ${LUA_LDFLAGS} ${UTF8PROC_LDFLAGS})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_VENDOR "The Diecast project")
  set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
  set(CPACK_PACKAGE_DESCRIPTION
      "Turns JSON schemas and prefabs into a chunked entity component system, and\n"
      "applies edits to a running world. Holds the command, libraries and headers.")
  list(JOIN CPACK_PACKAGE_DESCRIPTION "" CPACK_PACKAGE_DESCRIPTION)
  set(CPACK_PACKAGE_FILE_NAME
      diecast-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      "libcjson-dev, libuv1-dev, libpcre2-dev, libmicrohttpd-dev, libutf8proc-dev, liblua5.4-dev")
  include(CPack)
endif()
