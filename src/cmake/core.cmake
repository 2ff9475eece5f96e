# The core library. Each *_kernel.c is compiled once for every SIMD level of the target.

set(core_sources "")
foreach(folder base base/expressions base/storage bullets output collision attacks attacks/layers
               attacks/commit
               collision/shapes beams emitters world world/storage world/storage/rows
               world/subsystems step step/forecast step/changes step/impacts step/pairs api
               trails crowd)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "src/${folder}/*.c")
    list(APPEND core_sources ${sources})
endforeach()
set(kernel_sources ${core_sources})
list(FILTER kernel_sources INCLUDE REGEX "_kernel\\.c$")
list(FILTER core_sources EXCLUDE REGEX "_kernel\\.c$")

set(simd_levels "")
set(flags_SCALAR "")
set(flags_SSE2 "")
set(flags_NEON "")
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # Left to inline eight lanes of plain C without end, GCC takes seven times as long over a file.
    set(flags_SCALAR --param=large-function-insns=500 --param=large-function-growth=20)
endif()
if(EMSCRIPTEN)
    set(simd_levels SSE2)
    set(flags_SSE2 -msimd128 -msse2)
elseif(BW_ARCH_X86_32 OR BW_ARCH_X86_64)
    set(simd_levels SSE2 AVX2)
    if(MSVC)
        set(flags_AVX2 /arch:AVX2)
    else()
        set(flags_AVX2 -mavx2 -mpopcnt -mbmi -mbmi2)
    endif()
elseif(BW_ARCH_ARM64)
    set(simd_levels NEON)
endif()
list(TRANSFORM simd_levels PREPEND BW_HAS_ OUTPUT_VARIABLE BW_SIMD_DEFINITIONS)
list(APPEND BW_SIMD_DEFINITIONS BW_HAS_SCALAR)

function(bw_compile_as_core target)
    target_compile_options(${target} PRIVATE ${BW_CORE_FLAGS})
    bw_apply_flags(${target})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(${target} PRIVATE ${BW_SIMD_DEFINITIONS})
    target_include_directories(${target}
        PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" PRIVATE src)
    target_include_directories(${target} SYSTEM PRIVATE ${BW_CGLM_HEADERS})
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND BW_ARCH_X86_64)
        # Else it copies and clears structs of a few hundred bytes with `rep`, which starts slowly.
        target_compile_options(${target} PRIVATE -mstringop-strategy=libcall)
    endif()
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        # Lets public functions be inlined into each other in position-independent code.
        target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    endif()
endfunction()

add_library(bulletweave ${core_sources})
bw_compile_as_core(bulletweave)
if(PROJECT_IS_TOP_LEVEL)
    # It takes time in proportion to the world at every call, so a game's own debug build is spared.
    target_compile_definitions(bulletweave PRIVATE $<$<CONFIG:Debug>:BW_VALIDATE>)
endif()
bw_publish_library(bulletweave bulletweave bulletweave)
if(UNIX)
    target_link_libraries(bulletweave PRIVATE m)
endif()
bw_install_library(bulletweave bulletweave "${PROJECT_DESCRIPTION}" "")

foreach(level SCALAR ${simd_levels})
    string(TOLOWER "bulletweave_${level}" kernels)
    add_library(${kernels} OBJECT ${kernel_sources})
    bw_compile_as_core(${kernels})
    target_compile_definitions(${kernels} PRIVATE BW_WIDE_${level})
    target_compile_options(${kernels} PRIVATE ${flags_${level}})
    target_sources(bulletweave PRIVATE $<TARGET_OBJECTS:${kernels}>)
endforeach()

if(BUILD_SHARED_LIBS)
    list(FILTER core_sources INCLUDE REGEX "^src/base/")
    add_library(bulletweave_base STATIC ${core_sources})
    bw_compile_as_core(bulletweave_base)
endif()
