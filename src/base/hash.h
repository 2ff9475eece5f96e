// A 64-bit digest of a sequence of values that is the same on every platform.
#ifndef BW_BASE_HASH_H
#define BW_BASE_HASH_H

#include "base/compiler.h"

#include <bulletweave/base.h>
#include <math.h>
#include <string.h>

typedef struct bw_hash {
    uint64_t state;
} bw_hash;

BW_INLINE void bw_hash_word(bw_hash *hash, uint64_t word) {
    const uint64_t x = (hash->state + word + 1) * 0x9E3779B97F4A7C15u;
    hash->state = x ^ (x >> 29);
}

BW_INLINE void bw_hash_pair(bw_hash *hash, uint32_t high, uint32_t low) {
    bw_hash_word(hash, high * UINT64_C(0x100000000) + low);
}

/// Processors disagree on the bits of a NaN, so all hash alike; and so do both zeros.
BW_INLINE void bw_hash_double(bw_hash *hash, double value) {
    uint64_t bits = 1;
    if (fabs(value) <= HUGE_VAL) {
        value += 0.0;
        memcpy(&bits, &value, sizeof bits);
    }
    bw_hash_word(hash, bits);
}

BW_INLINE void bw_hash_float(bw_hash *hash, float value) {
    bw_hash_double(hash, (double)value);
}

BW_INLINE void bw_hash_vec3(bw_hash *hash, bw_vec3 v) {
    bw_hash_float(hash, v.x);
    bw_hash_float(hash, v.y);
    bw_hash_float(hash, v.z);
}

static inline void bw_hash_transform(bw_hash *hash, const bw_transform *transform) {
    const bw_quat q = transform->rotation;
    bw_hash_vec3(hash, transform->position);
    bw_hash_vec3(hash, (bw_vec3){q.x, q.y, q.z});
    bw_hash_float(hash, q.w);
}

/// For memory with no padding and no pointers.
static inline void bw_hash_bytes(bw_hash *hash, const void *data, size_t size) {
    const unsigned char *const bytes = data;
    for (size_t i = 0; i < size; i += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + i, size - i < 8 ? size - i : 8);
        bw_hash_word(hash, word);
    }
}

#endif
