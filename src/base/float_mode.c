// Reads and writes each processor's floating-point control register.
#include "base/float_mode.h"

#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>

#define DEFAULT_MODE 0x1F80u
#define CONTROL_BITS 0xFFC0u // The rest are sticky flags.

static bw_float_mode read_mode(void) {
    return _mm_getcsr() & CONTROL_BITS;
}

static void write_mode(bw_float_mode mode) {
    _mm_setcsr((unsigned)mode);
}

#elif defined(_MSC_VER) // On Arm, where MSVC has no inline assembly.
#include <float.h>

#define DEFAULT_MODE ((bw_float_mode)(_DN_SAVE | _RC_NEAR | _MCW_EM))
#define CONTROL_BITS (_MCW_DN | _MCW_RC | _MCW_EM)

static bw_float_mode read_mode(void) {
    return _controlfp(0, 0) & CONTROL_BITS;
}

static void write_mode(bw_float_mode mode) {
    (void)_controlfp((unsigned)mode, CONTROL_BITS);
}

#elif defined(__aarch64__)
#define DEFAULT_MODE 0u

static bw_float_mode read_mode(void) {
    bw_float_mode mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void write_mode(bw_float_mode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#elif defined(__arm__) && defined(__ARM_FP)
#define DEFAULT_MODE 0u
#define CONTROL_BITS 0x07F79F00u // The rest are sticky flags and the result of a comparison.

static bw_float_mode read_mode(void) {
    uint32_t status = 0;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(status));
    return status & CONTROL_BITS;
}

static void write_mode(bw_float_mode mode) {
    __asm__ volatile("vmsr fpscr, %0" : : "r"((uint32_t)mode) : "memory");
}

#elif defined(__wasm__)
#define DEFAULT_MODE 0u // WebAssembly has no other.

static bw_float_mode read_mode(void) {
    return DEFAULT_MODE;
}

static void write_mode(bw_float_mode mode) {
    (void)mode;
}

#else
#include <fenv.h>

#define DEFAULT_MODE ((bw_float_mode)FE_TONEAREST) // Standard C reaches only the rounding.

static bw_float_mode read_mode(void) {
    return (bw_float_mode)fegetround();
}

static void write_mode(bw_float_mode mode) {
    (void)fesetround((int)mode);
}
#endif

bw_float_mode bw_float_mode_enter(void) {
    const bw_float_mode host = read_mode();
    if (host != DEFAULT_MODE) {
        write_mode(DEFAULT_MODE);
    }
    return host;
}

void bw_float_mode_leave(bw_float_mode host) {
    if (host != DEFAULT_MODE) {
        write_mode(host);
    }
}
