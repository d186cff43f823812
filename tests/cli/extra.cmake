# Each test_NAME.py runs the built command, as the test cli.NAME.
if(TARGET diecast_cli)
  file(GLOB scripts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
  foreach(script IN LISTS scripts)
    string(REGEX REPLACE "^.*/test_(.*)\\.py$" "cli.\\1" name ${script})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${script}
             WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT DIECAST=$<TARGET_FILE:diecast_cli>)
  endforeach()
  add_test(NAME demo.validates COMMAND diecast_cli validate --strict ${PROJECT_SOURCE_DIR})
  add_test(NAME demo.scenarios COMMAND diecast_cli test ${PROJECT_SOURCE_DIR})
endif()
