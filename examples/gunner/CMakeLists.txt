bw_add_example(gunner SOURCES enemies.c gunner.c pilot.c terrain.c USES example_shell file)
