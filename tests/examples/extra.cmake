# The games, each played through the command: examples.asteroids and so on.
foreach(game IN ITEMS asteroids breakout towers)
  if(TARGET ${game} OR (game STREQUAL "towers" AND TARGET diecast::lua AND TARGET diecast_cli))
    add_test(NAME examples.${game} COMMAND Python3::Interpreter -B -m unittest test_${game}
             WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    set_property(TEST examples.${game} PROPERTY ENVIRONMENT DIECAST=$<TARGET_FILE:diecast_cli>
                 DIECAST_BUILD=${PROJECT_BINARY_DIR})
  endif()
endforeach()

if(TARGET asteroids AND TARGET breakout)
  add_test(NAME examples.hashes COMMAND Python3::Interpreter -B -m unittest test_hashes
           WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
  set_property(TEST examples.hashes PROPERTY ENVIRONMENT DIECAST=$<TARGET_FILE:diecast_cli>
               DIECAST_BUILD=${PROJECT_BINARY_DIR})
  set_property(TEST examples.hashes PROPERTY LABELS threads)
endif()

if(TARGET sandbox)
  add_test(NAME examples.sandbox COMMAND Python3::Interpreter -B
           ${CMAKE_CURRENT_LIST_DIR}/sandbox.py $<TARGET_FILE:sandbox>)
endif()
