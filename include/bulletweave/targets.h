// Targets, which bullets hit, and the parts of compound targets.
#ifndef BULLETWEAVE_TARGETS_H
#define BULLETWEAVE_TARGETS_H

#include <bulletweave/base.h>
#include <bulletweave/shapes.h>

BW_BEGIN_DECLS

/// The least scale of a target or a part.
#define BW_MIN_SCALE 1e-6f
/// The greatest.
#define BW_MAX_SCALE 1e6f

/// The health of what never breaks.
#define BW_UNBREAKABLE 1e30f

/// Something that bullets hit.
typedef struct bw_target_def {
    bw_shape shape; ///< Default: none, to be given one or built of parts.
    uint64_t user_data;
    bw_transform transform;
    uint32_t groups;    ///< Default BW_GROUP_DEFAULT.
    uint32_t team;      ///< Bullets of this team pass through. 0 is none; at most 65,535.
    float health;       ///< Hits on its parts count too. Default BW_UNBREAKABLE.
    float graze_radius; ///< Of the ring about its origin in which bullets that hurt it graze it.
    float scale;        ///< Of its shape and its parts, about its origin. Default 1.
    /// Whether a bullet grazes as it enters the ring, whatever it goes on to hit. By default it
    /// does as it leaves without having hit the target.
    bw_bool graze_on_entry;
    /// Above 0, a bullet grazes on entry and again after each such interval while it is in the
    /// ring, until it hits. At least 0.001 then.
    float graze_every;
    /// After each hit or blast that costs it health, it is invulnerable for so many seconds.
    float recovery;
    uint32_t reserved[5];
} bw_target_def;

/// A target, as it is now.
typedef struct bw_target_state {
    bw_shape shape;
    uint64_t user_data;
    double damage;          ///< All that it and its parts have taken.
    bw_transform transform; ///< The latest that the host gave.
    bw_vec3 velocity;       ///< Over the last step.
    bw_vec3 bounds_center;  ///< In the world, of a sphere that holds all of it.
    float bounds_radius;    ///< Infinite for a plane.
    float health;
    float graze_radius;
    uint32_t groups;
    uint32_t team;
    uint32_t part_count;
    bw_bool enabled;
    bw_vec3 start_position; ///< From where it moves to `transform` in the coming, or running, step.
    float scale;            ///< The latest that the host gave.
    float invulnerable;     ///< For so many seconds more.
    uint32_t reserved[3];
} bw_target_state;

/// A piece of a target, with its own health.
typedef struct bw_part_def {
    bw_shape shape;
    uint64_t user_data;
    bw_transform transform; ///< Relative to the target.
    float health;           ///< Default BW_UNBREAKABLE.
    float scale;            ///< Of its shape, on top of the target's. Default 1.
    /// The groups that decide what a bullet, beam or blast does to it. Default 0: the target's.
    /// What homes on one of them, or aims at one, goes for the target.
    uint32_t groups;
    /// A hit on it costs the target this times the damage: 0 for armour, 2 for a weak point. The
    /// part itself takes the damage as it is. Default 1.
    float damage_share;
    uint32_t reserved[5];
} bw_part_def;

/// A part, as it is now.
typedef struct bw_part_state {
    bw_shape shape;
    bw_target_id target;
    uint64_t user_data;
    double damage;          ///< All that it has taken.
    bw_transform transform; ///< Relative to the target.
    float health;
    float scale;
    uint32_t groups; ///< 0 if it is in its target's.
    float damage_share;
    uint32_t reserved[5];
} bw_part_state;

/// An unbreakable target at the origin, in the default group, with no shape yet.
BW_API bw_target_def bw_target_def_default(void);

/// Adds a target.
BW_API bw_target_id bw_target_create(bw_world *world, const bw_target_def *def);

/// Removes a target and its parts. Bullets that were stuck to it come loose.
BW_API bw_result bw_target_remove(bw_world *world, bw_target_id target);

/// Whether `target` exists, broken or not. A stale id is no error here.
BW_API bw_bool bw_target_is_alive(const bw_world *world, bw_target_id target);

/// Reads a target into `state`.
BW_API bw_result bw_target_get(bw_world *world, bw_target_id target, bw_target_state *state);

/// Writes up to `capacity` of the world's targets to `targets`, and returns how many it has.
BW_API size_t bw_targets_list(const bw_world *world, bw_target_id *targets, size_t capacity);

/// Moves a target to `transform` during the next step, in a straight line and turning the short
/// way round. It meets the bullets on its way.
BW_API bw_result bw_target_move(bw_world *world, bw_target_id target, bw_transform transform);

/// Puts a target at `transform` at once, meeting nothing on the way. It also takes its latest
/// scale at once, and so do the moves and scales of its parts until the next step.
BW_API bw_result bw_target_teleport(bw_world *world, bw_target_id target, bw_transform transform);

/// As bw_target_move for `count` targets, all or none. Strides are in bytes, and 0 means packed.
/// With null `rotations` the targets keep theirs.
BW_API bw_result bw_targets_move(bw_world *world, const bw_target_id *targets, size_t count,
                                 const bw_vec3 *positions, size_t position_stride,
                                 const bw_quat *rotations, size_t rotation_stride);

/// A disabled target is not hit, grazed, homed on or found by casts.
BW_API bw_result bw_target_set_enabled(bw_world *world, bw_target_id target, bw_bool enabled);

/// Makes a target invulnerable for `seconds` from now, which may be BW_FOREVER; 0 ends that.
/// Bullets, blasts and beams pass through it. They still aim at it, home on it and graze it, and a
/// bullet that overlaps it as the time runs out hits then.
BW_API bw_result bw_target_set_invulnerable(bw_world *world, bw_target_id target, double seconds);

/// Gives a target another `recovery`, for its hits from now on.
BW_API bw_result bw_target_set_recovery(bw_world *world, bw_target_id target, float seconds);

/// Sets a target's health, with no event. Above zero, a broken target collides again.
BW_API bw_result bw_target_set_health(bw_world *world, bw_target_id target, float health);

// With each of these changes a target keeps its id, its health and what rides on it, and a piercing
// bullet that is passing through it does not hit it again.

/// Gives a target another shape at once. A bullet that the new one overlaps hits it.
BW_API bw_result bw_target_set_shape(bw_world *world, bw_target_id target, const bw_shape *shape);

/// Has a target, with its parts, grow or shrink to `scale` during the next step. It meets the
/// bullets on its way. Its graze ring, and the offsets of what is attached to it, keep their size.
BW_API bw_result bw_target_set_scale(bw_world *world, bw_target_id target, float scale);

/// Puts a target, and those of its parts that have none of their own, in other groups.
BW_API bw_result bw_target_set_groups(bw_world *world, bw_target_id target, uint32_t groups);

/// Gives a target another team, or with 0 none.
BW_API bw_result bw_target_set_team(bw_world *world, bw_target_id target, uint32_t team);

/// Gives a target another graze ring, or with 0 none.
BW_API bw_result bw_target_set_graze_radius(bw_world *world, bw_target_id target, float radius);

/// An unbreakable part at its target's origin, with no shape yet.
BW_API bw_part_def bw_part_def_default(void);

/// Adds a part to a target, whose bounding sphere grows to hold it.
BW_API bw_part_id bw_part_create(bw_world *world, bw_target_id target, const bw_part_def *def);

/// Removes a part.
BW_API bw_result bw_part_remove(bw_world *world, bw_part_id part);

/// Whether `part` exists, broken or not. A stale id is no error here.
BW_API bw_bool bw_part_is_alive(const bw_world *world, bw_part_id part);

/// Reads a part into `state`.
BW_API bw_result bw_part_get(bw_world *world, bw_part_id part, bw_part_state *state);

/// Writes up to `capacity` of a target's parts to `parts`, oldest first, and returns how many it
/// has.
BW_API size_t bw_target_parts(bw_world *world, bw_target_id target, bw_part_id *parts,
                              size_t capacity);

/// Moves a part to `transform`, relative to its target, during the next step.
BW_API bw_result bw_part_move(bw_world *world, bw_part_id part, bw_transform transform);

/// Puts a part at `transform`, relative to its target, and at its latest scale, meeting nothing on
/// the way.
BW_API bw_result bw_part_teleport(bw_world *world, bw_part_id part, bw_transform transform);

/// As bw_target_set_shape.
BW_API bw_result bw_part_set_shape(bw_world *world, bw_part_id part, const bw_shape *shape);

/// As bw_target_set_scale.
BW_API bw_result bw_part_set_scale(bw_world *world, bw_part_id part, float scale);

/// Puts a part in groups of its own, or with 0 in its target's.
BW_API bw_result bw_part_set_groups(bw_world *world, bw_part_id part, uint32_t groups);

/// Sets the share of the damage of a hit on a part that its target takes.
BW_API bw_result bw_part_set_damage_share(bw_world *world, bw_part_id part, float share);

/// Sets a part's health, with no event. Above zero, a broken part collides again.
BW_API bw_result bw_part_set_health(bw_world *world, bw_part_id part, float health);

BW_END_DECLS

#endif
