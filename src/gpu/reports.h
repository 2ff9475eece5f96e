// The reports that are on their way from the GPU, and the events that they become.
#ifndef BW_GPU_REPORTS_H
#define BW_GPU_REPORTS_H

#include "gpu/device.h"
#include "output/events.h"

/// When a report was asked for.
typedef struct bw_receipt {
    uint32_t call; ///< Of bw_gpu_step.
    uint32_t round, step;
} bw_receipt;

typedef struct bw_reports {
    /// A ring, of which `count` from `first` on are on their way. The buffer after its last is for
    /// rounds that find it full, and is never read.
    bw_receipt receipts[BW_MAX_REPORTS];
    uint32_t capacity, first, count;
    size_t hits_offset, deaths_offset, size;
    uint32_t calls;

    bw_gpu_summary summary; ///< Of the last that was read...
    uint32_t step;          ///< ...and its step.
    uint32_t waits;
    uint64_t wait_ns;

    bw_event_log events;
    uint32_t hit_room, death_room; ///< That is left in it.
    uint64_t *order, *spare;       ///< For sorting hits.
} bw_reports;

void bw_reports_carve(bw_reports *reports, bw_arena *arena, const bw_gpu_def *def,
                      uint32_t max_pieces);

/// Empties the event arrays.
void bw_reports_clear(bw_gpu *gpu);

/// Binds the report of the coming round, and sets the constants for it. A `settling` report holds
/// no more than the event arrays have room left for. Returns whether it will be read.
bool bw_reports_bind(bw_gpu *gpu, bool settling);

/// Follows the last kernel of a round whose report will be read.
void bw_reports_send(bw_gpu *gpu);

/// Reads reports, oldest first, while their events fit: with `wait` all of them, and otherwise
/// those that are due and have arrived. False if the device is lost.
bool bw_reports_read(bw_gpu *gpu, bool wait);

#endif
