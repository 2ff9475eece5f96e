// Counts its calls, once for each SIMD level.
#include "shared.h"

#if defined(BW_WIDE_SCALAR)
#define BW_KERNEL(name) name##_scalar
#elif defined(BW_WIDE_SSE2)
#define BW_KERNEL(name) name##_sse2
#elif defined(BW_WIDE_AVX2)
#define BW_KERNEL(name) name##_avx2
#else
#define BW_KERNEL(name) name##_neon
#endif

static int calls;

int BW_KERNEL(bw_level)(void) {
    return ++calls;
}
