# The compiler flags of this project's own targets. Nothing here is global, so a parent project
# keeps its flags, and ours come after them on the command line.

include(CheckCSourceCompiles)

# Asks the compiler, since CMAKE_SYSTEM_PROCESSOR misses -m32 and builds for two architectures.
function(bw_check_architecture result condition)
    set(CMAKE_REQUIRED_QUIET ON)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    check_c_source_compiles("#if ${condition}\ntypedef int yes;\n#endif\nextern yes answer;"
                            ${result})
endfunction()

bw_check_architecture(BW_ARCH_X86_32 "defined(__i386__) || defined(_M_IX86)")
bw_check_architecture(BW_ARCH_X86_64
                      "defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))")
bw_check_architecture(BW_ARCH_ARM64 "defined(__aarch64__) || defined(_M_ARM64)")

if(MSVC)
    set(BW_WARNINGS /W4)
    set(BW_C_WARNINGS "")
    set(BW_EXACT_MATHS /fp:precise "/FI${PROJECT_SOURCE_DIR}/src/base/exact_floats.h")
    if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
        list(APPEND BW_EXACT_MATHS /clang:-ffp-contract=off)
    endif()
else()
    set(BW_WARNINGS -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wformat=2 -Wundef
                    -Wvla)
    set(BW_C_WARNINGS -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings)
    # The order matters: Clang's -fno-fast-math turns contraction back on, and warns if that undoes
    # a parent's -ffp-contract=fast.
    set(BW_EXACT_MATHS "-ffp-contract=off -fno-fast-math -fno-math-errno -ffp-contract=off")
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
        # From -O2 on, GCC 12 can pair two (double)(float) conversions and then drop the rounding.
        string(APPEND BW_EXACT_MATHS " -fno-tree-slp-vectorize")
    endif()
    if(BW_ARCH_X86_32)
        string(APPEND BW_EXACT_MATHS " -msse2 -mfpmath=sse")
    endif()
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND (BW_ARCH_X86_32 OR BW_ARCH_X86_64))
        # GCC's vectoriser can fuse multiply-adds despite -ffp-contract=off, given -march=native.
        string(APPEND BW_EXACT_MATHS " -mno-fma -mno-fma4 -mno-avx512f")
    endif()
    # As one group, so that CMake doesn't drop a flag that a parent also passes.
    set(BW_EXACT_MATHS "SHELL:${BW_EXACT_MATHS}")
endif()

function(bw_apply_flags target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden
        CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden
        COMPILE_WARNING_AS_ERROR OFF UNITY_BUILD OFF)
    target_compile_options(${target} PRIVATE
        ${BW_WARNINGS} "$<$<COMPILE_LANGUAGE:C>:${BW_C_WARNINGS}>" ${BW_EXACT_MATHS})
    if(MSVC)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    else()
        # Linking with -ffast-math would add start-up code that changes the floating-point mode.
        target_link_options(${target} PRIVATE -fno-fast-math)
    endif()
    if(BW_WERROR)
        target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
    endif()
    if(BW_SANITIZE)
        target_compile_definitions(${target} PRIVATE BW_SANITIZED)
        target_compile_options(${target} PRIVATE
            -fsanitize=${BW_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        target_link_options(${target} PUBLIC -fsanitize=${BW_SANITIZE})
    endif()
endfunction()
