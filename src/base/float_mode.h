// Sets the default floating-point mode while our code runs: round to nearest, denormals kept and
// no traps. Game engines often run in another, which would change our bits.
#ifndef BW_BASE_FLOAT_MODE_H
#define BW_BASE_FLOAT_MODE_H

#include <stdint.h>

/// The host's mode.
typedef uint64_t bw_float_mode;

// These are out of line so that no load from memory is moved across them.

bw_float_mode bw_float_mode_enter(void);
void bw_float_mode_leave(bw_float_mode host);

#endif
