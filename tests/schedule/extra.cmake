set_tests_properties(schedule.switches schedule.threads PROPERTIES LABELS threads)

# add_test_plugin(NAME SOURCE DEFINITION...) builds one of the plugins that schedule.plugins loads.
function(add_test_plugin name source)
  diecast_add_plugin(plugin_${name} ${CMAKE_CURRENT_LIST_DIR}/plugins/${source})
  diecast_target_options(plugin_${name})
  target_compile_definitions(plugin_${name} PRIVATE ${ARGN})
  set_target_properties(plugin_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                  ${PROJECT_BINARY_DIR}/tests/plugins)
  add_dependencies(schedule_plugins plugin_${name})
endfunction()

add_test_plugin(one polish.c AMOUNT=1 FIELD="value")
add_test_plugin(ten polish.c AMOUNT=10 FIELD="value")
add_test_plugin(shine polish.c AMOUNT=100 FIELD="shine")
add_test_plugin(homebound homebound.c)
add_test_plugin(future future.c)
add_test_plugin(failing faulty.c NAME="fine" RESULT=DC_INVALID_VALUE)
add_test_plugin(nameless faulty.c NAME=NULL RESULT=DC_OK)
add_test_plugin(usurper faulty.c NAME="movement" RESULT=DC_OK)
diecast_host_plugins(schedule_plugins)

if(NOT WIN32)
  add_test_plugin(unresolved unresolved.c)
endif()

if(TARGET diecast_cli AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_test(NAME schedule.plugin_builds
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/plugin_builds.py)
  set_tests_properties(schedule.plugin_builds PROPERTIES ENVIRONMENT
                       "DIECAST=$<TARGET_FILE:diecast_cli>")
endif()
