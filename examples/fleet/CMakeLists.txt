bw_add_example(fleet SOURCES defences.c fleet.c ship.c storm.c turrets.c USES example_shell gpu)
