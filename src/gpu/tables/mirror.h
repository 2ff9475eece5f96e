// Memory that the CPU writes, and of which the tables have a copy.
#ifndef BW_GPU_TABLES_MIRROR_H
#define BW_GPU_TABLES_MIRROR_H

#include "base/bits.h"
#include "base/heap.h"
#include "gpu/devices/device.h"

/// Changed items that are at most this far apart go in one upload.
#define BW_MIRROR_GAP 16u

#define BW_QUADS_OF(type) ((uint32_t)(sizeof(type) / BW_QUAD))

/// Holds what varies in size: patterns, the changes of types and heritages.
typedef struct bw_gpu_heap {
    bw_heap heap;
    bw_index_set changed; ///< In quads.
    uint32_t address;
} bw_gpu_heap;

/// A stretch of that. It is empty if it has no quads.
typedef struct bw_gpu_block {
    uint32_t address, quads;
} bw_gpu_block;

static inline uint64_t bw_quads_for(uint64_t bytes) {
    return (bytes + BW_QUAD - 1) / BW_QUAD;
}

/// Uploads the `changed` items of an array whose copy is at an address, and empties that set.
static inline void bw_mirror_upload(bw_device *device, uint32_t address, const void *items,
                                    size_t size, bw_index_set *changed) {
    uint32_t next = changed->count > 0 ? bw_index_set_next(changed, 0) : BW_NONE;
    while (next != BW_NONE) {
        const uint32_t first = next;
        uint32_t end = first;
        for (; next != BW_NONE && next - end <= BW_MIRROR_GAP;
             next = bw_index_set_next(changed, end)) {
            bw_index_set_remove(changed, next);
            end = next + 1;
        }
        bw_upload_table(device, address + first * (uint32_t)(size / BW_QUAD),
                        (const char *)items + first * size, (end - first) * size);
    }
}

static inline void bw_mirror_touch(bw_index_set *changed, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bw_index_set_put(changed, first + i, true);
    }
}

static inline void bw_gpu_heap_carve(bw_gpu_heap *heap, bw_arena *arena, uint32_t bytes,
                                     uint32_t address) {
    bw_heap_carve(&heap->heap, arena, bytes / BW_QUAD * BW_QUAD);
    bw_index_set_carve(&heap->changed, arena, bytes / BW_QUAD);
    heap->address = address;
}

static inline void *bw_gpu_heap_at(const bw_gpu_heap *heap, uint32_t address) {
    return heap->heap.bytes + (size_t)(address - heap->address) * BW_QUAD;
}

static inline void bw_gpu_heap_touch(bw_gpu_heap *heap, bw_gpu_block block) {
    bw_mirror_touch(&heap->changed, block.address - heap->address, block.quads);
}

/// Takes zeroed bytes, which will be uploaded; or refuses.
static inline bool bw_gpu_heap_take(bw_gpu_heap *heap, bw_errors *errors, uint64_t bytes,
                                    bw_gpu_block *block) {
    const uint32_t offset = bytes > 0 ? bw_heap_take(&heap->heap, bytes) : 0;
    if (offset == BW_NONE) {
        bw_refuse_capacity(errors, "the GPU's max_pattern_bytes", heap->heap.capacity, bytes,
                           heap->heap.capacity - heap->heap.used);
        return false;
    }
    *block = (bw_gpu_block){heap->address + offset / BW_QUAD, (uint32_t)bw_quads_for(bytes)};
    bw_gpu_heap_touch(heap, *block);
    return true;
}

static inline void bw_gpu_heap_release(bw_gpu_heap *heap, bw_gpu_block block) {
    if (block.quads > 0) {
        bw_heap_release(&heap->heap, (block.address - heap->address) * BW_QUAD,
                        block.quads * BW_QUAD);
    }
}

static inline void bw_gpu_heap_upload(bw_gpu_heap *heap, bw_device *device) {
    bw_mirror_upload(device, heap->address, heap->heap.bytes, BW_QUAD, &heap->changed);
}

#endif
