// The wide type, over which every kernel is written once. Only *_kernel.c files include this.
//
// A `wide` is BW_LANES floats and a `widei` as many 32-bit words; a mask is a `widei` whose lanes
// are all ones or all zeros. Every level gives the same bits. Each provides:
//
//   wide_set, widei_set            one value in every lane
//   wide_load, wide_store          at any alignment
//   wide_stream, wide_stream_fence a store past the cache, aligned to 16 bytes, and its barrier
//   wide_add, sub, mul, div, sqrt  exactly rounded
//   wide_min, wide_max             a < b ? a : b, and a > b ? a : b
//   wide_less, wide_less_equal     masks, which are false for NaN
//   wide_select(mask, yes, no)
//   wide_to_bits, wide_from_bits   the same bits as the other type
//   wide_to_int, wide_from_int     signed, toward zero; levels differ on what is out of range
//   wide_gather(table, index)      the four-byte items at eight indices
//   wide_pick(items, index)        likewise, for indices below 8
//   wide_test_bits(words, bit)     eight bits of a bit set, as a byte
//   wide_test_bit_pairs(words, bit) likewise, and from bit 32 on the bits after them; it may read
//                                  the word after theirs
//   wide_elapsed(now, since, unit) (now - since[i]) * unit, in double, rounded to float
//   wide_transpose(rows)           8x8, in place
//   wide_store_quads(to, stride, words) each lane of four vectors as four words, `stride` apart
//   wide_gather_quads(table, index, words) the reverse, for the items at eight indices
//   widei_add, mul, and, or, xor, equal, left, right
//   widei_signs                    the top bit of each lane, as a byte
#ifndef BW_BASE_WIDE_WIDE_H
#define BW_BASE_WIDE_WIDE_H

#include "base/random.h"
#include "base/simd.h"

#ifdef BW_WIDE_AVX2
#include "base/wide/avx2.h"
#else
#include "base/wide/pair.h"
#endif

typedef struct wide3 {
    wide x, y, z;
} wide3;

typedef struct wide_quat {
    wide3 v;
    wide w;
} wide_quat;

typedef struct wide_sincos {
    wide sin, cos;
} wide_sincos;

BW_INLINE widei widei_load(const uint32_t *from) {
    return wide_to_bits(wide_load(from));
}

BW_INLINE void widei_store(uint32_t *to, widei a) {
    wide_store(to, wide_from_bits(a));
}

/// 0, 1, 2 and so on.
BW_INLINE widei widei_lanes(void) {
    static const uint32_t lanes[BW_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    return widei_load(lanes);
}

BW_INLINE wide wide_negate(wide a) {
    return wide_from_bits(widei_xor(wide_to_bits(a), widei_set(0x80000000u)));
}

BW_INLINE wide wide_abs(wide a) {
    return wide_from_bits(widei_and(wide_to_bits(a), widei_set(0x7FFFFFFFu)));
}

/// Zero outside the mask.
BW_INLINE wide wide_where(widei mask, wide a) {
    return wide_from_bits(widei_and(mask, wide_to_bits(a)));
}

/// a + b * c, rounded twice.
BW_INLINE wide wide_add_scaled(wide a, wide b, wide c) {
    return wide_add(a, wide_mul(b, c));
}

/// NaN becomes `low`.
BW_INLINE wide wide_clamp(wide a, wide low, wide high) {
    return wide_min(wide_max(a, low), high);
}

/// The greatest of the lanes, or 0.
BW_INLINE float wide_greatest(wide a) {
    float lanes[BW_LANES];
    wide_store(lanes, a);
    float greatest = 0.0f;
    for (uint32_t lane = 0; lane < BW_LANES; lane++) {
        greatest = lanes[lane] > greatest ? lanes[lane] : greatest;
    }
    return greatest;
}

/// Adding this to a float below 2^22 rounds it to a whole number, held in the sum's low bits.
#define WIDE_ROUNDER 12582912.0f

/// The sine and cosine of an angle in turns, below 2^20, to 2e-7. Quarter turns are exact.
BW_INLINE wide_sincos wide_sincos_of(wide turns) {
    const wide quarters = wide_mul(turns, wide_set(4.0f));
    const wide rounded = wide_add(quarters, wide_set(WIDE_ROUNDER));
    const wide x = wide_sub(quarters, wide_sub(rounded, wide_set(WIDE_ROUNDER)));
    const wide square = wide_mul(x, x);
    // Least-squares polynomials for sin and cos of x * pi / 2, with x from -1/2 to 1/2.
    wide s = wide_add_scaled(wide_set(0.0796758969f), square, wide_set(-0.00459227521f));
    s = wide_add_scaled(wide_set(-0.645962937f), square, s);
    s = wide_mul(x, wide_add_scaled(wide_set(1.57079631f), square, s));
    wide c = wide_add_scaled(wide_set(0.253605679f), square, wide_set(-0.0204244195f));
    c = wide_add_scaled(wide_set(-1.23369789f), square, c);
    c = wide_add_scaled(wide_set(1.0f), square, c);

    // Odd quarters swap the two, and the next bit up gives the signs.
    const widei quarter = wide_to_bits(rounded);
    const widei one = widei_set(1);
    const widei sign = widei_set(0x80000000u);
    const widei swap = widei_and(widei_equal(widei_and(quarter, one), one),
                                 widei_xor(wide_to_bits(s), wide_to_bits(c)));
    const widei sine_sign = widei_and(widei_left(quarter, 30), sign);
    const widei cosine_sign = widei_xor(sine_sign, widei_left(quarter, 31));
    return (wide_sincos){wide_from_bits(widei_xor(widei_xor(wide_to_bits(s), swap), sine_sign)),
                         wide_from_bits(widei_xor(widei_xor(wide_to_bits(c), swap), cosine_sign))};
}

/// bw_random for eight draws of one seed.
BW_INLINE wide wide_random(uint32_t seed, widei draw) {
    widei x = widei_add(widei_set(seed + BW_MIX_STEP), widei_mul(draw, widei_set(BW_MIX_STEP)));
    x = widei_mul(widei_xor(x, widei_right(x, 16)), widei_set(BW_MIX_FIRST));
    x = widei_mul(widei_xor(x, widei_right(x, 13)), widei_set(BW_MIX_SECOND));
    x = widei_right(widei_xor(x, widei_right(x, 16)), 8);
    return wide_add_scaled(wide_set(-1.0f), wide_from_int(x), wide_set(1.0f / 8388608.0f));
}

BW_INLINE wide3 wide3_set(bw_vec3 v) {
    return (wide3){wide_set(v.x), wide_set(v.y), wide_set(v.z)};
}

BW_INLINE wide3 wide3_load(const float *x, const float *y, const float *z) {
    return (wide3){wide_load(x), wide_load(y), wide_load(z)};
}

BW_INLINE void wide3_store(float *x, float *y, float *z, wide3 v) {
    wide_store(x, v.x);
    wide_store(y, v.y);
    wide_store(z, v.z);
}

BW_INLINE wide3 wide3_add(wide3 a, wide3 b) {
    return (wide3){wide_add(a.x, b.x), wide_add(a.y, b.y), wide_add(a.z, b.z)};
}

BW_INLINE wide3 wide3_sub(wide3 a, wide3 b) {
    return (wide3){wide_sub(a.x, b.x), wide_sub(a.y, b.y), wide_sub(a.z, b.z)};
}

BW_INLINE wide3 wide3_scale(wide3 a, wide factor) {
    return (wide3){wide_mul(a.x, factor), wide_mul(a.y, factor), wide_mul(a.z, factor)};
}

/// a + b * factor
BW_INLINE wide3 wide3_add_scaled(wide3 a, wide3 b, wide factor) {
    return wide3_add(a, wide3_scale(b, factor));
}

BW_INLINE wide3 wide3_select(widei mask, wide3 yes, wide3 no) {
    return (wide3){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y),
                   wide_select(mask, yes.z, no.z)};
}

/// Likewise, for a mask that is nearly always full. On some processors a select costs three sums.
BW_INLINE wide3 wide3_mostly(widei mask, wide3 yes, wide3 no) {
    return widei_signs(mask) == 0xFFu ? yes : wide3_select(mask, yes, no);
}

BW_INLINE wide wide3_dot(wide3 a, wide3 b) {
    return wide_add_scaled(wide_add_scaled(wide_mul(a.x, b.x), a.y, b.y), a.z, b.z);
}

BW_INLINE wide3 wide3_cross(wide3 a, wide3 b) {
    return (wide3){wide_sub(wide_mul(a.y, b.z), wide_mul(a.z, b.y)),
                   wide_sub(wide_mul(a.z, b.x), wide_mul(a.x, b.z)),
                   wide_sub(wide_mul(a.x, b.y), wide_mul(a.y, b.x))};
}

BW_INLINE wide wide3_largest(wide3 v) {
    return wide_max(wide_abs(v.x), wide_max(wide_abs(v.y), wide_abs(v.z)));
}

BW_INLINE wide wide3_sum_of_sizes(wide3 v) {
    return wide_add(wide_add(wide_abs(v.x), wide_abs(v.y)), wide_abs(v.z));
}

/// `a` at unit length, or `fallback` in the lanes where it is shorter than `shortest`.
BW_INLINE wide3 wide3_unit_or(wide3 a, float shortest, wide3 fallback) {
    const wide length = wide_sqrt(wide3_dot(a, a));
    const wide inverse = wide_div(wide_set(1.0f), wide_max(length, wide_set(shortest)));
    return wide3_mostly(wide_less(wide_set(shortest), length), wide3_scale(a, inverse), fallback);
}

BW_INLINE wide_quat wide_quat_set(bw_quat q) {
    return (wide_quat){{wide_set(q.x), wide_set(q.y), wide_set(q.z)}, wide_set(q.w)};
}

/// `inner`, then `outer`.
BW_INLINE wide_quat wide_quat_mul(wide_quat outer, wide_quat inner) {
    const wide3 sum = wide3_add_scaled(wide3_scale(inner.v, outer.w), outer.v, inner.w);
    return (wide_quat){wide3_add(sum, wide3_cross(outer.v, inner.v)),
                       wide_sub(wide_mul(outer.w, inner.w), wide3_dot(outer.v, inner.v))};
}

BW_INLINE wide3 wide3_rotate(wide_quat q, wide3 a) {
    const wide3 once = wide3_cross(q.v, a);
    const wide3 twice = wide3_add(once, once);
    return wide3_add(wide3_add_scaled(a, twice, q.w), wide3_cross(q.v, twice));
}

/// The images of the three axes.
typedef struct wide_axes {
    wide3 x, y, z;
} wide_axes;

BW_INLINE wide_axes wide_axes_of(wide_quat rotation) {
    const wide3 v = rotation.v;
    const wide3 twice = wide3_add(v, v);
    const wide3 w = wide3_scale(twice, rotation.w);
    const wide3 squares = {wide_mul(twice.x, v.x), wide_mul(twice.y, v.y), wide_mul(twice.z, v.z)};
    const wide xy = wide_mul(twice.x, v.y);
    const wide xz = wide_mul(twice.x, v.z);
    const wide yz = wide_mul(twice.y, v.z);
    const wide one = wide_set(1.0f);
    return (wide_axes){
        {wide_sub(one, wide_add(squares.y, squares.z)), wide_add(xy, w.z), wide_sub(xz, w.y)},
        {wide_sub(xy, w.z), wide_sub(one, wide_add(squares.x, squares.z)), wide_add(yz, w.x)},
        {wide_add(xz, w.y), wide_sub(yz, w.x), wide_sub(one, wide_add(squares.x, squares.y))}};
}

/// The mask whose lanes are the bits of a byte.
BW_INLINE widei widei_from_byte(uint32_t byte) {
    static const uint32_t bits[BW_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    return widei_equal(widei_and(widei_set(byte), widei_load(bits)), widei_load(bits));
}

BW_INLINE widei widei_not(widei mask) {
    return widei_xor(mask, widei_set(~0u));
}

/// Stores the lanes of `mask`, and writes the others back as they were.
BW_INLINE void wide3_store_where(widei mask, float *x, float *y, float *z, wide3 v) {
    wide3_store(x, y, z, wide3_select(mask, v, wide3_load(x, y, z)));
}

/// As wide_gather_quads, for eight items in a row.
BW_INLINE void wide_load_quads(const void *items, wide words[4]) {
    static const uint32_t in_order[BW_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    wide_gather_quads(items, in_order, words);
}

#endif
