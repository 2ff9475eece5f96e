// The wide type as two halves of four lanes. wide.h says what each function does.
#ifndef BW_BASE_WIDE_PAIR_H
#define BW_BASE_WIDE_PAIR_H

#if defined(BW_WIDE_SSE2)
#include "base/wide/quad_sse2.h"
#elif defined(BW_WIDE_NEON)
#include "base/wide/quad_neon.h"
#else
#include "base/wide/quad_scalar.h"
#endif

#include <string.h>

typedef struct wide {
    quad low, high;
} wide;

typedef struct widei {
    quadi low, high;
} widei;

#define WIDE_UNARY(result, name, operand, half)                                                    \
    BW_INLINE result name(operand a) {                                                             \
        return (result){half(a.low), half(a.high)};                                                \
    }

#define WIDE_BINARY(result, name, operand, half)                                                   \
    BW_INLINE result name(operand a, operand b) {                                                  \
        return (result){half(a.low, b.low), half(a.high, b.high)};                                 \
    }

WIDE_UNARY(wide, wide_sqrt, wide, quad_sqrt)
WIDE_UNARY(widei, wide_to_bits, wide, quad_to_bits)
WIDE_UNARY(wide, wide_from_bits, widei, quad_from_bits)
WIDE_UNARY(widei, wide_to_int, wide, quad_to_int)
WIDE_UNARY(wide, wide_from_int, widei, quad_from_int)
WIDE_BINARY(wide, wide_add, wide, quad_add)
WIDE_BINARY(wide, wide_sub, wide, quad_sub)
WIDE_BINARY(wide, wide_mul, wide, quad_mul)
WIDE_BINARY(wide, wide_div, wide, quad_div)
WIDE_BINARY(wide, wide_min, wide, quad_min)
WIDE_BINARY(wide, wide_max, wide, quad_max)
WIDE_BINARY(widei, wide_less, wide, quad_less)
WIDE_BINARY(widei, wide_less_equal, wide, quad_less_equal)
WIDE_BINARY(widei, widei_add, widei, quadi_add)
WIDE_BINARY(widei, widei_mul, widei, quadi_mul)
WIDE_BINARY(widei, widei_and, widei, quadi_and)
WIDE_BINARY(widei, widei_or, widei, quadi_or)
WIDE_BINARY(widei, widei_xor, widei, quadi_xor)
WIDE_BINARY(widei, widei_equal, widei, quadi_equal)

BW_INLINE wide wide_set(float value) {
    return (wide){quad_set(value), quad_set(value)};
}

BW_INLINE widei widei_set(uint32_t value) {
    return (widei){quadi_set(value), quadi_set(value)};
}

BW_INLINE wide wide_load(const void *from) {
    return (wide){quad_load(from), quad_load((const char *)from + sizeof(quad))};
}

BW_INLINE void wide_store(void *to, wide a) {
    quad_store(to, a.low);
    quad_store((char *)to + sizeof(quad), a.high);
}

BW_INLINE void wide_stream(float *to, wide a) {
    quad_stream(to, a.low);
    quad_stream(to + 4, a.high);
}

BW_INLINE wide wide_select(widei mask, wide yes, wide no) {
    return (wide){quad_select(mask.low, yes.low, no.low),
                  quad_select(mask.high, yes.high, no.high)};
}

BW_INLINE widei widei_left(widei a, uint32_t count) {
    return (widei){quadi_left(a.low, count), quadi_left(a.high, count)};
}

BW_INLINE widei widei_right(widei a, uint32_t count) {
    return (widei){quadi_right(a.low, count), quadi_right(a.high, count)};
}

BW_INLINE uint32_t widei_signs(widei a) {
    return quadi_signs(a.low) | quadi_signs(a.high) << 4;
}

BW_INLINE wide wide_elapsed(double now, const double *since, double unit) {
    return (wide){quad_elapsed(now, since, unit), quad_elapsed(now, since + 4, unit)};
}

BW_INLINE wide wide_gather(const void *table, widei index) {
    uint32_t lanes[8];
    wide_store(lanes, wide_from_bits(index));
    for (int i = 0; i < 8; i++) {
        memcpy(&lanes[i], (const char *)table + sizeof(float) * lanes[i], sizeof(float));
    }
    return wide_load(lanes);
}

BW_INLINE wide wide_pick(const void *items, widei index) {
    return wide_gather(items, index);
}

BW_INLINE uint32_t wide_test_bits(const uint32_t *words, widei bit) {
    uint32_t lanes[8];
    wide_store(lanes, wide_from_bits(bit));
    uint32_t found = 0;
    for (uint32_t i = 0; i < 8; i++) {
        found |= (words[lanes[i] / 32] >> (lanes[i] % 32) & 1u) << i;
    }
    return found;
}

BW_INLINE uint64_t wide_test_bit_pairs(const uint32_t *words, widei bit) {
    return wide_test_bits(words, bit) |
           (uint64_t)wide_test_bits(words, widei_add(bit, widei_set(1))) << 32;
}

BW_INLINE void wide_transpose(wide rows[8]) {
    quad low[8];
    quad high[8];
    for (int i = 0; i < 8; i++) {
        low[i] = rows[i].low;
        high[i] = rows[i].high;
    }
    quad_transpose(low);
    quad_transpose(low + 4);
    quad_transpose(high);
    quad_transpose(high + 4);
    for (int i = 0; i < 4; i++) {
        rows[i] = (wide){low[i], low[i + 4]};
        rows[i + 4] = (wide){high[i], high[i + 4]};
    }
}

BW_INLINE void wide_gather_quads(const void *table, const uint32_t *index, wide words[4]) {
    quad quads[8];
    for (size_t i = 0; i < 8; i++) {
        quads[i] = quad_load((const char *)table + sizeof(quad) * index[i]);
    }
    quad_transpose(quads);
    quad_transpose(quads + 4);
    for (size_t i = 0; i < 4; i++) {
        words[i] = (wide){quads[i], quads[i + 4]};
    }
}

BW_INLINE void wide_store_quads(void *to, size_t stride, const wide words[4]) {
    quad low[4] = {words[0].low, words[1].low, words[2].low, words[3].low};
    quad high[4] = {words[0].high, words[1].high, words[2].high, words[3].high};
    quad_transpose(low);
    quad_transpose(high);
    for (size_t i = 0; i < 4; i++) {
        quad_store((char *)to + stride * i, low[i]);
        quad_store((char *)to + stride * (i + 4), high[i]);
    }
}

#endif
