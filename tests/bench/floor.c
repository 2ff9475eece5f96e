// The floor baseline: AVX2 where the processor has it, and else loops that the compiler vectorises.
#include "floor.h"

#include "bench.h"

#include <stdlib.h>

enum {
    COLUMNS = 8,
    LANES = 8,
    PAGE_FLOATS = 1024,
    STAGGER_FLOATS = 80, // Five cache lines, so that columns don't alias at 4 KiB.
    TRIAL_FRAMES = 7,
};

static void move_bytes_portably(const floor_side *side, size_t count) {
    const size_t stride = side->column_stride;
    for (size_t axis = 0; axis < 3; axis++) {
        float *restrict written = side->columns + axis * stride;
        const float *restrict first = side->columns + (3 + axis) * stride;
        const float *restrict second = side->columns + (axis < 2 ? 6 + axis : 5) * stride;
        for (size_t i = 0; i < count; i++) {
            written[i] += first[i] + second[i];
        }
    }
    const float value = side->columns[0];
    for (size_t i = 0; i < 16 * count; i++) {
        side->matrices[i] = value;
    }
}

#if defined(__x86_64__)
#include <immintrin.h>

__attribute__((target("avx2"))) static void move_columns(const floor_side *side, size_t count) {
    const size_t stride = side->column_stride;
    const float *end = side->columns + count;
    for (float *row = side->columns; row < end; row += LANES) {
        const __m256 both =
            _mm256_add_ps(_mm256_load_ps(row + 6 * stride), _mm256_load_ps(row + 7 * stride));
        for (size_t axis = 0; axis < 3; axis++) {
            float *written = row + axis * stride;
            const __m256 change = _mm256_add_ps(_mm256_load_ps(written + 3 * stride), both);
            _mm256_store_ps(written, _mm256_add_ps(_mm256_load_ps(written), change));
        }
    }
}

__attribute__((target("avx2"))) static void fill_matrices(const floor_side *side, size_t count) {
    const __m256 value = _mm256_load_ps(side->columns);
    const float *end = side->matrices + 16 * count;
    if (side->streaming) {
        for (float *matrix = side->matrices; matrix < end; matrix += 16) {
            _mm256_stream_ps(matrix, value);
            _mm256_stream_ps(matrix + LANES, value);
        }
        _mm_sfence();
    } else {
        for (float *matrix = side->matrices; matrix < end; matrix += 16) {
            _mm256_store_ps(matrix, value);
            _mm256_store_ps(matrix + LANES, value);
        }
    }
}
#endif

void floor_frame(void *context) {
    floor_side *side = context;
    const size_t count = *side->bullets;
    side->drawn_total += count;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) {
        move_columns(side, count);
        fill_matrices(side, count);
        return;
    }
#endif
    move_bytes_portably(side, count);
}

floor_side floor_open(size_t capacity, const size_t *bullets) {
    floor_side side = {.bullets = bullets};
    side.column_stride = (capacity / PAGE_FLOATS + 1) * PAGE_FLOATS + STAGGER_FLOATS;
    side.columns = bench_allocate(COLUMNS * side.column_stride, sizeof(float));
    side.matrices = bench_allocate(capacity, sizeof(float[16]));
    // Stores of zeros are cheaper than real ones on some processors.
    for (size_t i = 0; i < COLUMNS * side.column_stride; i++) {
        side.columns[i] = 1.0f;
    }

    const bench_side trial = {.frame = floor_frame, .context = &side};
    const double cached = bench_trial(trial, TRIAL_FRAMES);
    side.streaming = true;
    side.streaming = bench_trial(trial, TRIAL_FRAMES) < cached;
    side.drawn_total = 0;
    return side;
}

void floor_close(floor_side *side) {
    free(side->columns);
    free(side->matrices);
}
