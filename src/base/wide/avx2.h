// The wide type as one AVX2 register. wide.h says what each function does.
#ifndef BW_BASE_WIDE_AVX2_H
#define BW_BASE_WIDE_AVX2_H

#include "base/compiler.h"

#include <immintrin.h>

#define BW_KERNEL(name) name##_avx2

typedef __m256 wide;
typedef __m256i widei;

BW_INLINE wide wide_set(float value) {
    return _mm256_set1_ps(value);
}

BW_INLINE wide wide_load(const void *from) {
    return _mm256_loadu_ps(from);
}

BW_INLINE void wide_store(void *to, wide a) {
    _mm256_storeu_ps(to, a);
}

BW_INLINE wide wide_add(wide a, wide b) {
    return _mm256_add_ps(a, b);
}

BW_INLINE wide wide_sub(wide a, wide b) {
    return _mm256_sub_ps(a, b);
}

BW_INLINE wide wide_mul(wide a, wide b) {
    return _mm256_mul_ps(a, b);
}

BW_INLINE wide wide_div(wide a, wide b) {
    return _mm256_div_ps(a, b);
}

BW_INLINE wide wide_min(wide a, wide b) {
    return _mm256_min_ps(a, b);
}

BW_INLINE wide wide_max(wide a, wide b) {
    return _mm256_max_ps(a, b);
}

BW_INLINE wide wide_sqrt(wide a) {
    return _mm256_sqrt_ps(a);
}

BW_INLINE widei wide_to_bits(wide a) {
    return _mm256_castps_si256(a);
}

BW_INLINE wide wide_from_bits(widei a) {
    return _mm256_castsi256_ps(a);
}

BW_INLINE widei wide_to_int(wide a) {
    return _mm256_cvttps_epi32(a);
}

BW_INLINE wide wide_from_int(widei a) {
    return _mm256_cvtepi32_ps(a);
}

BW_INLINE widei widei_set(uint32_t value) {
    return _mm256_set1_epi32((int)value);
}

BW_INLINE widei widei_add(widei a, widei b) {
    return _mm256_add_epi32(a, b);
}

BW_INLINE widei widei_and(widei a, widei b) {
    return _mm256_and_si256(a, b);
}

BW_INLINE widei widei_or(widei a, widei b) {
    return _mm256_or_si256(a, b);
}

BW_INLINE widei widei_xor(widei a, widei b) {
    return _mm256_xor_si256(a, b);
}

BW_INLINE widei widei_equal(widei a, widei b) {
    return _mm256_cmpeq_epi32(a, b);
}

BW_INLINE widei widei_left(widei a, uint32_t count) {
    return _mm256_slli_epi32(a, (int)count);
}

BW_INLINE widei widei_right(widei a, uint32_t count) {
    return _mm256_srli_epi32(a, (int)count);
}

BW_INLINE uint32_t widei_signs(widei a) {
    return (uint32_t)_mm256_movemask_ps(wide_from_bits(a));
}

BW_INLINE widei wide_less(wide a, wide b) {
    return wide_to_bits(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

BW_INLINE widei wide_less_equal(wide a, wide b) {
    return wide_to_bits(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

BW_INLINE wide wide_select(widei mask, wide yes, wide no) {
    return _mm256_blendv_ps(no, yes, wide_from_bits(mask));
}

BW_INLINE widei widei_mul(widei a, widei b) {
    return _mm256_mullo_epi32(a, b);
}

BW_INLINE wide wide_gather(const void *table, widei index) {
    return _mm256_i32gather_ps(table, index, 4);
}

BW_INLINE wide wide_pick(const void *items, widei index) {
    return _mm256_permutevar8x32_ps(wide_load(items), index);
}

BW_INLINE uint32_t wide_test_bits(const uint32_t *words, widei bit) {
    const widei word = _mm256_i32gather_epi32((const int *)words, widei_right(bit, 5), 4);
    return widei_signs(_mm256_sllv_epi32(word, _mm256_andnot_si256(bit, widei_set(31))));
}

BW_INLINE uint64_t wide_test_bit_pairs(const uint32_t *words, widei bit) {
    const widei bytes = _mm256_i32gather_epi32((const int *)words, widei_right(bit, 3), 1);
    const widei second =
        _mm256_sllv_epi32(bytes, _mm256_sub_epi32(widei_set(30), widei_and(bit, widei_set(7))));
    return widei_signs(widei_add(second, second)) | (uint64_t)widei_signs(second) << 32;
}

BW_INLINE wide wide_elapsed(double now, const double *since, double unit) {
    const __m256d end = _mm256_set1_pd(now);
    const __m256d scale = _mm256_set1_pd(unit);
    const __m256d low = _mm256_mul_pd(_mm256_sub_pd(end, _mm256_loadu_pd(since)), scale);
    const __m256d high = _mm256_mul_pd(_mm256_sub_pd(end, _mm256_loadu_pd(since + 4)), scale);
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm256_cvtpd_ps(low)), _mm256_cvtpd_ps(high),
                                1);
}

BW_INLINE void wide_stream(float *to, wide a) {
    if ((uintptr_t)to % sizeof a == 0) {
        _mm256_stream_ps(to, a);
        bw_keep_order();
        return;
    }
    _mm_stream_ps(to, _mm256_castps256_ps128(a));
    bw_keep_order();
    _mm_stream_ps(to + 4, _mm256_extractf128_ps(a, 1));
    bw_keep_order();
}

BW_INLINE void wide_stream_fence(void) {
    _mm_sfence();
}

/// Transposes the two 4x4 halves of four vectors.
BW_INLINE void wide_transpose_halves(const wide in[4], wide out[4]) {
    const wide low01 = _mm256_unpacklo_ps(in[0], in[1]);
    const wide high01 = _mm256_unpackhi_ps(in[0], in[1]);
    const wide low23 = _mm256_unpacklo_ps(in[2], in[3]);
    const wide high23 = _mm256_unpackhi_ps(in[2], in[3]);
    out[0] = _mm256_shuffle_ps(low01, low23, 0x44);
    out[1] = _mm256_shuffle_ps(low01, low23, 0xEE);
    out[2] = _mm256_shuffle_ps(high01, high23, 0x44);
    out[3] = _mm256_shuffle_ps(high01, high23, 0xEE);
}

BW_INLINE void wide_transpose(wide rows[8]) {
    wide top[4];
    wide bottom[4];
    wide_transpose_halves(rows, top);
    wide_transpose_halves(rows + 4, bottom);
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm256_permute2f128_ps(top[i], bottom[i], 0x20);
        rows[i + 4] = _mm256_permute2f128_ps(top[i], bottom[i], 0x31);
    }
}

BW_INLINE void wide_gather_quads(const void *table, const uint32_t *index, wide words[4]) {
    const float *const floats = table;
    wide pairs[4];
    for (size_t i = 0; i < 4; i++) {
        const __m128 low = _mm_loadu_ps(floats + 4 * (size_t)index[i]);
        const __m128 high = _mm_loadu_ps(floats + 4 * (size_t)index[i + 4]);
        pairs[i] = _mm256_insertf128_ps(_mm256_castps128_ps256(low), high, 1);
    }
    wide_transpose_halves(pairs, words);
}

BW_INLINE void wide_store_quads(void *to, size_t stride, const wide words[4]) {
    wide quads[4];
    wide_transpose_halves(words, quads);
    for (size_t i = 0; i < 4; i++) {
        _mm_storeu_ps((void *)((char *)to + stride * i), _mm256_castps256_ps128(quads[i]));
        _mm_storeu_ps((void *)((char *)to + stride * (i + 4)), _mm256_extractf128_ps(quads[i], 1));
    }
}

#endif
