add_test(NAME structure.includes COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/includes.py)
add_test(NAME structure.headers COMMAND ${CMAKE_CURRENT_LIST_DIR}/headers.sh ${CMAKE_C_COMPILER})

set(symbols Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/symbols.py)
add_test(NAME structure.symbols COMMAND ${symbols} $<TARGET_FILE:diecast_shared>
                                        $<$<BOOL:${DIECAST_BUILD_CLI}>:${PROJECT_BINARY_DIR}/diecast>
         COMMAND_EXPAND_LISTS)
add_custom_target(update_symbols COMMAND ${symbols} --update $<TARGET_FILE:diecast_shared> VERBATIM)

if(TARGET diecast_inspect_shared)
  add_test(NAME structure.inspect_symbols COMMAND ${symbols} $<TARGET_FILE:diecast_inspect_shared>)
  add_custom_target(update_inspect_symbols
                    COMMAND ${symbols} --update $<TARGET_FILE:diecast_inspect_shared> VERBATIM)
  add_dependencies(update_symbols update_inspect_symbols)
endif()
