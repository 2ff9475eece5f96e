# One program, so that the driver compiles the kernels once.
file(GLOB sources CONFIGURE_DEPENDS *.c)
bw_add_test(unit_gpu SOURCES ${sources} USES gpu gpu_headless LABELS unit gpu)
if(NOT TARGET unit_gpu)
    return()
endif()
# With a cold cache, a software driver takes minutes over the kernels.
set_tests_properties(unit_gpu PROPERTIES COST 60 TIMEOUT 600)

find_program(BW_PYTHON python3)
if(TARGET bw AND BW_PYTHON AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME unit_gpu_command
             COMMAND ${BW_PYTHON} -B "${CMAKE_CURRENT_SOURCE_DIR}/test_trace_on_gpu.py")
    # It follows the program above, which leaves the kernels in the driver's cache.
    set_tests_properties(unit_gpu_command PROPERTIES LABELS "unit;gpu" TIMEOUT 300 DEPENDS unit_gpu
        ENVIRONMENT "BW=$<TARGET_FILE:bw>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../cli")
endif()
