set_tests_properties(world.watch PROPERTIES LABELS threads)
