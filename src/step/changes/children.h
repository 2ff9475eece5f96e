// Attacks that bullets fire. They are gathered first and fired last, since a parent that dies
// leaves room for them, and since firing may move or recycle any bullet.
#ifndef BW_STEP_CHANGES_CHILDREN_H
#define BW_STEP_CHANGES_CHILDREN_H

#include "step/contact_pass.h"

/// A child attack that is about to be fired.
typedef struct bw_litter {
    bw_pattern_id pattern;
    bw_transform transform;
    bw_vec3 velocity;
    uint32_t volley;
    bw_target_id aim; ///< What it is aimed at; null if nothing.
    uint32_t seed;    ///< Its own, or 0.
} bw_litter;

/// All that one bullet fires at one moment, and what they take from it.
typedef struct bw_brood {
    uint32_t count;
    bw_litter litters[2 * BW_MAX_CHILDREN + BW_MAX_CHANGES]; ///< It may die as another type.
    bw_ticks moment;
    bw_record parent;
    bw_target_id goal;
    bw_bullet_id other; ///< As in its cause.
    float radius;
    uint32_t
        inside[BW_RECENT_HITS]; ///< The piece that the parent has just hit, and those it is in.
    uint32_t inside_count;
    uint32_t recent[BW_RECENT_HITS];
    uint32_t recent_count;
} bw_brood;

/// Where and why a bullet fires.
typedef struct bw_cause {
    bw_ticks moment;
    bw_motion motion;
    const bw_contact *contact; ///< Its hit, or null.
    bw_bullet_id other;        ///< The bullet that it has met there; or null.
} bw_cause;

/// Adds the attack that some effects fire to a brood, whose `count` starts at 0.
void bw_brood_add_one(const bw_contact_pass *pass, uint32_t row, const bw_effects *child,
                      uint32_t volley, const bw_cause *cause, bw_brood *brood);

/// Likewise a bullet's children of a hit or of its death.
void bw_brood_add(const bw_contact_pass *pass, uint32_t row, bw_trigger trigger,
                  const bw_cause *cause, bw_brood *brood);

/// Fires a brood. It may move any row.
void bw_brood_fire(bw_contact_pass *pass, const bw_brood *brood);

#endif
