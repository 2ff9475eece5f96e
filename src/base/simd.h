// Chooses between the builds of a kernel.
//
// A file named *_kernel.c is compiled once for each SIMD level. It defines BW_KERNEL(name), a
// header declares all the builds with BW_KERNEL_DECLARE, and callers use BW_KERNEL_FOR.
#ifndef BW_BASE_SIMD_H
#define BW_BASE_SIMD_H

#include "base/errors.h"

/// The lanes of the wide type, at every level, so that no result depends on the level.
#define BW_LANES 8u

#define BW_KERNEL_DECLARE(result, name, parameters)                                                \
    result name##_scalar parameters;                                                               \
    result name##_sse2 parameters;                                                                 \
    result name##_avx2 parameters;                                                                 \
    result name##_neon parameters

#if defined(BW_HAS_AVX2)
#define BW_KERNEL_FOR(simd, name)                                                                  \
    ((simd) == BW_SIMD_AVX2 ? name##_avx2 : (simd) == BW_SIMD_SSE2 ? name##_sse2 : name##_scalar)
#elif defined(BW_HAS_SSE2)
#define BW_KERNEL_FOR(simd, name) ((simd) == BW_SIMD_SSE2 ? name##_sse2 : name##_scalar)
#elif defined(BW_HAS_NEON)
#define BW_KERNEL_FOR(simd, name) ((simd) == BW_SIMD_NEON ? name##_neon : name##_scalar)
#else
#define BW_KERNEL_FOR(simd, name) ((void)(simd), name##_scalar)
#endif

/// Checks that a def's `simd` is available, and that this build's arithmetic is exact.
bool bw_check_simd(bw_errors *errors, uint32_t simd);

/// The level that a def's `simd`, checked already, stands for: never BW_SIMD_BEST.
bw_simd bw_simd_choose(uint32_t simd);

#endif
