// A host's flush-to-zero and rounding stay out of our code, and come back. It needs no library, so
// that .ci/stages/40-platforms can run it on other processors.
#include "base/float_mode.h"

#include <fenv.h>
#include <float.h>
#include <stdbool.h>
#include <stdio.h>

static void flush_to_zero(void) {
#if defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(1ul << 24));
#else
    __asm__ volatile("vmsr fpscr, %0" : : "r"(1u << 24));
#endif
}

static bool flushes(void) {
    const volatile float least = FLT_MIN;
    const volatile float half = least / 2;
    return half * 2 != least;
}

static bool rounds_up(void) {
    const volatile float one = 1;
    return one + 1e-20f > one;
}

int main(void) {
    flush_to_zero();
    (void)fesetround(FE_UPWARD);
    const bw_float_mode host = bw_float_mode_enter();
    const bool ours = !flushes() && !rounds_up();
    bw_float_mode_leave(host);
    const bool theirs = flushes() && rounds_up();
    printf("our mode: %s; the host's: %s\n", ours ? "ok" : "WRONG", theirs ? "ok" : "WRONG");
    return ours && theirs ? 0 : 1;
}
