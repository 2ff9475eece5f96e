if(NOT TARGET vulkan_headers)
    return()
endif()
bw_add_example(whirl SOURCES renderer.c whirl.c USES gpu vulkan stb)
if(NOT TARGET whirl)
    return()
endif()
bw_compile_shaders(whirl "${CMAKE_CURRENT_SOURCE_DIR}/bullet.vert"
                         "${CMAKE_CURRENT_SOURCE_DIR}/bullet.frag")
if(BW_BUILD_TESTS)
    bw_register_test(whirl "whirl.png;6000;20" "example;gpu")
    set_tests_properties(whirl PROPERTIES DEPENDS unit_gpu_vulkan
        ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
        PASS_REGULAR_EXPRESSION "bullets: 6000\nhits: [1-9][0-9][0-9]"
        FAIL_REGULAR_EXPRESSION "Validation|error")
endif()
