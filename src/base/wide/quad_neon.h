// Half of the wide type as an AArch64 NEON register. wide.h says what each function does.
#ifndef BW_BASE_WIDE_QUAD_NEON_H
#define BW_BASE_WIDE_QUAD_NEON_H

#include "base/compiler.h"

#include <arm_neon.h>

#define BW_KERNEL(name) name##_neon

typedef float32x4_t quad;
typedef uint32x4_t quadi;

BW_INLINE quad quad_set(float value) {
    return vdupq_n_f32(value);
}

BW_INLINE quad quad_load(const void *from) {
    return vreinterpretq_f32_u8(vld1q_u8(from));
}

BW_INLINE void quad_store(void *to, quad a) {
    vst1q_u8(to, vreinterpretq_u8_f32(a));
}

BW_INLINE quad quad_add(quad a, quad b) {
    return vaddq_f32(a, b);
}

BW_INLINE quad quad_sub(quad a, quad b) {
    return vsubq_f32(a, b);
}

BW_INLINE quad quad_mul(quad a, quad b) {
    return vmulq_f32(a, b);
}

BW_INLINE quad quad_div(quad a, quad b) {
    return vdivq_f32(a, b);
}

// NEON's own minimum and maximum treat NaN and the two zeros differently from SSE's.

BW_INLINE quad quad_min(quad a, quad b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

BW_INLINE quad quad_max(quad a, quad b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

BW_INLINE quad quad_sqrt(quad a) {
    return vsqrtq_f32(a);
}

BW_INLINE quadi quad_to_bits(quad a) {
    return vreinterpretq_u32_f32(a);
}

BW_INLINE quad quad_from_bits(quadi a) {
    return vreinterpretq_f32_u32(a);
}

BW_INLINE quadi quad_to_int(quad a) {
    return vreinterpretq_u32_s32(vcvtq_s32_f32(a));
}

BW_INLINE quad quad_from_int(quadi a) {
    return vcvtq_f32_s32(vreinterpretq_s32_u32(a));
}

BW_INLINE quadi quad_less(quad a, quad b) {
    return vcltq_f32(a, b);
}

BW_INLINE quadi quad_less_equal(quad a, quad b) {
    return vcleq_f32(a, b);
}

BW_INLINE quad quad_select(quadi mask, quad yes, quad no) {
    return vbslq_f32(mask, yes, no);
}

BW_INLINE quadi quadi_set(uint32_t value) {
    return vdupq_n_u32(value);
}

BW_INLINE quadi quadi_add(quadi a, quadi b) {
    return vaddq_u32(a, b);
}

BW_INLINE quadi quadi_mul(quadi a, quadi b) {
    return vmulq_u32(a, b);
}

BW_INLINE quadi quadi_equal(quadi a, quadi b) {
    return vceqq_u32(a, b);
}

BW_INLINE quadi quadi_xor(quadi a, quadi b) {
    return veorq_u32(a, b);
}

BW_INLINE quadi quadi_and(quadi a, quadi b) {
    return vandq_u32(a, b);
}

BW_INLINE quadi quadi_or(quadi a, quadi b) {
    return vorrq_u32(a, b);
}

BW_INLINE quadi quadi_left(quadi a, uint32_t count) {
    return vshlq_u32(a, vdupq_n_s32((int32_t)count));
}

BW_INLINE quadi quadi_right(quadi a, uint32_t count) {
    return vshlq_u32(a, vdupq_n_s32(-(int32_t)count));
}

BW_INLINE uint32_t quadi_signs(quadi a) {
    static const int32_t places[4] = {0, 1, 2, 3};
    return vaddvq_u32(vshlq_u32(vshrq_n_u32(a, 31), vld1q_s32(places)));
}

BW_INLINE quad quad_elapsed(double now, const double *since, double unit) {
    const float64x2_t end = vdupq_n_f64(now);
    const float64x2_t low = vmulq_n_f64(vsubq_f64(end, vld1q_f64(since)), unit);
    const float64x2_t high = vmulq_n_f64(vsubq_f64(end, vld1q_f64(since + 2)), unit);
    return vcombine_f32(vcvt_f32_f64(low), vcvt_f32_f64(high));
}

BW_INLINE void quad_stream(float *to, quad a) {
    quad_store(to, a);
}

BW_INLINE void wide_stream_fence(void) {
    // Nothing here bypasses the cache.
}

BW_INLINE void quad_transpose(quad rows[4]) {
    const float32x4x2_t even = vzipq_f32(rows[0], rows[2]);
    const float32x4x2_t odd = vzipq_f32(rows[1], rows[3]);
    rows[0] = vzip1q_f32(even.val[0], odd.val[0]);
    rows[1] = vzip2q_f32(even.val[0], odd.val[0]);
    rows[2] = vzip1q_f32(even.val[1], odd.val[1]);
    rows[3] = vzip2q_f32(even.val[1], odd.val[1]);
}

#endif
