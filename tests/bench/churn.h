// Churn: bullets of 16 lifetimes are fired at a rate that keeps 500,000 alive among moving spheres.
// In carnage the host also kills a third of them, each at a random moment of its life.
#ifndef BW_BENCH_CHURN_H
#define BW_BENCH_CHURN_H

#include "swarms.h"

enum {
    CHURN_TYPES = 16,
    CHURN_WARM_UP = 20 * 60,
    /// Each order is one attack and as many free bullets.
    CHURN_ATTACK = 12,
    CHURN_ORDER = 2 * CHURN_ATTACK,
    /// The script numbers bullets in order, modulo this, which outlasts the warm-up.
    CHURN_NUMBERS = CHURN_ORDER * 131072,
    CHURN_MAX_ORDERS = 128 * BENCH_GROWTH,
    CHURN_CALENDAR = 512, ///< Frames; more than the longest lifetime.
    CHURN_MAX_KILLS = 2048 * BENCH_GROWTH,
};

typedef struct churn_order {
    uint32_t first; ///< The number of the attack's first leaf. The shots follow its last.
    uint32_t attack_type;
    bw_fire_def attack;
    uint32_t shot_types[CHURN_ATTACK];
    bw_shot shots[CHURN_ATTACK];
} churn_order;

typedef struct churn_kills {
    uint32_t count;
    uint32_t numbers[CHURN_MAX_KILLS];
} churn_kills;

/// What the host does in each frame. It depends on nothing that a side does.
typedef struct churn_script {
    rng random;
    bool carnage;
    uint32_t frames; ///< Written so far.
    uint32_t next_number;
    double orders_due;
    churn_kills calendar[CHURN_CALENDAR];
    // The latest frame.
    uint32_t order_count;
    churn_order orders[CHURN_MAX_ORDERS];
    churn_kills kills;
} churn_script;

/// The script, played in a world of ours.
typedef struct churn {
    field_stage ours;
    churn_script *script;
    bw_bullet_type_id types[CHURN_TYPES];
    bw_pattern_id patterns[CHURN_TYPES];
    bw_bullet_id *bullets; ///< By number.
    uint32_t victim_count;
    bw_bullet_id victims[CHURN_MAX_KILLS];
} churn;

/// Plays the first `frames` frames.
churn *churn_open(bool carnage, bw_workers workers, uint32_t frames);
void churn_close(churn *scene);
/// Times the firing, the kills, the spheres' moves, the step and the matrices.
bench_side churn_side(churn *scene);

#endif
