bw_add_example(viewer SOURCES show.c survey.c viewer.c USES example_shell file)
