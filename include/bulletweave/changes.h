// Changes in flight: what a bullet does at an age, on a contact or near a target, and the same
// effects on many bullets at once.
#ifndef BULLETWEAVE_CHANGES_H
#define BULLETWEAVE_CHANGES_H

#include <bulletweave/base.h>
#include <bulletweave/queries.h>

BW_BEGIN_DECLS

/// The most changes of one bullet type.
#define BW_MAX_CHANGES 24
/// The `speed` of effects that leave a bullet's speed as it is.
#define BW_KEEP_SPEED (-1.0f)

/// When a bullet changes, or fires a child attack.
typedef enum bw_trigger {
    BW_TRIGGER_TIME = 0,   ///< At an age, and perhaps again and again.
    BW_TRIGGER_HIT = 1,    ///< At each hit, be it a bounce or not.
    BW_TRIGGER_DEATH = 2,  ///< When a hit or its lifetime ends it. Only for a child attack.
    BW_TRIGGER_BOUNCE = 3, ///< At each bounce.
    BW_TRIGGER_GRAZE = 4,  ///< At each graze.
    BW_TRIGGER_EDGE = 5,   ///< Each time that it wraps or reflects at the bounds.
    BW_TRIGGER_NEAR = 6,   ///< Once, as it comes near a target. Not for a child attack.
} bw_trigger;

/// Where the forward axis of a bullet's attack points.
typedef enum bw_heading {
    BW_HEADING_VELOCITY = 0, ///< The bullet's heading; after a bounce, its new one.
    BW_HEADING_WORLD = 1,    ///< The world's forward.
    BW_HEADING_NORMAL = 2,   ///< Out of the surface that was hit, or else as the velocity.
    BW_HEADING_TARGET = 3,   ///< At the nearest in `groups` not just hit, or else as the velocity.
} bw_heading;

/// What happens to a bullet, in the order of these members. `aim`, `turn` and `speed` take it out
/// of its tree, or off what it is stuck to; the hit that sticks it skips them. The others leave it
/// on its path.
typedef struct bw_effects {
    /// It heads for the centre of the nearest target in these groups that is not its shooter or of
    /// its team, and if it can choose, not one that it has just hit. Default none.
    uint32_t aim;
    float turn;  ///< Of its heading, about the world's up.
    float speed; ///< Along its heading; not negative. Default BW_KEEP_SPEED.
    float over;  ///< Above 0, the seconds in which `turn` and `speed` are reached, evenly.

    bw_pattern_id fire; ///< From its centre, with its shooter, team and user data. May be null.
    uint32_t heading;   ///< Of that attack: a bw_heading.
    uint32_t groups;    ///< For BW_HEADING_TARGET. Default BW_GROUP_ALL.
    float inherit;      ///< The share of the bullet's velocity at which that attack drifts.

    /// It keeps its id, place, velocity and heading. Its age starts again from 0, and so do its
    /// counts of pierces, bounces and edges. May be null; see also bw_bullet_type_declare.
    bw_bullet_type_id become;
    bw_bool end; ///< As if its lifetime had ended, so its fuse goes off.
    uint32_t reserved[8];
} bw_effects;

/// One thing that each bullet of a type does by itself. That of a contact follows its outcome, if
/// the bullet lives on. Changes that fall due together take effect in their order.
typedef struct bw_change {
    uint32_t trigger; ///< A bw_trigger.
    /// BW_TRIGGER_TIME falls due at the ages `at + k * every`, for k below this. Default 1; may be
    /// BW_UNLIMITED.
    uint32_t count;
    double at;
    double every; ///< At least 0.0001 if `count` is above 1.
    /// BW_TRIGGER_NEAR falls due as the bullet's centre first comes `within` of the surface of a
    /// target in these groups that is not its shooter or of its team. Default BW_GROUP_ALL.
    uint32_t groups;
    float within;
    bw_effects effects;
    uint32_t reserved[8];
} bw_change;

/// Effects that do nothing.
BW_API bw_effects bw_effects_default(void);

/// A change that does nothing yet, on `trigger`.
BW_API bw_change bw_change_default(bw_trigger trigger);

// These act at once. The events that they cause lead the next step's arrays. A bullet that `end`
// would explode lives until that step begins.

/// Applies effects to one bullet.
BW_API bw_result bw_bullet_change(bw_world *world, bw_bullet_id bullet, const bw_effects *effects);

/// Applies effects to the bullets that `filter` picks, and returns how many. It also changes those
/// of an attached GPU (see gpu.h), which it does not count.
BW_API size_t bw_bullets_change(bw_world *world, const bw_filter *filter,
                                const bw_effects *effects);

/// Makes a bullet a shot of `shooter`, which may be null, and of `team`. It forgets the targets
/// that it has hit or grazed, and one that homes turns on its old shooter, unless it
/// `homes_on_shooter`.
BW_API bw_result bw_bullet_parry(bw_world *world, bw_bullet_id bullet, bw_target_id shooter,
                                 uint32_t team);

/// Parries the bullets that `filter` picks, applies `effects` to them unless that is null, and
/// returns how many.
BW_API size_t bw_bullets_parry(bw_world *world, const bw_filter *filter, bw_target_id shooter,
                               uint32_t team, const bw_effects *effects);

BW_END_DECLS

#endif
