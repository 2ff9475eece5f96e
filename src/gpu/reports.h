// The reports that are on their way from the GPU, and the events that they become.
#ifndef BW_GPU_REPORTS_H
#define BW_GPU_REPORTS_H

#include "gpu/devices/device.h"
#include "output/events.h"

typedef enum bw_round_kind {
    BW_ROUND_PIPELINED,
    BW_ROUND_SETTLING, ///< Its report holds no more than the event arrays have room left for.
    BW_ROUND_UNREAD,   ///< Its events stay queued.
} bw_round_kind;

/// When a report was asked for.
typedef struct bw_receipt {
    uint32_t call; ///< Of bw_gpu_step.
    uint32_t round, step, orders;
    uint32_t late_step; ///< The earliest of the late births that it is the first to know of.
} bw_receipt;

typedef struct bw_reports {
    /// A ring, of which `count` from `first` on are on their way. The buffer after its last is for
    /// rounds that will not be read, and for readings.
    bw_receipt receipts[BW_MAX_REPORTS];
    uint32_t capacity, first, count;
    uint32_t calls;
    uint32_t late_step; ///< For the next receipt; or BW_NONE.

    bw_gpu_summary summary; ///< Of the last that was read...
    uint32_t step;          ///< ...and its step.
    uint32_t waits;
    uint64_t wait_ns;

    bw_event_log events;
    uint32_t happening_room, death_room; ///< That is left in it.
    uint32_t children_left, refused;     ///< Of child attacks, since it was emptied.
    // For sorting happenings.
    uint64_t *order, *spare;
    uint32_t *places;
} bw_reports;

void bw_reports_carve(bw_reports *reports, bw_arena *arena, const bw_gpu_def *def,
                      const bw_world_def *world);

/// The last step that every bullet is known to have been through.
uint32_t bw_reports_finished_step(const bw_reports *reports);

/// Empties the event arrays.
void bw_reports_clear(bw_gpu *gpu);

/// Returns the report of the coming round, and sets the constants for it. It will be read if it is
/// below `capacity`.
uint32_t bw_reports_choose(bw_gpu *gpu, bw_round_kind kind);

/// Follows the last kernel of a round whose report will be read.
void bw_reports_send(bw_gpu *gpu);

/// Waits for a report that has just been written and is not in the ring, and opens it. Null if the
/// device is lost.
const void *bw_reports_fetch(bw_gpu *gpu, uint32_t report);

/// Reads reports, oldest first, while their events fit: with `wait` all of them, and otherwise
/// those that are due and have arrived. False if the device is lost.
bool bw_reports_read(bw_gpu *gpu, bool wait);

#endif
