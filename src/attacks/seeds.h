// Seeds of a bullet's own, which hand down from what the host fired to all that comes of it. What
// has none, which is 0, draws from the world's seed and from the order of firing.
#ifndef BW_ATTACKS_SEEDS_H
#define BW_ATTACKS_SEEDS_H

#include "attacks/bullet.h"

/// The seed of number `value` among what comes of something with an own seed; or 0 if it has none.
BW_INLINE uint32_t bw_seed_for(uint32_t own, uint32_t value) {
    return own != 0 ? bw_max_u32(bw_mix(own, value), 1) : 0;
}

BW_INLINE uint32_t bw_bullet_own_seed(const bw_bullets *bullets, uint32_t row) {
    const bw_rows *const rows = &bullets->rows;
    const uint32_t attack = bw_bullet_attack(bullets, row);
    if (attack == BW_NONE) {
        return bw_row_get_cold(rows, row)->seed;
    }
    const bw_attack *const item = &bullets->attacks.items[attack];
    // Layers draw by their small ordinals, which these must not meet.
    const uint32_t place =
        bw_owner_branch(rows->owner[row]) * BW_MAX_ATTACK_BULLETS + rows->leaf[row];
    return bw_seed_for(item->has_own_seed ? item->seed : 0, ~place);
}

/// The seed of a bullet's draws.
BW_INLINE uint32_t bw_bullet_seed(const bw_bullets *bullets, uint32_t row) {
    const uint32_t own = bw_bullet_own_seed(bullets, row);
    const bw_bullet_id id = bullets->rows.records[row].id;
    return own != 0 ? own : bw_mix(bw_mix(bullets->env->seed, id.index), id.generation);
}

/// The own seed of a volley of a pattern that a bullet fires, after the contacts that it has had.
BW_INLINE uint32_t bw_child_seed(const bw_bullets *bullets, uint32_t row, bw_pattern_id pattern,
                                 uint32_t volley) {
    const uint32_t own = bw_bullet_own_seed(bullets, row);
    if (own == 0) {
        return 0;
    }
    const bw_cold *const cold = bw_row_get_cold(&bullets->rows, row);
    // The id of a pattern depends on the order of loading, and its key does not.
    const uint32_t key = (uint32_t)bw_registry_key(bullets->attacks.patterns, BW_HANDLE(pattern));
    return bw_seed_for(bw_seed_for(own, key),
                       bw_mix(volley, (uint32_t)cold->pierces << 16 | cold->bounces));
}

#endif
