// The GPU's bullets as the CPU knows them. A slot is taken from the shot until its death has been
// read back, so a shot never lands on a bullet that lives, however late the CPU hears of deaths.
#ifndef BW_GPU_SLOTS_H
#define BW_GPU_SLOTS_H

#include "bullets/ring.h"
#include "bullets/types.h"
#include "gpu/device.h"

typedef struct bw_slot {
    uint32_t generation; ///< 0 once the host has killed it.
    uint32_t arm;        ///< BW_NONE for a free bullet.
    uint32_t course;     ///< That was last answered...
    uint32_t next_step;  ///< ...up to this step; BW_NONE if up to a contact.
} bw_slot;

typedef struct bw_slots {
    bw_ring ring; ///< A slot's row is its leaf's node.
    bw_slot *items;
    uint32_t seed;

    /// Kernels cover only the pages in which any slot is taken.
    bw_index_set pages;
    uint16_t *page_counts;
    uint32_t *page_list;
    bool pages_changed;

    bw_registry *registry;  ///< The world's types.
    bw_index_set in_flight; ///< The versions that have bullets here, each of which is held.
    uint32_t *type_counts;
    bw_gpu_type *types;
    bw_index_set changed_types;

    // What has yet to be uploaded.
    bw_gpu_birth *births;
    bw_gpu_kill *kills;
    uint32_t birth_count, kill_count;
} bw_slots;

void bw_slots_carve(bw_slots *slots, bw_arena *arena, bw_registry *types, uint32_t seed,
                    uint32_t capacity);

/// Lets go of the types.
void bw_slots_close(bw_slots *slots);

/// Checks that `needed` slots are free.
bool bw_slots_check_room(const bw_slots *slots, bw_errors *errors, uint64_t needed);

/// Takes the next free slot for a bullet of a type's version. The caller fills in the birth's
/// motion and flags.
bw_gpu_birth *bw_slots_add(bw_slots *slots, uint32_t version, bw_gpu_identity identity);

/// Orders the end of a slot's bullet.
void bw_slots_kill(bw_slots *slots, uint32_t slot, bw_death_cause cause);

/// Frees the slot of a bullet whose death has arrived.
void bw_slots_release(bw_slots *slots, uint32_t slot, uint32_t version);

/// Uploads the types, and the list of pages to an offset of the scene, if they have changed.
void bw_slots_upload(bw_slots *slots, bw_device *device, size_t pages_offset);

static inline uint32_t bw_groups_for(uint32_t items, uint32_t group_size) {
    return (items + group_size - 1) / group_size;
}

#endif
