// Half of the wide type in plain C. wide.h says what each function does.
#ifndef BW_BASE_WIDE_QUAD_SCALAR_H
#define BW_BASE_WIDE_QUAD_SCALAR_H

#include "base/compiler.h"

#include <math.h>
#include <string.h>

#define BW_KERNEL(name) name##_scalar

typedef struct quad {
    float lane[4];
} quad;

typedef struct quadi {
    uint32_t lane[4];
} quadi;

/// Defines a function whose lane `i` is `expression`.
#define QUAD_BY_LANE(result, name, parameters, expression)                                         \
    static inline result name parameters {                                                         \
        result out;                                                                                \
        for (int i = 0; i < 4; i++) {                                                              \
            out.lane[i] = (expression);                                                            \
        }                                                                                          \
        return out;                                                                                \
    }

QUAD_BY_LANE(quad, quad_set, (float value), value)
QUAD_BY_LANE(quad, quad_add, (quad a, quad b), a.lane[i] + b.lane[i])
QUAD_BY_LANE(quad, quad_sub, (quad a, quad b), a.lane[i] - b.lane[i])
QUAD_BY_LANE(quad, quad_mul, (quad a, quad b), a.lane[i] * b.lane[i])
QUAD_BY_LANE(quad, quad_div, (quad a, quad b), a.lane[i] / b.lane[i])
QUAD_BY_LANE(quad, quad_min, (quad a, quad b), a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i])
QUAD_BY_LANE(quad, quad_max, (quad a, quad b), a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i])
QUAD_BY_LANE(quad, quad_sqrt, (quad a), sqrtf(a.lane[i]))
QUAD_BY_LANE(quadi, quad_to_int, (quad a),
             fabsf(a.lane[i]) < 2147483648.0f ? (uint32_t)(int32_t)a.lane[i] : 0x80000000u)
QUAD_BY_LANE(quad, quad_from_int, (quadi a), (float)(int32_t)a.lane[i])
QUAD_BY_LANE(quadi, quad_less, (quad a, quad b), a.lane[i] < b.lane[i] ? ~0u : 0u)
QUAD_BY_LANE(quadi, quad_less_equal, (quad a, quad b), a.lane[i] <= b.lane[i] ? ~0u : 0u)
QUAD_BY_LANE(quad, quad_select, (quadi mask, quad yes, quad no),
             mask.lane[i] != 0 ? yes.lane[i] : no.lane[i])
QUAD_BY_LANE(quad, quad_elapsed, (double now, const double *since, double unit),
             (float)((now - since[i]) * unit))
QUAD_BY_LANE(quadi, quadi_set, (uint32_t value), value)
QUAD_BY_LANE(quadi, quadi_add, (quadi a, quadi b), a.lane[i] + b.lane[i])
QUAD_BY_LANE(quadi, quadi_mul, (quadi a, quadi b), a.lane[i] * b.lane[i])
QUAD_BY_LANE(quadi, quadi_and, (quadi a, quadi b), a.lane[i] & b.lane[i])
QUAD_BY_LANE(quadi, quadi_or, (quadi a, quadi b), a.lane[i] | b.lane[i])
QUAD_BY_LANE(quadi, quadi_xor, (quadi a, quadi b), a.lane[i] ^ b.lane[i])
QUAD_BY_LANE(quadi, quadi_equal, (quadi a, quadi b), a.lane[i] == b.lane[i] ? ~0u : 0u)
QUAD_BY_LANE(quadi, quadi_left, (quadi a, uint32_t count), a.lane[i] << count)
QUAD_BY_LANE(quadi, quadi_right, (quadi a, uint32_t count), a.lane[i] >> count)

BW_INLINE quad quad_load(const void *from) {
    quad out;
    memcpy(&out, from, sizeof out);
    return out;
}

BW_INLINE void quad_store(void *to, quad a) {
    memcpy(to, &a, sizeof a);
}

BW_INLINE quadi quad_to_bits(quad a) {
    quadi out;
    quad_store(&out, a);
    return out;
}

BW_INLINE quad quad_from_bits(quadi a) {
    return quad_load(&a);
}

BW_INLINE uint32_t quadi_signs(quadi a) {
    return a.lane[0] >> 31 | (a.lane[1] >> 31) << 1 | (a.lane[2] >> 31) << 2 |
           (a.lane[3] >> 31) << 3;
}

BW_INLINE void quad_stream(float *to, quad a) {
    quad_store(to, a);
}

BW_INLINE void wide_stream_fence(void) {
    // Nothing here bypasses the cache.
}

BW_INLINE void quad_transpose(quad rows[4]) {
    const quad in[4] = {rows[0], rows[1], rows[2], rows[3]};
    for (int i = 0; i < 4; i++) {
        rows[i] = (quad){{in[0].lane[i], in[1].lane[i], in[2].lane[i], in[3].lane[i]}};
    }
}

#endif
