diecast_add_plugin(asteroids src/combat.c src/flight.c src/plugin.c)
diecast_generate_header(asteroids PROJECT . OUTPUT components.h)
target_include_directories(asteroids PRIVATE ../common)

diecast_source_options(asteroids)
add_dependencies(diecast_examples asteroids)
