// Asks the processor what it can run.
#include "base/simd.h"

#include "base/compiler.h"

#ifndef BW_HAS_SCALAR
#error "Kernels must be compiled once for each SIMD level. Use our CMake files, or the single file."
#endif

#if defined(BW_HAS_AVX2) && !defined(BW_MSVC)
#include <cpuid.h>
#endif

#ifdef BW_HAS_AVX2
typedef struct cpu_leaf {
    uint32_t a, b, c, d;
} cpu_leaf;

static cpu_leaf read_leaf(uint32_t leaf) {
#ifdef BW_MSVC
    int words[4];
    __cpuidex(words, (int)leaf, 0);
    return (cpu_leaf){(uint32_t)words[0], (uint32_t)words[1], (uint32_t)words[2],
                      (uint32_t)words[3]};
#else
    cpu_leaf words = {0, 0, 0, 0};
    __cpuid_count(leaf, 0, words.a, words.b, words.c, words.d);
    return words;
#endif
}

/// The register sets that the operating system saves on a task switch.
static uint32_t saved_registers(void) {
#ifdef BW_MSVC
    return (uint32_t)_xgetbv(0);
#else
    uint32_t low = 0;
    __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
    return low;
#endif
}

static bool has_avx2(void) {
    const uint32_t popcnt_osxsave_avx = 1u << 23 | 1u << 27 | 1u << 28;
    const uint32_t bmi_avx2 = 1u << 3 | 1u << 8 | 1u << 5;
    const uint32_t xmm_ymm = 6;
    return read_leaf(0).a >= 7 && (read_leaf(1).c & popcnt_osxsave_avx) == popcnt_osxsave_avx &&
           (saved_registers() & xmm_ymm) == xmm_ymm && (read_leaf(7).b & bmi_avx2) == bmi_avx2;
}
#endif

bw_bool bw_simd_is_available(bw_simd simd) {
    switch (simd) {
#ifdef BW_HAS_AVX2
    case BW_SIMD_AVX2:
        return has_avx2();
#endif
#ifdef BW_HAS_SSE2
    case BW_SIMD_SSE2:
#endif
#ifdef BW_HAS_NEON
    case BW_SIMD_NEON:
#endif
    case BW_SIMD_SCALAR:
    case BW_SIMD_BEST:
        return true;
    default:
        return false;
    }
}

/// No macro tells of this, and not every compiler has a pragma that prevents it.
static bool compiler_fuses(void) {
    // Its square needs one bit more than a float has.
    const volatile float factor = 1.0f + 0x1p-12f;
    const volatile float square = factor * factor;
    return factor * factor - square != 0.0f;
}

bool bw_check_simd(bw_errors *errors, uint32_t simd) {
    static const char names[][8] = {"best", "scalar", "sse2", "avx2", "neon"};
    if (!bw_check_count(errors, "simd", simd, BW_SIMD_BEST, BW_SIMD_NEON)) {
        return false;
    }
    if (!bw_simd_is_available((bw_simd)simd)) {
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "simd is %s, which this build or processor lacks",
                  names[simd]);
        return false;
    }
    if (compiler_fuses()) {
        bw_refuse(errors, BW_ERROR_UNSUPPORTED,
                  "this build fuses multiplications with additions, which would change results; "
                  "compile it with -ffp-contract=off");
        return false;
    }
    return true;
}

bw_simd bw_simd_choose(uint32_t simd) {
    if (simd != BW_SIMD_BEST) {
        return (bw_simd)simd;
    }
    uint32_t best = BW_SIMD_NEON;
    while (!bw_simd_is_available((bw_simd)best)) {
        best--;
    }
    return (bw_simd)best;
}
