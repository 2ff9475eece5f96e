// The sections of a snapshot, one for each part of the world.
//
// A section holds what its part means, and none of its links: lists, trees and counts are built
// again as it is loaded. So a snapshot whose numbers are in range is a consistent state.
#ifndef BW_WORLD_SNAPSHOT_SECTIONS_H
#define BW_WORLD_SNAPSHOT_SECTIONS_H

#include "world/snapshot/stream.h"
#include "world/snapshot/values.h"
#include "world/world.h"

/// A check that is under way. It changes nothing in the world but scratch.
typedef struct bw_audit {
    bw_reader reader;
    const bw_world *world;
    // What it has met so far.
    bw_ticks now;
    bw_bullet_id next_bullet; ///< Every bullet was fired before this.
} bw_audit;

typedef struct bw_section {
    void (*save)(bw_writer *writer, const bw_world *world);
    bool (*check)(bw_audit *audit);
    /// Replaces the world's part. The section has passed its check, and earlier ones are loaded.
    void (*load)(bw_reader *reader, bw_world *world);
} bw_section;

extern const bw_section bw_clock_section, bw_events_section, bw_targets_section,
    bw_emitters_section, bw_beams_section, bw_bullets_section, bw_attacks_section;

/// Makes none of the first `count` indices seen.
void bw_unsee(uint32_t *seen, uint32_t count);

/// Makes an index seen. False if it was already, or is not below `count`.
BW_INLINE bool bw_see(uint32_t *seen, uint32_t count, uint32_t index) {
    if (index >= count || bw_bit(seen, index)) {
        return false;
    }
    bw_bit_set(seen, index);
    return true;
}

/// Whether an id fits a pool and is the first with its index, among those that are `seen`.
BW_INLINE bool bw_see_id(uint32_t *seen, const bw_pool *pool, bw_handle id) {
    return id.generation != 0 && bw_see(seen, pool->taken.capacity, id.index);
}

/// What leads the items of a pool.
typedef struct bw_saved_pool {
    uint32_t count;
    uint32_t last_generation;
} bw_saved_pool;

BW_INLINE void bw_pool_save(bw_writer *writer, const bw_pool *pool, uint32_t count) {
    const bw_saved_pool saved = {count, pool->last_generation};
    bw_write(writer, &saved, sizeof saved);
}

/// Empties a pool, and returns how many items follow.
BW_INLINE uint32_t bw_pool_load(bw_reader *reader, bw_pool *pool) {
    bw_saved_pool saved;
    bw_reread(reader, &saved, sizeof saved);
    bw_index_set_clear(&pool->taken);
    pool->last_generation = saved.last_generation;
    return saved.count;
}

BW_INLINE bw_handle bw_pool_id(const bw_pool *pool, uint32_t index) {
    return (bw_handle){index, pool->generations[index]};
}

/// Takes the index of an id, which is free, with the id's generation.
BW_INLINE void bw_pool_put(bw_pool *pool, bw_handle id) {
    bw_index_set_add(&pool->taken, id.index);
    pool->generations[id.index] = id.generation;
}

#endif
