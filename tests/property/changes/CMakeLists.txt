bw_add_test(property_changes SOURCES test_changes.c scenario.c reference.c LABELS property)
