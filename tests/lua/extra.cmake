# Each of these is a Check suite, and the test lua.NAME. They exist only in a build with Lua.
if(DIECAST_WITH_LUA)
  pkg_check_modules(TEST_LUA REQUIRED IMPORTED_TARGET ${LUA_MODULE_NAME})
  foreach(name IN ITEMS calls faults fields library loading memory)
    add_executable(lua_${name} ${CMAKE_CURRENT_LIST_DIR}/${name}.c ${CMAKE_CURRENT_LIST_DIR}/game.c)
    diecast_target_options(lua_${name})
    target_link_libraries(lua_${name} PRIVATE test_support diecast::lua_static PkgConfig::TEST_LUA)
    add_test(NAME lua.${name} COMMAND lua_${name})
  endforeach()

  # check.sh builds it against an installation. This gives the analyser its flags.
  add_executable(lua_host EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/install/host/scripted.c)
  target_link_libraries(lua_host PRIVATE diecast::lua)
endif()

if(DIECAST_WITH_LUA AND TARGET diecast_cli)
  add_test(NAME lua.command COMMAND Python3::Interpreter -B -m unittest
                                    ${CMAKE_CURRENT_LIST_DIR}/command.py
           WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
  set_tests_properties(lua.command PROPERTIES ENVIRONMENT DIECAST=$<TARGET_FILE:diecast_cli>)
endif()
