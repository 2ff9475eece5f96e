// The fields of a world.
#ifndef BW_BULLETS_FIELDS_H
#define BW_BULLETS_FIELDS_H

#include "bullets/motion.h"

#include <bulletweave/fields.h>

#define BW_MAX_FIELDS 1024u

typedef struct bw_field_item {
    bw_transform from, to; ///< At the start and the end of the coming, or running, step.
    uint32_t kind;         ///< A bw_shape_kind.
    bw_vec3 half;          ///< A box's half-lengths. Each is a sphere's radius.
    bw_vec3 acceleration;
    float pull, drag, time_scale;
    uint32_t team, except_team;
    uint32_t type_count;
    bw_bullet_type_id types[BW_MAX_FIELD_TYPES];
    uint32_t bit; ///< Its own, if it has a change; or 0.
    bw_effects change;
} bw_field_item;

typedef struct bw_fields {
    bw_pool pool;
    bw_field_item *items;
    bw_transform (*moves)[2]; ///< Scratch: each one's `from` and `to`, while they are pinned.
    float top_speed;          ///< The arcs that are outside fields allow for those to move so fast.
    /// The arcs and the times that bullets have planned no longer hold. The next step starts them
    /// afresh.
    bw_bool have_changed;
} bw_fields;

/// The fields whose forces or time scales act on one type's bullets, and bounds on their sums.
typedef struct bw_forces {
    const bw_fields *fields;
    uint32_t count;
    double acceleration, drag;
    double pace; ///< The greatest, or 0 if no field has a time scale.
    bool tell_teams;
    uint16_t indices[BW_MAX_FIELDS];
} bw_forces;

void bw_fields_carve(bw_fields *fields, bw_arena *arena, uint32_t capacity);

/// Has every field stand where it is at a fraction of the step, for bullets that fly in the past.
void bw_fields_pin(bw_fields *fields, double fraction);

/// Gives them back their moves.
void bw_fields_unpin(bw_fields *fields);

/// The bits that fields have.
uint32_t bw_fields_bits(const bw_fields *fields);

/// Begins a step of `seconds`.
void bw_fields_prepare(bw_fields *fields, double seconds);

/// Ends a step: every field is now where it was going.
void bw_fields_settle(bw_fields *fields);

void bw_forces_find(bw_forces *forces, const bw_fields *fields, bw_bullet_type_id type);

bool bw_field_takes_type(const bw_field_item *field, bw_bullet_type_id type);

/// The angle by which a box turns in the step. It is 0 for any other shape.
double bw_field_turn(const bw_field_item *field);

/// How far that carries any point of it.
BW_INLINE double bw_field_swing(const bw_field_item *field) {
    return bw_length(bw_vec_from(field->half)) * bw_field_turn(field);
}

/// Sets the words of `inside` to the rows whose chords lie over `margin` deep in a field at a
/// pose, and those of `near` to the rest of those that may come within `margin` of it.
BW_KERNEL_DECLARE(void, bw_field_sort_chords,
                  (const bw_field_item *field, const bw_transform *pose, const bw_columns ends[2],
                   uint32_t count, float margin, uint32_t *inside, uint32_t *near));

/// What fields do to one bullet.
typedef struct bw_felt {
    bw_vec3 acceleration;
    float pace;
} bw_felt;

/// For a bullet of a team, at a fraction of the step.
BW_KERNEL_DECLARE(bw_felt, bw_forces_feel,
                  (const bw_forces *forces, bw_motion motion, uint32_t team, float fraction));

BW_INLINE bool bw_field_takes_team(const bw_field_item *field, uint32_t team) {
    return (field->team == 0 || field->team == team) &&
           (field->except_team == 0 || field->except_team != team);
}

/// Whether a field bends or slows the paths of bullets.
BW_INLINE bool bw_field_has_force(const bw_field_item *field) {
    return !bw_vec3_is_zero(field->acceleration) || field->pull != 0.0f || field->drag > 0.0f ||
           field->time_scale != 1.0f;
}

/// The first field from `from` on, or BW_NONE.
BW_INLINE uint32_t bw_fields_next(const bw_fields *fields, uint32_t from) {
    return fields->pool.taken.count > 0 ? bw_pool_next(&fields->pool, from) : BW_NONE;
}

#endif
