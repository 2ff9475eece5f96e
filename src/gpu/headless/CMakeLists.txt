if(UNIX AND NOT APPLE AND NOT EMSCRIPTEN)
    bw_add_helper(gpu_headless SOURCES headless.c USES gpu epoxy)
endif()
