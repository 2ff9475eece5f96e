// Fields: regions that act on the bullets whose centres are inside them, such as wind, a gravity
// well, slow time or a gate that changes what flies in.
#ifndef BULLETWEAVE_FIELDS_H
#define BULLETWEAVE_FIELDS_H

#include <bulletweave/base.h>
#include <bulletweave/changes.h>
#include <bulletweave/shapes.h>

BW_BEGIN_DECLS

/// The most `types` of one field.
#define BW_MAX_FIELD_TYPES 16
/// The most fields of a world that have a `change`.
#define BW_MAX_CHANGE_FIELDS 32

/// A field. Its forces and its time scale act on free bullets, and its change on any. Where fields
/// overlap, their forces add up and their time scales multiply.
typedef struct bw_field_def {
    bw_shape shape; ///< A sphere or a box. Default none, which is everywhere.
    /// Applied once each time that a bullet comes to be inside: by flying in, by being born there
    /// or by the field's arrival. Optional.
    const bw_effects *change;
    const bw_bullet_type_id *types; ///< If there are any, it acts on bullets of these alone.
    uint32_t type_count;
    uint32_t team;        ///< It acts on bullets of this team alone. 0 is any.
    uint32_t except_team; ///< It spares those of this team. 0 is none.
    bw_transform transform;

    bw_vec3 acceleration; ///< In the host's axes, however the field is turned.
    float pull;           ///< An acceleration toward its centre; away from that if negative.
    float drag;           ///< Added to a bullet's own.
    /// How fast a bullet's time runs, from 0 to 1000: its motion, age, timers and lifetime. The
    /// velocity that calls and events give is by that time. Default 1.
    float time_scale;
    uint32_t reserved[8];
} bw_field_def;

/// A field that is everywhere and does nothing.
BW_API bw_field_def bw_field_def_default(void);

/// Adds a field, which acts from now on.
BW_API bw_field_id bw_field_create(bw_world *world, const bw_field_def *def);

/// Removes a field. Bullets keep the velocity that it has given them.
BW_API bw_result bw_field_remove(bw_world *world, bw_field_id field);

/// Whether `field` exists. A stale id is no error here.
BW_API bw_bool bw_field_is_alive(const bw_world *world, bw_field_id field);

/// Reads a field back, with its latest transform. The pointers last until it is set or removed.
BW_API bw_result bw_field_get(bw_world *world, bw_field_id field, bw_field_def *def);

/// Gives a field another def at once, its place included. Bullets that were inside and still are
/// do not count as entering.
BW_API bw_result bw_field_set(bw_world *world, bw_field_id field, const bw_field_def *def);

/// Moves a field to `transform` during the next step, acting on the bullets on its way.
BW_API bw_result bw_field_move(bw_world *world, bw_field_id field, bw_transform transform);

/// Writes up to `capacity` of the world's fields to `fields`, and returns how many it has.
BW_API size_t bw_fields_list(const bw_world *world, bw_field_id *fields, size_t capacity);

BW_END_DECLS

#endif
