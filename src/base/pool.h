// Hands out the indices of an array, each with a generation that makes old ids stale.
//
// It always gives the lowest free index, so its future follows from which indices are taken and
// from one counter. A generation is unique in its pool until that counter wraps.
#ifndef BW_BASE_POOL_H
#define BW_BASE_POOL_H

#include "base/bits.h"
#include "base/errors.h"

typedef struct bw_pool {
    bw_index_set taken;
    uint32_t *generations; ///< Valid where taken.
    uint32_t last_generation;
} bw_pool;

static inline void bw_pool_carve(bw_pool *pool, bw_arena *arena, uint32_t capacity) {
    bw_index_set_carve(&pool->taken, arena, capacity);
    pool->generations = bw_arena_take(arena, capacity, sizeof(uint32_t));
    pool->last_generation = 0;
}

/// The generation after `generation`. It skips 0, which is null.
BW_INLINE uint32_t bw_next_generation(uint32_t generation) {
    return generation == UINT32_MAX ? 1 : generation + 1;
}

/// Checks that `needed` indices are free; `name` is the capacity's.
static inline bool bw_pool_check_room(const bw_pool *pool, bw_errors *errors, const char *name,
                                      uint32_t needed) {
    const uint32_t left = pool->taken.capacity - pool->taken.count;
    if (needed > left) {
        bw_refuse_capacity(errors, name, pool->taken.capacity, needed, left);
    }
    return needed <= left;
}

/// Takes an index from a pool that has room.
static inline uint32_t bw_pool_take(bw_pool *pool) {
    const uint32_t index = bw_index_set_next_gap(&pool->taken, 0);
    bw_index_set_add(&pool->taken, index);
    pool->last_generation = bw_next_generation(pool->last_generation);
    pool->generations[index] = pool->last_generation;
    return index;
}

static inline void bw_pool_release(bw_pool *pool, uint32_t index) {
    bw_index_set_remove(&pool->taken, index);
}

/// Whether an id is alive.
BW_INLINE bool bw_pool_has(const bw_pool *pool, uint32_t index, uint32_t generation) {
    return bw_index_set_has(&pool->taken, index) && pool->generations[index] == generation;
}

/// Checks that the id which the host passed as `name` is alive.
static inline bool bw_pool_check_id(const bw_pool *pool, bw_errors *errors, const char *name,
                                    uint32_t index, uint32_t generation) {
    const bool alive = bw_pool_has(pool, index, generation);
    if (!alive) {
        bw_refuse_id(errors, name, index, generation);
    }
    return alive;
}

/// The first taken index from `from` on, or BW_NONE.
BW_INLINE uint32_t bw_pool_next(const bw_pool *pool, uint32_t from) {
    return bw_index_set_next(&pool->taken, from);
}

#endif
