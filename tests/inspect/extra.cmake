# Each test_NAME.py talks to the built command's inspector, as the test inspect.NAME. browser*.py
# need Chromium, so .ci/ runs them.
if(TARGET diecast_cli)
  file(GLOB scripts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
  foreach(script IN LISTS scripts)
    string(REGEX REPLACE "^.*/test_(.*)\\.py$" "inspect.\\1" name ${script})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${script}
             WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
                         "DIECAST=$<TARGET_FILE:diecast_cli>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
  endforeach()
  if(TARGET embed_inspected)
    set_property(TEST inspect.host APPEND PROPERTY ENVIRONMENT
                 DIECAST_HOST=$<TARGET_FILE:embed_inspected>)
  endif()
endif()

if(TARGET diecast::inspect)
  pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
  add_executable(inspect_library ${CMAKE_CURRENT_LIST_DIR}/library.c)
  diecast_target_options(inspect_library)
  target_include_directories(inspect_library PRIVATE ${PROJECT_SOURCE_DIR}/inspect)
  target_link_libraries(inspect_library PRIVATE test_support diecast::inspect_static
                                                PkgConfig::CJSON)
  add_test(NAME inspect.library COMMAND inspect_library)
  set_tests_properties(inspect.library PROPERTIES FIXTURES_REQUIRED german_locale)

  add_executable(inspect_scenarios ${CMAKE_CURRENT_LIST_DIR}/scenarios.c)
  diecast_target_options(inspect_scenarios)
  target_link_libraries(inspect_scenarios PRIVATE test_support diecast::inspect_static)
  add_test(NAME inspect.scenarios COMMAND inspect_scenarios)
  set_tests_properties(inspect.scenarios PROPERTIES LABELS threads)
endif()
