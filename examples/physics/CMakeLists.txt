bw_add_example(physics SOURCES physics.cpp USES bullet TEST)
