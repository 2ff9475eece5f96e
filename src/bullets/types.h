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

/// One version of a bullet type.
typedef struct bw_type {
    bw_bullet_def def; ///< With its size filled in and its pointers null.
    bw_look look;
    bw_ticks lifetime;
    uint32_t groups; ///< Those that it hurts or is stopped by.
    float reach;     ///< The radius of a sphere that holds its hitbox.
    bool accelerates;
    bool steers;          ///< It changes its own speed or heading.
    bool is_steered;      ///< Its free motion is no parabola, but a chain of arcs.
    bool chooses;         ///< It, or a child of it, may choose a target.
    bool has_last_effect; ///< The end of its lifetime sets off an explosion or a child attack.
    bw_ticks beat;        ///< The length of its arcs.
    bw_ticks first_timer; ///< The age of its first timed child attack, or BW_NEVER.
    bw_child children[];
} bw_type;

/// Checks `def` and makes a version of it, or returns BW_NONE.
uint32_t bw_type_create(bw_registry *types, const bw_registry *patterns, bw_errors *errors,
                        const bw_bullet_def *def, bool staged);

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
