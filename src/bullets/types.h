// Bullet types as the world stores them.
#ifndef BW_BULLETS_TYPES_H
#define BW_BULLETS_TYPES_H

#include "base/expressions/formulas.h"
#include "base/registry.h"
#include "base/ticks.h"

#include <bulletweave/bullet_types.h>

/// The highest team.
#define BW_MAX_TEAM 65535u

/// The radians by which two reckonings of a bullet's heading may differ, from rounding.
#define BW_HEADING_ERROR 2e-3

/// The longest arc of a bullet that homes or is in a field: 1/60 s.
#define BW_SHORT_BEAT ((bw_ticks)11760000)

/// The shortest interval of a repeating change or hit.
#define BW_SHORTEST_INTERVAL 1e-4

/// The most parameters that one type names.
#define BW_MAX_TYPE_PARAMETERS 8

/// The values of those, and then zeros.
typedef struct bw_kept {
    double values[BW_MAX_TYPE_PARAMETERS];
} bw_kept;

/// One version of a bullet type. Its `changes` are followed by the children of its def, its
/// formulas and their text. A number with a formula has its value for `values`, but for the radius.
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
    bool may_bounce;

    bool keeps;  ///< It has formulas for numbers that each bullet keeps; see own_type.h.
    float scale; ///< Of a bullet that takes it now, from the formula of its radius.
    bw_formula_list formulas;
    bw_vec3 given_size;
    uint32_t parameter_count;
    uint32_t simulated_count; ///< Of those, the first ones. Only its looks name the rest.
    uint8_t parameters[BW_MAX_TYPE_PARAMETERS];
    bw_kept values;
    bw_kept kept; ///< The simulated ones of those, which a bullet that takes it now keeps.

    bw_change changes[]; ///< One for each child of its def, which is derived, and then its own.
} bw_type;

_Static_assert(BW_MAX_CHILDREN + BW_MAX_CHANGES <= 32, "a word has a bit for each change");

/// Checks `def` and makes a version of it, or returns BW_NONE.
uint32_t bw_type_create(bw_registry *types, const bw_registry *patterns,
                        const bw_parameters *parameters, bw_errors *errors,
                        const bw_bullet_def *def, bool staged);

/// The values that a type's parameters have.
bw_kept bw_type_values(const bw_type *type, const bw_parameters *parameters);

/// Sets the numbers of `copy` by the formulas of `type`, and derives the rest. Those that bullets
/// share are set only `with_shared`.
void bw_type_work_out(bw_type *copy, const bw_type *type, const bw_kept *values, bool with_shared);

/// The def that would make a type again, but for its name. It points into the type.
bw_bullet_def bw_type_def(const bw_type *type);

BW_INLINE bool bw_kept_equal(const bw_kept *a, const bw_kept *b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): only the same bits will do
    return memcmp(a, b, sizeof *a) == 0;
}

/// The scale that gives a bullet some radius, if its type's has a formula.
BW_INLINE float bw_type_scale_for(const bw_type *type, double radius) {
    return (float)bw_min((double)(float)radius / (double)type->def.radius, BW_MAX_MAGNITUDE);
}

BW_INLINE float bw_scales_joined(float a, float b) {
    return a * b < (float)BW_MAX_MAGNITUDE ? a * b : (float)BW_MAX_MAGNITUDE;
}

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
