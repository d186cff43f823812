if(TARGET diecast_cli)
  # Debian's jsonschema belongs to Debian's Python, which need not be the first on PATH.
  find_program(DIECAST_SYSTEM_PYTHON python3 HINTS /usr/bin)
  add_test(NAME export.editor_schema
           COMMAND ${DIECAST_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/editor_schema.py)
  add_test(NAME export.header COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/header.py)
  set_tests_properties(export.editor_schema export.header PROPERTIES ENVIRONMENT
      "DIECAST=$<TARGET_FILE:diecast_cli>;CC=${CMAKE_C_COMPILER};CMAKE=${CMAKE_COMMAND}")
endif()
