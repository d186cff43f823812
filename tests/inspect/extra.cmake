# Each test_NAME.py talks to the built command's inspector, as the test inspect.NAME. browser.py
# needs Chromium, so .ci/ runs it.
if(TARGET diecast_cli)
  file(GLOB scripts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
  foreach(script IN LISTS scripts)
    string(REGEX REPLACE "^.*/test_(.*)\\.py$" "inspect.\\1" name ${script})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${script}
             WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
                         "DIECAST=$<TARGET_FILE:diecast_cli>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
  endforeach()
endif()
