// Bullet types: what a bullet hits, how it moves, what it does on impact and how it is drawn.
#ifndef BULLETWEAVE_BULLET_TYPES_H
#define BULLETWEAVE_BULLET_TYPES_H

#include <bulletweave/base.h>
#include <bulletweave/changes.h>

BW_BEGIN_DECLS

/// The most child attacks of one bullet type.
#define BW_MAX_CHILDREN 8

/// Passing through targets that the bullet hurts. It hits a target once per passage, which ends
/// when it leaves the shape (for a compound, a mesh, or a hollow or host-resolved target, the
/// bounding sphere). It can be inside any number of targets at once.
typedef struct bw_pierce {
    uint32_t count;  ///< Hits that it survives, or BW_UNLIMITED. Default 0.
    float keep;      ///< The share of its speed that it keeps. Below 1, it leaves its tree.
    double delay;    ///< After this it hits again within one passage. Default BW_FOREVER.
    bw_bool by_part; ///< Whether each part, and each wall of a mesh, is a passage of its own.
    uint32_t reserved[3];
} bw_pierce;

/// Leaving targets that stop the bullet, along the reflection of its velocity relative to the
/// surface, times `keep`, plus the surface's own. A bullet that bounces leaves its tree.
///
/// If `count` is BW_UNLIMITED or `friction` is above 0, a bullet whose bounces have become shorter
/// than 1/15 s lands: it rolls along the surface and can come to rest.
typedef struct bw_bounce {
    uint32_t count; ///< Contacts that it survives, or BW_UNLIMITED. Default 0.
    float keep;     ///< Default 1.
    float scatter;  ///< The half-angle of a seeded cone about the reflection.
    float friction; ///< While rolling. It rests on slopes whose tangent is below this.
    /// A target in these groups parries it as it bounces off: it becomes that target's shot, and
    /// of its team (see bw_bullet_parry). Default none.
    uint32_t parried_by;
    bw_bool hurts_shooter; ///< Whether it meets its own shooter once it has bounced.
    uint32_t reserved[2];
} bw_bounce;

/// How a free bullet changes its own speed and heading. All zero, with no speed limit, by default.
typedef struct bw_steering {
    float thrust;    ///< Change of speed per second.
    float min_speed; ///< Negative thrust stops here.
    float max_speed; ///< Positive thrust stops here.
    float turn;      ///< Radians per second about the world's up.
    float homing;    ///< The fastest turn toward its target, in radians per second.
    /// With no target, or once that is gone or hit, it homes on the nearest target in these groups,
    /// passing over the last eight that it or its parents have hit. With none it flies straight on;
    /// at rest, with a `homing_range`, it waits for one.
    uint32_t homing_groups;
    float homing_range; ///< How far it looks for that target. Default BW_MAX_MAGNITUDE.
    /// From 0 to 1: it heads for where the target is, or that share of the way to where they would
    /// meet. Default 0.
    float lead;
    /// Whether it homes on its own shooter, as a boomerang does, while that is there. It still
    /// passes through, but the shooter counts for BW_TRIGGER_NEAR.
    bw_bool homes_on_shooter;
    uint32_t reserved[3];
} bw_steering;

/// Damage to the targets within `radius` that the bullet hurts. Each part in reach takes its own,
/// and the target as a whole the most that any of its parts does.
typedef struct bw_explosion {
    float radius;        ///< Default 0: no explosion.
    float damage;        ///< At the centre. Default 1.
    float edge;          ///< The share of that left at `radius`; it falls linearly. Default 0.
    bw_bool on_impact;   ///< When a hit ends the bullet. Default true.
    bw_bool on_lifetime; ///< When its lifetime ends, which makes that a fuse. Default true.
    bw_bool cover; ///< Whether what stops the bullet shields what lies behind it. Default true.
    bw_bool
        hurts_shooter; ///< Whether it spares its shooter no longer. The rest of its team it does.
    uint32_t reserved[1];
} bw_explosion;

/// An attack that a bullet fires from its centre, with its own shooter, team and user data. It is
/// short for a change that only fires, but that one on a hit is fired by a bullet's last hit too.
typedef struct bw_child {
    bw_pattern_id pattern;
    uint32_t trigger; ///< A bw_trigger.
    uint32_t heading; ///< A bw_heading.
    double delay;    ///< A timed one is fired at the ages `delay + k * every`, for k below `count`.
    double every;    ///< At least 0.0001 if `count` is above 1.
    uint32_t count;  ///< Default 1; may be BW_UNLIMITED.
    uint32_t groups; ///< For BW_HEADING_TARGET. Default BW_GROUP_ALL.
    float inherit;   ///< The share of the bullet's velocity at which the attack drifts.
    uint32_t reserved[5];
} bw_child;

/// The sides of the world's bounds, as bits.
typedef enum bw_side {
    BW_SIDE_MIN_X = 1,
    BW_SIDE_MAX_X = 2,
    BW_SIDE_MIN_Y = 4,
    BW_SIDE_MAX_Y = 8,
    BW_SIDE_MIN_Z = 16,
    BW_SIDE_MAX_Z = 32,
    BW_SIDES_X = 3,
    BW_SIDES_Y = 12,
    BW_SIDES_Z = 48,
} bw_side;

/// What a bullet's centre does at the world's bounds, in place of leaving. Either takes it out of
/// its tree. No side may be in both.
typedef struct bw_edges {
    uint32_t wrap;    ///< The sides at which it jumps to the opposite one, sweeping nothing.
    uint32_t reflect; ///< Those at which it is mirrored.
    uint32_t count;   ///< After so many times it leaves. Default BW_UNLIMITED.
} bw_edges;

/// Being shot down. Bullets, blasts and beams that hurt `group` hit it, unless they share its type,
/// its team or its shooter. One bullet hits it once, or again after each `pierce.delay`.
typedef struct bw_shootable {
    uint32_t group; ///< Default none: it cannot be hit.
    float health;   ///< At zero it dies, as by a hit of its own. Default 1.
} bw_shootable;

/// What a bullet's damage falls with.
typedef enum bw_measure {
    BW_MEASURE_AGE = 0,
    /// In a straight line from where it, or its attack, was fired, or where it became its type.
    /// That place moves with it when it wraps at an edge.
    BW_MEASURE_DISTANCE = 1,
} bw_measure;

/// A hit's damage is whole up to `from`, and goes evenly to `keep` times that at `to` and beyond.
typedef struct bw_falloff {
    uint32_t by; ///< A bw_measure.
    float from, to;
    float keep; ///< Default 1, which is no falloff.
} bw_falloff;

/// The rarer settings of a bullet type.
typedef struct bw_bullet_traits {
    bw_edges edges;
    bw_shootable shootable;
    bw_falloff falloff;
    uint32_t reserved[23];
} bw_bullet_traits;

/// When the world's bounds end a bullet.
typedef enum bw_culling {
    BW_CULL_OUTSIDE = 0,
    BW_CULL_AFTER_ENTRY = 1, ///< Only once it has been inside, so that it can fly in.
    BW_CULL_NEVER = 2,
} bw_culling;

/// How an instance is turned. A model's nose lies along the world's forward axis.
typedef enum bw_facing {
    BW_FACING_NODE = 0, ///< As its tree's leaf. A free bullet is not turned.
    BW_FACING_VELOCITY = 1,
    BW_FACING_CAMERA = 2, ///< Its up axis points at the camera; if stretched, about its velocity.
} bw_facing;

/// More of how a bullet type is drawn. The simulation reads none of it. All zero by default.
typedef struct bw_look {
    /// Types of a higher order come later among the instances, and so are drawn on top. Those of
    /// the same order go by the index of their ids.
    float draw_order;
    /// Seconds over which its alpha rises from 0, once it is born or its layers become active.
    float fade_in;
    /// Seconds for which it is still drawn after its death, while its alpha falls to 0. It meets
    /// nothing and takes no place in `max_bullets`. It stays where it hit, or else drifts on.
    float fade_out;
    /// Radians per second of its age about its own up axis, after `facing`. Not if it is stretched.
    float spin;
    uint32_t reserved[8];
} bw_look;

/// A kind of bullet.
typedef struct bw_bullet_def {
    const char *name; ///< Optional.
    const bw_child *children;
    uint64_t user_data;
    double lifetime; ///< From the shot or the firing of its attack. Default 30; may be BW_FOREVER.
    uint32_t child_count;

    float radius;        ///< Default 0.1. At 0 it is a ray.
    float damage;        ///< Default 1.
    uint32_t hurts;      ///< Groups that take its damage. Default BW_GROUP_ALL.
    uint32_t stopped_by; ///< Groups on which it dies, bounces or sticks. Default none.
    bw_bool sticks;      ///< Out of bounces, it rides on what stopped it until that breaks.
    uint32_t culling;    ///< A bw_culling.

    bw_vec3 acceleration; ///< Of free bullets, in the host's axes.
    float drag;           ///< Of free bullets: velocity decays as exp(-drag * t).

    /// Half-lengths that are drawn: forward, sideways and up. A zero stands for the hitbox's, or
    /// for 0.05 on a ray, since nothing is drawn flat. Collision ignores it.
    bw_vec3 size;
    uint32_t color;  ///< 0xRRGGBBAA, for the host. Default opaque white.
    uint32_t facing; ///< A bw_facing.
    /// Seconds of travel that are added to the drawn length, behind the bullet. A stretched bullet
    /// lies along its velocity.
    float stretch;
    uint32_t trail; ///< The trail style that follows these bullets (see trails.h); 0 is none.

    bw_pierce pierce;
    bw_bounce bounce;
    bw_steering steering;
    bw_explosion explosion;
    /// Above 0, it is a capsule of its `radius`, centred on it and along its heading, with this
    /// length between the centres of the ends. Draw it with BW_FACING_VELOCITY. Default 0.
    float hitbox_length;
    uint32_t change_count;
    const bw_change *changes;       ///< At most BW_MAX_CHANGES.
    const bw_bullet_traits *traits; ///< Optional.
    uint32_t reserved[6];
    /// Optional. Sets numbers from up to 8 parameters, as in "radius = 0.2*area; changes[0].at =
    /// 2/haste". A bullet finishes with those that it began with, but that all share their motion,
    /// looks, `hitbox_length`, `within`, edges and health. The whole bullet grows with its radius.
    const char *formulas;
    const bw_look *look; ///< Optional.
} bw_bullet_def;

/// A bullet that flies straight, hurts everything and dies on its first hit.
BW_API bw_bullet_def bw_bullet_def_default(void);

/// A look that neither fades nor spins, of order 0.
BW_API bw_look bw_look_default(void);

/// Traits that change nothing.
BW_API bw_bullet_traits bw_bullet_traits_default(void);

/// A child attack of `pattern` that is fired once on `trigger`, along the bullet's velocity.
BW_API bw_child bw_child_default(bw_pattern_id pattern, bw_trigger trigger);

/// Defines a bullet type, or replaces the one that has the same name.
BW_API bw_bullet_type_id bw_bullet_type_create(bw_world *world, const bw_bullet_def *def);

/// The bullet type called `name`, or a null id.
BW_API bw_bullet_type_id bw_bullet_type_find(const bw_world *world, const char *name);

/// Reads a type back, with its `size` filled in and its formulas worked out. Its pointers last
/// until it is replaced or removed. A removed type can be read for as long as its bullets live.
BW_API bw_result bw_bullet_type_get(bw_world *world, bw_bullet_type_id type, bw_bullet_def *def);

/// Writes up to `capacity` of the world's bullet types to `types`, and returns how many it has.
BW_API size_t bw_bullet_types_list(const bw_world *world, bw_bullet_type_id *types,
                                   size_t capacity);

BW_END_DECLS

#endif
