// Bullet ids: slots that are taken in a ring, each mapped to the row that holds its bullet.
//
// A bullet's generation is the lap of the cursor in which it was shot. So a free slot needs no
// memory, and (generation, slot) is the order of firing.
#ifndef BW_BULLETS_RING_H
#define BW_BULLETS_RING_H

#include "base/pool.h"

typedef struct bw_ring {
    bw_index_set taken;
    uint32_t *rows; ///< For each taken slot.
    uint32_t cursor;
    uint32_t lap;
    /// The slots that it goes round. That is all of them, but after a restore from a smaller world
    /// it is that world's until they are full, so that spare capacity changes no id.
    uint32_t length;
} bw_ring;

static inline void bw_ring_carve(bw_ring *ring, bw_arena *arena, uint32_t capacity) {
    bw_index_set_carve(&ring->taken, arena, capacity);
    ring->rows = bw_arena_take(arena, capacity, sizeof(uint32_t));
    ring->cursor = 0;
    ring->lap = 1;
    ring->length = capacity;
}

/// Takes the next free slot, of a ring that has one, for the bullet in `row`.
BW_INLINE bw_bullet_id bw_ring_take(bw_ring *ring, uint32_t row) {
    uint32_t slot = ring->cursor;
    if (slot == ring->length || bw_bit(ring->taken.words, slot)) {
        slot = bw_index_set_next_gap(&ring->taken, slot);
        ring->length = ring->taken.count < ring->length ? ring->length : ring->taken.capacity;
    }
    if (slot >= ring->length) {
        ring->lap = bw_next_generation(ring->lap);
        slot = bw_index_set_next_gap(&ring->taken, 0);
    }
    bw_index_set_add(&ring->taken, slot);
    ring->rows[slot] = row;
    ring->cursor = slot + 1;
    return (bw_bullet_id){slot, ring->lap};
}

/// Whether `a` was fired before `b`, even across the wrap of the generation.
BW_INLINE bool bw_fired_before(bw_bullet_id a, bw_bullet_id b) {
    return a.generation == b.generation ? a.index < b.index
                                        : a.generation - b.generation > 0x80000000u;
}

#endif
