bw_add_example(gunner SOURCES enemies.c gunner.c pilot.c sights.c terrain.c
               USES example_shell file)
