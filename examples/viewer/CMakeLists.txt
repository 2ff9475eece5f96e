bw_add_example(viewer SOURCES hud.c show.c viewer.c USES example_shell bw_preview)
