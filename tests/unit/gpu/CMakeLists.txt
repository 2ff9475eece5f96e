# One program, so that the driver compiles the kernels once for each API.
file(GLOB sources CONFIGURE_DEPENDS *.c)
set(apis gl)
if(TARGET vulkan_headers)
    list(APPEND apis vulkan)
else()
    list(FILTER sources EXCLUDE REGEX "/test_vulkan\\.c$")
endif()
bw_add_program(unit_gpu SOURCES ${sources} USES test_support gpu gpu_headless)
if(NOT TARGET unit_gpu)
    return()
endif()

find_program(BW_PYTHON python3)

# A script follows the program above, which leaves the kernels in the driver's cache.
function(add_script name file api)
    if(TARGET bw AND BW_PYTHON AND NOT CMAKE_CROSSCOMPILING)
        add_test(NAME ${name} COMMAND ${BW_PYTHON} -B "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
        set_tests_properties(${name} PROPERTIES
            LABELS "unit;gpu" COST 30 TIMEOUT 300 DEPENDS unit_gpu_${api} ENVIRONMENT
            "BW=$<TARGET_FILE:bw>;BW_GPU_API=${api};PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../cli")
    endif()
endfunction()

foreach(api IN LISTS apis)
    add_test(NAME unit_gpu_${api} COMMAND unit_gpu ${api})
    # With a cold cache, a software driver takes long over the kernels.
    set_tests_properties(unit_gpu_${api} PROPERTIES LABELS "unit;gpu" COST 60 TIMEOUT 600)
    if(api STREQUAL "vulkan")
        # Mesa loses track of parts of its pipelines.
        set_tests_properties(unit_gpu_vulkan PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
    endif()
    # Under sanitizers, the command and the gallery would only run the same kernels again, slowly.
    if(api STREQUAL "gl" OR NOT BW_SANITIZE)
        add_script(unit_gpu_command_${api} test_trace_on_gpu.py ${api})
    endif()
    if(NOT BW_SANITIZE)
        add_script(unit_gpu_gallery_${api} test_gallery.py ${api})
    endif()
endforeach()
