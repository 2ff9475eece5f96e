# The benchmark. Each .c file here needs the core alone; those that need more lie in optional/.

option(BW_BENCH_PORTABLE "Build the benchmark without outside libraries" OFF)
if(NOT UNIX OR EMSCRIPTEN OR BW_SANITIZE)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
bw_add_program(bench SOURCES ${sources} ../support/geometry.c ../support/random.c)
set_source_files_properties(loop.c PROPERTIES COMPILE_OPTIONS -fno-math-errno)
target_include_directories(bench PRIVATE . ../support)
target_compile_definitions(bench PRIVATE "BW_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # The library gives this up to be exact, but the baselines need not.
    target_compile_options(bench PRIVATE -ftree-slp-vectorize)
endif()

# Adds SOURCES to the benchmark, and defines BW_HAS_<NAME>, if all that they use is there.
function(bw_add_to_bench name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
    bw_can_build("${name} from the benchmark" "${arg_SOURCES}" "${arg_USES}" possible)
    if(possible)
        string(TOUPPER "BW_HAS_${name}" macro)
        target_compile_definitions(bench PRIVATE ${macro})
        target_sources(bench PRIVATE ${arg_SOURCES})
        foreach(used IN LISTS arg_USES)
            bw_resolve(${used} library)
            target_link_libraries(bench PRIVATE ${library})
        endforeach()
    endif()
endfunction()

# Adds the GPU's baseline as `floor_text`, and where there is Vulkan as `floor_comp`.
function(add_floor_kernel file)
    file(READ "${file}" text)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    bw_text_array(floor_text "${text}" array)
    file(CONFIGURE OUTPUT floor_text.c CONTENT "${array}" @ONLY)
    target_sources(bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/floor_text.c")
    if(TARGET vulkan_headers)
        bw_compile_shaders(bench "${file}")
    endif()
endfunction()

bw_add_to_bench(threads SOURCES optional/scene_threads.c USES threads)
if(NOT BW_BENCH_PORTABLE)
    bw_add_to_bench(gpu SOURCES optional/scene_gpu.c USES gpu_headless)
    if(TARGET gpu_headless)
        add_floor_kernel("${CMAKE_CURRENT_SOURCE_DIR}/optional/floor.comp")
    endif()
    bw_add_to_bench(embree SOURCES optional/embree.c USES embree)
    bw_add_to_bench(bullet SOURCES optional/bullet.cpp USES bullet)
    bw_add_to_bench(libbulletml USES bulletml libbulletml
                    SOURCES optional/scene_bulletml.c ../property/bulletml/games.c
                            ../property/bulletml/reference.cpp)
endif()
