// Bullet types as the world stores them.
#ifndef BW_BULLETS_TYPES_H
#define BW_BULLETS_TYPES_H

#include "base/registry.h"
#include "base/ticks.h"

#include <bulletweave/bullet_types.h>

/// The highest team.
#define BW_MAX_TEAM 65535u

/// The radians by which two reckonings of a bullet's heading may differ, from rounding.
#define BW_HEADING_ERROR 2e-3

/// The longest arc of a bullet that homes or is in a field: 1/60 s.
#define BW_SHORT_BEAT ((bw_ticks)11760000)

/// One version of a bullet type. Its `changes` are followed by the children of its def.
typedef struct bw_type {
    bw_bullet_def def; ///< With its size filled in and its pointers null.
    bw_look look;
    bw_bullet_traits traits;

    // Derived.
    bw_ticks lifetime;
    bw_ticks beat;                           ///< The length of its arcs.
    bw_ticks first_timer;                    ///< The age of its first timed change, or BW_NEVER.
    uint32_t groups;                         ///< Those that it hurts or is stopped by.
    float reach;                             ///< The radius of a sphere that holds its hitbox.
    uint32_t triggered[BW_TRIGGER_NEAR + 1]; ///< For each trigger, a bit for each of its changes.
    bool accelerates;
    bool steers;          ///< It changes its own speed or heading.
    bool is_steered;      ///< Its free motion is no parabola, but a chain of arcs.
    bool chooses;         ///< It, or a child of it, may choose a target.
    bool reacts;          ///< It chooses one by the clock; see BW_REACTION.
    bool has_last_effect; ///< The end of its lifetime sets off an explosion or a child attack.
    bool has_edges;
    bool needs_origin; ///< Its damage falls with distance.

    bw_change changes[]; ///< One for each child of its def, which is derived, and then its own.
} bw_type;

_Static_assert(BW_MAX_CHILDREN + BW_MAX_CHANGES <= 32, "a word has a bit for each change");

/// Checks `def` and makes a version of it, or returns BW_NONE.
uint32_t bw_type_create(bw_registry *types, const bw_registry *patterns, bw_errors *errors,
                        const bw_bullet_def *def, bool staged);

/// Works out all that follows from a type's def, traits, children and own changes.
void bw_type_derive(bw_type *type);

/// The def that would make a type again, but for its name. It points into the type.
bw_bullet_def bw_type_def(const bw_type *type);

BW_INLINE bw_bullet_traits bw_plain_traits(void) {
    return (bw_bullet_traits){
        .edges.count = BW_UNLIMITED, .shootable.health = 1.0f, .falloff.keep = 1.0f};
}

/// Whether effects change a bullet's motion.
BW_INLINE bool bw_effects_steer(const bw_effects *effects) {
    return effects->aim != 0 || effects->turn != 0.0f || effects->speed >= 0.0f;
}

/// How far a type's hitbox may reach beyond the sphere of its radius.
BW_INLINE double bw_type_overhang(const bw_type *type) {
    return (double)type->reach - (double)type->def.radius;
}

BW_INLINE const bw_type *bw_type_at(const bw_registry *types, uint32_t version) {
    return bw_registry_data(types, version);
}

BW_INLINE bw_bullet_type_id bw_type_id(const bw_registry *types, uint32_t version) {
    const bw_handle id = bw_registry_id(types, version);
    return (bw_bullet_type_id){id.index, id.generation};
}

#endif
