set_tests_properties(world.background world.watch PROPERTIES LABELS threads)
