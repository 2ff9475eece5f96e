bw_add_example(viewer SOURCES show.c viewer.c USES example_shell bw_preview)
