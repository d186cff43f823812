foreach(suite edit layouts model query tree)
  target_sources(store_${suite} PRIVATE ${CMAKE_CURRENT_LIST_DIR}/fixture.c)
endforeach()
