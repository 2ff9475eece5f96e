bw_add_test(unit_saves SOURCES test_saves.c LABELS unit)

bw_add_helper(save_test_support SOURCES fight.c USES test_support file bulletml)
if(NOT TARGET save_test_support)
    return()
endif()

# One process saves, and another loads.
bw_add_test(unit_saves_reading SOURCES test_processes.c USES save_test_support ARGS read LABELS unit)
add_test(NAME unit_saves_writing COMMAND unit_saves_reading write)
set_tests_properties(unit_saves_writing PROPERTIES FIXTURES_SETUP saves LABELS unit)
set_tests_properties(unit_saves_reading PROPERTIES FIXTURES_REQUIRED saves)

bw_add_test(unit_saves_kept SOURCES test_kept.c USES save_test_support LABELS unit)
