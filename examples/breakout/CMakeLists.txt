diecast_add_plugin(breakout src/ball.c src/paddles.c src/plugin.c src/wall.c)
diecast_generate_header(breakout PROJECT . OUTPUT components.h)
target_include_directories(breakout PRIVATE ../common)

diecast_source_options(breakout)
add_dependencies(diecast_examples breakout)
