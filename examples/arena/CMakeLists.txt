bw_add_example(arena SOURCES arena.c horde.c player.c USES example_shell file)
