add_executable(embed_minimal minimal.c)
target_link_libraries(embed_minimal PRIVATE diecast::diecast)

add_executable(embed_background background.c)
target_link_libraries(embed_background PRIVATE diecast::diecast)

add_executable(embed_inspected inspected.c)
target_link_libraries(embed_inspected PRIVATE diecast::inspect)

add_executable(embed_battle battle.c poison.c)
target_link_libraries(embed_battle PRIVATE diecast::diecast)
diecast_generate_header(embed_battle PROJECT battle OUTPUT components.h)

add_executable(embed_tested tested.c poison.c)
target_link_libraries(embed_tested PRIVATE diecast::inspect)
diecast_generate_header(embed_tested PROJECT battle OUTPUT components.h)

foreach(target IN ITEMS embed_minimal embed_background embed_inspected embed_battle embed_tested)
  diecast_source_options(${target})
  add_dependencies(diecast_examples ${target})
endforeach()
