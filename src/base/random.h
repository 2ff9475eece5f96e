// Random numbers with no state: each is a hash of a seed and of what it is for, so that it never
// depends on who ran first.
#ifndef BW_BASE_RANDOM_H
#define BW_BASE_RANDOM_H

#include "base/compiler.h"

// The multipliers of MurmurHash3's finaliser. wide_random uses them too.
#define BW_MIX_FIRST 0x85EBCA6Bu
#define BW_MIX_SECOND 0xC2B2AE35u
#define BW_MIX_STEP 0x9E3779B9u

/// A new seed from a seed and a number.
BW_INLINE uint32_t bw_mix(uint32_t seed, uint32_t value) {
    uint32_t x = seed + (value + 1) * BW_MIX_STEP;
    x = (x ^ (x >> 16)) * BW_MIX_FIRST;
    x = (x ^ (x >> 13)) * BW_MIX_SECOND;
    return x ^ (x >> 16);
}

/// Draw number `draw` of a seed, evenly from -1 up to 1.
BW_INLINE double bw_random(uint32_t seed, uint32_t draw) {
    return (double)(bw_mix(seed, draw) >> 8) / 8388608.0 - 1.0;
}

#endif
