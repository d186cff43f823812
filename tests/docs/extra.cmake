# Each page is a test: docs.README, docs.prefabs, docs.examples.embed and so on.
if(TARGET diecast_cli)
  file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/*.md
       ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/examples/*/README.md)
  foreach(page IN LISTS pages)
    string(REGEX REPLACE "^docs/|/README\\.md$|\\.md$" "" name ${page})
    string(REPLACE "/" "." name ${name})
    add_test(NAME docs.${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/run_page.py
                                       ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/${page})
  endforeach()
endif()
