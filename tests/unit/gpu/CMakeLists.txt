# One program, so that the driver compiles the kernels once.
file(GLOB sources CONFIGURE_DEPENDS *.c)
bw_add_test(unit_gpu SOURCES ${sources} USES gpu gpu_headless LABELS unit gpu)
if(TARGET unit_gpu)
    set_tests_properties(unit_gpu PROPERTIES COST 60 ENVIRONMENT
        "MESA_SHADER_CACHE_DIR=${PROJECT_BINARY_DIR}/shader-cache")
endif()
