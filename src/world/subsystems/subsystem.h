// The subsystems of a world, and what their sections of a snapshot or a save share.
//
// A section holds what its part means, and none of its links: lists, trees and counts are built
// again as it is loaded. So one whose numbers are in range is a consistent state.
//
// Saves of every format must go on loading. A section may gain members in the tables of its items,
// but its order of words and items is fixed: anything else needs a new section.
#ifndef BW_WORLD_SUBSYSTEMS_SUBSYSTEM_H
#define BW_WORLD_SUBSYSTEMS_SUBSYSTEM_H

#include "base/storage/items.h"
#include "world/storage/copier.h"
#include "world/storage/members.h"
#include "world/world.h"

/// What the world does with each of its parts. Those that do not apply are null.
typedef struct bw_subsystem {
    const char *name; ///< Of its section in saves.
    /// Takes its memory, which is null if the arena only measures.
    void (*carve)(bw_world *world, bw_arena *arena);
    /// Makes `origin` the new (0, 0, 0).
    void (*shift)(bw_world *world, bw_vec origin);
    /// What is wrong with it between steps, or null.
    const char *(*validate)(const bw_world *world);

    // Its section, for every purpose. A save that lacks it gives zeros.
    void (*save)(bw_saver *saver);
    bool (*check)(bw_loader *loader);
    /// Replaces its state. Every section has passed its check, and earlier ones are loaded.
    void (*load)(bw_loader *loader);

    // Exceptions to that.
    bool is_unhashed;                                 ///< The simulation never reads it.
    void (*hash)(bw_saver *saver);                    ///< In place of `save`, for hashes.
    void (*copy)(bw_copier *copier, bw_world *world); ///< In place of both, for checkpoints.
} bw_subsystem;

/// The table of subsystems. Each is a file of this folder, and may rely on those before it.
// clang-format off
#define BW_SUBSYSTEMS(X)                                                                           \
    X(names) X(definitions) X(clock) X(bullets) X(attacks) X(targets) X(passages) X(emitters)      \
    X(shots) X(beams) X(fields) X(events) X(fades) X(past) X(scratch)
// clang-format on

#define BW_DECLARE(name) extern const bw_subsystem bw_##name##_subsystem;
BW_SUBSYSTEMS(BW_DECLARE)
#undef BW_DECLARE

extern const bw_subsystem *const bw_subsystems[];
extern const size_t bw_subsystem_count;

/// Uses every version once more, so that none is freed while its users are being replaced.
void bw_definitions_hold(bw_world *world);

/// Follows the loading of every section. It undoes that hold, and redoes what is derived.
void bw_world_resume(bw_world *world);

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

/// What leads the items of a pool.
typedef struct bw_saved_pool {
    uint32_t count;
    uint32_t last_generation;
} bw_saved_pool;

BW_INLINE void bw_pool_save(bw_saver *saver, const bw_pool *pool, uint32_t count) {
    const bw_saved_pool saved = {count, pool->last_generation};
    bw_save_bytes(saver, &saved, sizeof saved);
}

/// Reads that, and makes none of the pool's ids seen.
BW_INLINE bool bw_pool_check(bw_loader *loader, const bw_pool *pool, uint32_t *count) {
    bw_saved_pool saved = {0, 0};
    const bool good = bw_read(&loader->reader, &saved, sizeof saved);
    bw_unsee(loader->world->storage.seen, pool->taken.capacity);
    *count = saved.count;
    return good;
}

/// Empties a pool, and returns how many items follow.
BW_INLINE uint32_t bw_pool_load(bw_loader *loader, bw_pool *pool) {
    bw_saved_pool saved;
    bw_reread(&loader->reader, &saved, sizeof saved);
    bw_index_set_clear(&pool->taken);
    pool->last_generation = saved.last_generation;
    return saved.count;
}

BW_INLINE bw_handle bw_pool_id(const bw_pool *pool, uint32_t index) {
    return (bw_handle){index, pool->generations[index]};
}

BW_INLINE void bw_id_save(bw_saver *saver, const bw_pool *pool, uint32_t index) {
    const bw_handle id = bw_pool_id(pool, index);
    bw_save_bytes(saver, &id, sizeof id);
}

/// Reads an id that fits a pool, whose capacity is called `name`, and is the first with its index.
/// Its bit in `seen` is that much after `first`.
BW_INLINE bool bw_id_check(bw_loader *loader, const bw_pool *pool, const char *name, uint32_t first,
                           bw_handle *id) {
    const uint32_t capacity = pool->taken.capacity;
    return bw_read(&loader->reader, id, sizeof *id) &&
           (id->index < capacity ||
            bw_check_room(loader, name, (uint64_t)id->index + 1, capacity)) &&
           bw_expect(&loader->reader,
                     id->generation != 0 &&
                         bw_see(loader->world->storage.seen, first + capacity, first + id->index),
                     "an id");
}

/// Takes the id that comes next, and returns its index.
BW_INLINE uint32_t bw_id_load(bw_loader *loader, bw_pool *pool) {
    bw_handle id;
    bw_reread(&loader->reader, &id, sizeof id);
    bw_index_set_add(&pool->taken, id.index);
    pool->generations[id.index] = id.generation;
    return id.index;
}

// The whole section of a pool whose items are one array, and hold no versions.

BW_INLINE void bw_items_save(bw_saver *saver, const bw_pool *pool, const bw_table *table,
                             const void *items) {
    bw_pool_save(saver, pool, pool->taken.count);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_id_save(saver, pool, i);
        bw_save_item(saver, table, (const unsigned char *)items + (size_t)i * table->size);
    }
}

/// Reads each into `item`, and asks `is_sound` about what the ranges of its members cannot say.
BW_INLINE bool bw_items_check(bw_loader *loader, const bw_pool *pool, const char *capacity_name,
                              const bw_table *table, void *item,
                              bool (*is_sound)(const bw_loader *loader, const void *item)) {
    uint32_t count = 0;
    bool good = bw_pool_check(loader, pool, &count);
    for (uint32_t i = 0; good && i < count; i++) {
        bw_handle id;
        memset(item, 0, table->size);
        good = bw_id_check(loader, pool, capacity_name, 0, &id) &&
               bw_check_item(loader, table, item) &&
               bw_expect(&loader->reader, is_sound(loader, item), table->noun);
    }
    return good;
}

/// What their table leaves out is zero.
BW_INLINE void bw_items_load(bw_loader *loader, bw_pool *pool, const bw_table *table, void *items) {
    for (uint32_t left = bw_pool_load(loader, pool); left > 0; left--) {
        void *const item = (unsigned char *)items + (size_t)bw_id_load(loader, pool) * table->size;
        bw_load_item(loader, table, memset(item, 0, table->size));
    }
}

BW_INLINE bool bw_is_beam_def(const bw_beam_def *def) {
    bw_errors unheard = {.call = NULL};
    return bw_check_beam(&unheard, def);
}

#endif
