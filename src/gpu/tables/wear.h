// The CPU's side of the account of damage that shaders/judge.glsl keeps.
#ifndef BW_GPU_TABLES_WEAR_H
#define BW_GPU_TABLES_WEAR_H

#include "collision/targets.h"
#include "gpu/records.h"

/// What has arrived of the hits that the kernels have dealt to one target or part.
typedef struct bw_heard_wear {
    uint64_t sum;      ///< As bw_gpu_wear.dealt.
    bw_ticks broke_at; ///< The latest of them, if it is broken; or BW_NEVER.
    uint32_t generation;
} bw_heard_wear;

static inline int64_t bw_wear_of(double damage) {
    return (int64_t)(damage * BW_WEAR_PER_DAMAGE);
}

/// Tells the kernels a piece's health. `encoded` has its generation.
static inline void bw_wear_encode(bw_heard_wear *heard, double health, bw_gpu_piece *encoded) {
    if (heard->generation != encoded->generation) {
        *heard = (bw_heard_wear){0, BW_NEVER, encoded->generation};
    }
    heard->broke_at = health > 0.0 ? BW_NEVER : heard->broke_at;
    encoded->heard = (bw_ticks)heard->sum;
    if (health <= BW_MAX_MAGNITUDE) {
        encoded->flags |= BW_PIECE_WEARS;
        encoded->health = health > 0.0 ? bw_later(bw_wear_of(health), 1) : 0;
    }
}

/// Takes in a hit, which has left a piece of some generation with `health`.
static inline void bw_wear_hear(bw_heard_wear *heard, uint32_t generation,
                                const bw_gpu_happening *hit, double health) {
    if (heard->generation != generation) {
        return;
    }
    heard->sum += (uint64_t)bw_wear_of((double)hit->amount);
    if (health <= 0.0) {
        heard->broke_at =
            heard->broke_at == BW_NEVER ? hit->moment : bw_later(heard->broke_at, hit->moment);
    }
}

#endif
