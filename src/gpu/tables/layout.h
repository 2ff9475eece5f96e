// Where everything lies in the device's buffers, and how large those are.
#ifndef BW_GPU_TABLES_LAYOUT_H
#define BW_GPU_TABLES_LAYOUT_H

#include "gpu/tables/mirror.h"
#include "world/world.h"

/// The bytes of a bank for each of its slots.
#define BW_SLOT_SIZE ((BW_RECORD_QUADS + BW_COLUMN_COUNT) * BW_QUAD + 4u * (1u + BW_LISTS))

/// The quads of the largest zone that has up to `types` types.
#define BW_ZONE_QUADS(types) (BW_QUADS_OF(bw_gpu_zone) + ((types) + 3u) / 4u)

/// With room for the largest order to start at its last quad.
#define BW_ORDER_RING_QUADS (BW_ORDER_RING + BW_ZONE_QUADS(BW_MAX_FILTER_TYPES + 1u))

typedef struct bw_gpu_layout {
    /// Only the addresses and the places are set, and only those of buffers that fit a device hold.
    bw_gpu_constants constants;
    bw_gpu_span span; ///< Likewise, from the start of a step.
    uint32_t heap;    ///< Its address.
    uint32_t piece_count;
    // In bytes.
    uint64_t tables_size, state_size, batch_size, report_size;
    uint64_t spare_size; ///< Of the report that takes readings, and rounds that will not be read.
} bw_gpu_layout;

/// For a def with no BW_AUTO.
bw_gpu_layout bw_gpu_lay_out(const bw_world *world, const bw_gpu_def *def);

static inline uint32_t bw_groups_for(uint32_t items, uint32_t group_size) {
    return (items + group_size - 1) / group_size;
}

#endif
