# What is particular to Windows: windows.files, and the zip as its users get it.
if(WIN32)
  add_executable(windows_files ${CMAKE_CURRENT_LIST_DIR}/files.c)
  diecast_target_options(windows_files)
  target_link_libraries(windows_files PRIVATE test_support)
  add_test(NAME windows.files COMMAND windows_files)
endif()

if(MINGW AND DIECAST_CROSS_ROOT AND DIECAST_INSTALL AND TARGET diecast_cli)
  add_test(NAME windows.zip COMMAND Python3::Interpreter -B -m unittest unpacked
           WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
  set_property(TEST windows.zip PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
               DIECAST=$<TARGET_FILE:diecast_cli> CC=${CMAKE_C_COMPILER})
endif()
