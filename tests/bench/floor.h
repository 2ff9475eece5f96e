// The floor baseline, which only moves a frame's bytes. Like a frame it has two passes: it reads
// eight float columns and writes three, and then writes 64 bytes a bullet.
#ifndef BW_BENCH_FLOOR_H
#define BW_BENCH_FLOOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct floor_side {
    const size_t *bullets; ///< Read at each frame, to follow the other side.
    float *columns;
    size_t column_stride;
    float *matrices;
    bool streaming;
    uint64_t drawn_total;
} floor_side;

/// Tries streaming and cached stores at the present number of bullets, and keeps the faster.
floor_side floor_open(size_t capacity, const size_t *bullets);
void floor_close(floor_side *side);
void floor_frame(void *context);

#endif
