// Space of varying size for definitions, addressed by offsets.
#ifndef BW_BASE_HEAP_H
#define BW_BASE_HEAP_H

#include "base/arena.h"

/// Sizes are rounded up to this, and offsets are multiples of it.
#define BW_HEAP_UNIT 16u

typedef struct bw_heap {
    unsigned char *bytes;
    uint32_t capacity;
    uint32_t used;
    uint32_t first_hole; ///< Holes are linked in order of address, and never touch.
} bw_heap;

void bw_heap_carve(bw_heap *heap, bw_arena *arena, uint32_t capacity);

/// The offset of `size` zeroed bytes, or BW_NONE if no hole is large enough.
uint32_t bw_heap_take(bw_heap *heap, uint64_t size);

/// Gives back what was taken with this size.
void bw_heap_release(bw_heap *heap, uint32_t offset, uint32_t size);

static inline uint64_t bw_heap_round(uint64_t size) {
    return (size + BW_HEAP_UNIT - 1) / BW_HEAP_UNIT * BW_HEAP_UNIT;
}

#endif
