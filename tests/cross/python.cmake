# In a cross build, the tests' Python is one that has loaded sitecustomize.py.
set(python ${CMAKE_CURRENT_BINARY_DIR}/python)
file(WRITE ${python} "#!/bin/sh
export CROSS_EMULATOR='${CMAKE_CROSSCOMPILING_EMULATOR}' CROSS_BUILD='${PROJECT_BINARY_DIR}/'
export PYTHONPATH='${CMAKE_CURRENT_LIST_DIR}'\"\${PYTHONPATH:+:$PYTHONPATH}\"
exec '${Python3_EXECUTABLE}' \"$@\"
")
file(CHMOD ${python} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
set_target_properties(Python3::Interpreter PROPERTIES IMPORTED_LOCATION ${python})
# CTest would start it through the emulator, and Wine would report success without waiting for it.
set_property(TARGET Python3::Interpreter PROPERTY CROSSCOMPILING_EMULATOR)

# A test that fails must be seen to.
add_test(NAME cross.failure COMMAND Python3::Interpreter -c "raise SystemExit(1)")
set_tests_properties(cross.failure PROPERTIES WILL_FAIL ON)
