foreach(name ages changes combat edges fields orders rolling)
    bw_add_test(unit_${name} SOURCES test_${name}.c flock.c LABELS unit)
endforeach()
