// Half of the wide type as an SSE2 register. wide.h says what each function does.
#ifndef BW_BASE_WIDE_QUAD_SSE2_H
#define BW_BASE_WIDE_QUAD_SSE2_H

#include "base/compiler.h"

#include <emmintrin.h>

#define BW_KERNEL(name) name##_sse2

typedef __m128 quad;
typedef __m128i quadi;

BW_INLINE quad quad_set(float value) {
    return _mm_set1_ps(value);
}

BW_INLINE quad quad_load(const void *from) {
    return _mm_loadu_ps(from);
}

BW_INLINE void quad_store(void *to, quad a) {
    _mm_storeu_ps(to, a);
}

BW_INLINE quad quad_add(quad a, quad b) {
    return _mm_add_ps(a, b);
}

BW_INLINE quad quad_sub(quad a, quad b) {
    return _mm_sub_ps(a, b);
}

BW_INLINE quad quad_mul(quad a, quad b) {
    return _mm_mul_ps(a, b);
}

BW_INLINE quad quad_div(quad a, quad b) {
    return _mm_div_ps(a, b);
}

BW_INLINE quad quad_min(quad a, quad b) {
    return _mm_min_ps(a, b);
}

BW_INLINE quad quad_max(quad a, quad b) {
    return _mm_max_ps(a, b);
}

BW_INLINE quad quad_sqrt(quad a) {
    return _mm_sqrt_ps(a);
}

BW_INLINE quadi quad_to_bits(quad a) {
    return _mm_castps_si128(a);
}

BW_INLINE quad quad_from_bits(quadi a) {
    return _mm_castsi128_ps(a);
}

BW_INLINE quadi quad_to_int(quad a) {
    return _mm_cvttps_epi32(a);
}

BW_INLINE quad quad_from_int(quadi a) {
    return _mm_cvtepi32_ps(a);
}

BW_INLINE quadi quadi_set(uint32_t value) {
    return _mm_set1_epi32((int)value);
}

BW_INLINE quadi quadi_add(quadi a, quadi b) {
    return _mm_add_epi32(a, b);
}

BW_INLINE quadi quadi_and(quadi a, quadi b) {
    return _mm_and_si128(a, b);
}

BW_INLINE quadi quadi_or(quadi a, quadi b) {
    return _mm_or_si128(a, b);
}

BW_INLINE quadi quadi_xor(quadi a, quadi b) {
    return _mm_xor_si128(a, b);
}

BW_INLINE quadi quadi_equal(quadi a, quadi b) {
    return _mm_cmpeq_epi32(a, b);
}

BW_INLINE quadi quadi_left(quadi a, uint32_t count) {
    return _mm_slli_epi32(a, (int)count);
}

BW_INLINE quadi quadi_right(quadi a, uint32_t count) {
    return _mm_srli_epi32(a, (int)count);
}

BW_INLINE uint32_t quadi_signs(quadi a) {
    return (uint32_t)_mm_movemask_ps(quad_from_bits(a));
}

BW_INLINE quadi quad_less(quad a, quad b) {
    return quad_to_bits(_mm_cmplt_ps(a, b));
}

BW_INLINE quadi quad_less_equal(quad a, quad b) {
    return quad_to_bits(_mm_cmple_ps(a, b));
}

BW_INLINE quad quad_select(quadi mask, quad yes, quad no) {
    const quad bits = quad_from_bits(mask);
    return _mm_or_ps(_mm_and_ps(bits, yes), _mm_andnot_ps(bits, no));
}

BW_INLINE quadi quadi_mul(quadi a, quadi b) {
    const quadi even = _mm_mul_epu32(a, b);
    const quadi odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
    return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, 0x08), _mm_shuffle_epi32(odd, 0x08));
}

BW_INLINE quad quad_elapsed(double now, const double *since, double unit) {
    const __m128d end = _mm_set1_pd(now);
    const __m128d scale = _mm_set1_pd(unit);
    const __m128d low = _mm_mul_pd(_mm_sub_pd(end, _mm_loadu_pd(since)), scale);
    const __m128d high = _mm_mul_pd(_mm_sub_pd(end, _mm_loadu_pd(since + 2)), scale);
    return _mm_movelh_ps(_mm_cvtpd_ps(low), _mm_cvtpd_ps(high));
}

BW_INLINE void quad_stream(float *to, quad a) {
    _mm_stream_ps(to, a);
    bw_keep_order();
}

BW_INLINE void wide_stream_fence(void) {
    _mm_sfence();
}

BW_INLINE void quad_transpose(quad rows[4]) {
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
}

#endif
