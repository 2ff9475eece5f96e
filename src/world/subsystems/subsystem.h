// The subsystems of a world, and what their sections of a snapshot share.
//
// A section holds what its part means, and none of its links: lists, trees and counts are built
// again as it is loaded. So a snapshot whose numbers are in range is a consistent state.
#ifndef BW_WORLD_SUBSYSTEMS_SUBSYSTEM_H
#define BW_WORLD_SUBSYSTEMS_SUBSYSTEM_H

#include "base/hash.h"
#include "base/stream.h"
#include "world/world.h"

/// A snapshot that is being written, or only measured.
typedef struct bw_saver {
    bw_writer writer;
    const bw_world *world;
    bw_snapshot_scratch *scratch;
} bw_saver;

/// A snapshot that is being checked.
typedef struct bw_checker {
    bw_reader reader;
    const bw_world *world;
    bw_snapshot_scratch *scratch;

    // What it has met so far.
    bw_ticks now;
    bw_bullet_id next_bullet; ///< Every bullet was fired before this.
} bw_checker;

/// What the world does with each of its parts. Those that do not apply are null.
typedef struct bw_subsystem {
    /// Takes its memory, which is null if the arena only measures.
    void (*carve)(bw_world *world, bw_arena *arena);
    void (*hash)(bw_hash *hash, const bw_world *world);
    /// Makes `origin` the new (0, 0, 0).
    void (*shift)(bw_world *world, bw_vec origin);
    /// What is wrong with it between steps, or null.
    const char *(*validate)(const bw_world *world);

    // Its section of a snapshot.
    void (*save)(bw_saver *saver);
    bool (*check)(bw_checker *checker);
    /// Replaces its state. Every section has passed its check, and earlier ones are loaded.
    void (*load)(bw_reader *reader, bw_world *world);
} bw_subsystem;

/// The table of subsystems. Each is a file of this folder, and may rely on those before it.
// clang-format off
#define BW_SUBSYSTEMS(X)                                                                           \
    X(definitions) X(clock) X(bullets) X(attacks) X(targets) X(passages) X(emitters) X(beams)      \
    X(events) X(fades) X(scratch)
// clang-format on

#define BW_DECLARE(name) extern const bw_subsystem bw_##name##_subsystem;
BW_SUBSYSTEMS(BW_DECLARE)
#undef BW_DECLARE

/// Makes none of the first `count` indices seen.
BW_INLINE void bw_unsee(uint32_t *seen, uint32_t count) {
    memset(seen, 0, (count / 32 + 1) * sizeof(uint32_t));
}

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

BW_INLINE bool bw_is_mount(const bw_mount *mount) {
    return bw_ticks_between(mount->since, -BW_NEVER, BW_NEVER) &&
           bw_transform_within(&mount->from, BW_MOST_POSITION) &&
           bw_transform_within(&mount->to, BW_MOST_POSITION) &&
           bw_transform_within(&mount->offset, BW_MOST_POSITION) &&
           bw_vec3_within(mount->velocity, BW_MOST_SPEED);
}

BW_INLINE bool bw_is_beam_def(const bw_beam_def *def) {
    bw_errors unheard = {.call = NULL};
    return bw_check_beam(&unheard, def);
}

// The sections of all the subsystems, in order.

void bw_sections_save(bw_saver *saver);
bool bw_sections_check(bw_checker *checker);
void bw_sections_load(bw_reader *reader, bw_world *world);

#endif
