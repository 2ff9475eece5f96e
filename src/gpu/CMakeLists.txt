include(shaders.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.c tables/*.c)
bw_add_library(gpu DESCRIPTION "Bullets on the GPU for bulletweave"
               SOURCES ${sources} devices/opengl.c "${CMAKE_CURRENT_BINARY_DIR}/kernel_texts.c")
target_compile_definitions(bulletweave_gpu PRIVATE ${BW_SIMD_DEFINITIONS})

# The host brings Vulkan's loader, so only its headers are needed, and a compiler of SPIR-V.
option(BW_VULKAN "Build the GPU library's Vulkan back end, where that is possible" ON)
if(BW_VULKAN AND NOT BW_GODOT)
    # A cross build might find the build machine's whole folder of headers, so it has to name them.
    if(NOT CMAKE_CROSSCOMPILING)
        find_path(BW_VULKAN_HEADERS vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
    endif()
    find_program(BW_GLSLANG NAMES glslangValidator glslang HINTS ENV VULKAN_SDK PATH_SUFFIXES bin)
    mark_as_advanced(BW_VULKAN_HEADERS BW_GLSLANG)
    if(BW_VULKAN_HEADERS AND BW_GLSLANG)
        bw_find_glslang_options()
        add_library(vulkan_headers INTERFACE)
        target_include_directories(vulkan_headers SYSTEM INTERFACE "${BW_VULKAN_HEADERS}")
        target_include_directories(bulletweave_gpu SYSTEM PRIVATE "${BW_VULKAN_HEADERS}")
        target_compile_definitions(bulletweave_gpu PRIVATE BW_HAS_VULKAN)
        target_sources(bulletweave_gpu PRIVATE devices/vulkan.c devices/vulkan_setup.c)
        bw_add_spirv(bulletweave_gpu)
    else()
        message(STATUS "bulletweave: leaving out Vulkan, which needs its headers (libvulkan-dev) "
                       "and glslangValidator (glslang-tools)")
    endif()
endif()

if(BUILD_SHARED_LIBS)
    # A shared core hides the code that this library uses, so it links a private copy.
    add_library(bulletweave_inside STATIC $<TARGET_OBJECTS:bulletweave>)
    get_target_property(kernels bulletweave SOURCES)
    list(FILTER kernels INCLUDE REGEX TARGET_OBJECTS)
    target_sources(bulletweave_inside PRIVATE ${kernels})
    set_target_properties(bulletweave_inside PROPERTIES LINKER_LANGUAGE C)
    target_link_libraries(bulletweave_gpu PRIVATE bulletweave_inside)
endif()

if(BW_BUILD_CLI OR BW_BUILD_TESTS)
    add_subdirectory(headless)
endif()
