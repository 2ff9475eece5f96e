// An array that the CPU writes and the GPU has a copy of.
#ifndef BW_GPU_MIRROR_H
#define BW_GPU_MIRROR_H

#include "base/bits.h"
#include "gpu/device.h"

/// Changed items that are at most this far apart go in one upload.
#define BW_MIRROR_GAP 16u

/// Uploads the `changed` items of an array to a binding, and empties that set.
static inline void bw_mirror_upload(bw_device *device, uint32_t binding, const void *items,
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
        bw_device_upload(device, binding, first * size, (const char *)items + first * size,
                         (end - first) * size);
    }
}

#endif
