# The host and the plugin of release 1.0.0, each built against that release's headers and against
# today's. Both run with today's library.
foreach(headers IN ITEMS released current)
  add_executable(compat_host_${headers} ${CMAKE_CURRENT_LIST_DIR}/1.0.0/host.c)
  target_link_libraries(compat_host_${headers} PRIVATE diecast::shared)
  diecast_add_plugin(compat_plugin_${headers} ${CMAKE_CURRENT_LIST_DIR}/1.0.0/plugin.c)
  diecast_target_options(compat_host_${headers})
  diecast_target_options(compat_plugin_${headers})
endforeach()
foreach(target IN ITEMS compat_host_released compat_plugin_released)
  target_include_directories(${target} BEFORE PRIVATE ${CMAKE_CURRENT_LIST_DIR}/1.0.0/include)
endforeach()

# Each test_NAME.py is the test compat.NAME.
if(TARGET diecast_cli)
  file(GLOB scripts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
  foreach(script IN LISTS scripts)
    string(REGEX REPLACE "^.*/test_(.*)\\.py$" "compat.\\1" name ${script})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${script}
             WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    set_property(TEST ${name} PROPERTY ENVIRONMENT
                 DIECAST=$<TARGET_FILE:diecast_cli>
                 CC=${CMAKE_C_COMPILER}
                 WITH_PCRE2=$<BOOL:${DIECAST_WITH_PCRE2}>
                 RELEASED_HOST=$<TARGET_FILE:compat_host_released>
                 RELEASED_PLUGIN=$<TARGET_FILE:compat_plugin_released>
                 CURRENT_HOST=$<TARGET_FILE:compat_host_current>
                 CURRENT_PLUGIN=$<TARGET_FILE:compat_plugin_current>)
  endforeach()
endif()
