// The GPU's bullets as the CPU knows them. A slot is taken from the shot until its death has been
// read back, so a shot never lands on a bullet that lives, however late the CPU hears of deaths.
#ifndef BW_GPU_SLOTS_H
#define BW_GPU_SLOTS_H

#include "bullets/ring.h"
#include "gpu/tables/layout.h"

typedef struct bw_slot {
    uint32_t generation; ///< 0 once the host has killed it, or while it fades.
    uint32_t arm;        ///< BW_NONE for a free bullet.
    uint32_t course;     ///< That was last answered...
    uint32_t next_step;  ///< ...up to this step; BW_NONE if up to a contact.
} bw_slot;

typedef struct bw_slots {
    bw_ring ring; ///< A slot's row is its leaf's node.
    bw_slot *items;
    uint32_t fading; ///< Those whose bullets have died, and are still drawn.

    /// Kernels cover only the pages in which any slot is taken.
    bw_index_set pages;
    uint16_t *page_counts;
    uint32_t *page_list;
    bool pages_changed;
    uint32_t bank_pages[BW_MAX_BANKS + 1]; ///< Where each bank's start in that list, and its end.

    // What has yet to be uploaded.
    bw_gpu_birth *births;
    bw_gpu_kill *kills;
    uint32_t birth_count, kill_count;
} bw_slots;

void bw_slots_carve(bw_slots *slots, bw_arena *arena, uint32_t capacity);

/// Checks that `needed` slots are free.
bool bw_slots_check_room(const bw_slots *slots, bw_errors *errors, uint64_t needed);

/// Takes the next free slot, and returns a copy of `birth` that names it and will be uploaded.
bw_gpu_birth *bw_slots_add(bw_slots *slots, const bw_gpu_birth *birth);

/// Orders the end of a slot's bullet, with BW_TAG_KILLED or BW_TAG_IMPLODED.
void bw_slots_kill(bw_slots *slots, uint32_t slot, uint32_t tag);

/// Frees the slot of a bullet whose death has arrived.
void bw_slots_release(bw_slots *slots, uint32_t slot);

/// Uploads the list of pages, if it has changed.
void bw_slots_upload(bw_slots *slots, bw_device *device, const bw_gpu_constants *constants);

#endif
