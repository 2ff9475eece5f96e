bw_add_example(fleet SOURCES fleet.c ship.c storm.c turrets.c USES example_shell gpu)
