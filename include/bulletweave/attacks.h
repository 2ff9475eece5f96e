// Patterns, which are lists of layers, and attacks, which are their firings.
#ifndef BULLETWEAVE_ATTACKS_H
#define BULLETWEAVE_ATTACKS_H

#include <bulletweave/base.h>
#include <bulletweave/layers.h>

BW_BEGIN_DECLS

/// The most layers from a pattern's root to a bullet.
#define BW_MAX_LAYERS 32
/// The most lists of layers that a pattern's forks may end in.
#define BW_MAX_BRANCHES 16
/// The most forks from a pattern's root to a bullet.
#define BW_MAX_FORK_DEPTH 8
/// The most variations in all the layers of a pattern.
#define BW_MAX_VARIATIONS 8
/// The most different parameters that the formulas and variations of a pattern name.
#define BW_MAX_PATTERN_PARAMETERS 8
/// The most bullets in one attack.
#define BW_MAX_ATTACK_BULLETS 16777216u

/// A pattern, or one arm of a fork.
typedef struct bw_pattern_def {
    const char *name; ///< Optional, and ignored in an arm.
    const bw_layer *layers;
    /// Arms that each hang under every node of the last layer, in place of a bullet.
    const struct bw_pattern_def *fork;
    uint32_t layer_count;
    uint32_t fork_count;
    bw_bullet_type_id bullet; ///< At each leaf. If null, an arm takes its parent's.
    /// The age at which the bullets leave the tree and fly on freely. Default BW_FOREVER. An arm
    /// releases at the earlier of its own and its parent's.
    double release;
    uint32_t reserved[6];
    const char *formulas; ///< Optional, for `release`, as those of a layer.
} bw_pattern_def;

/// What one firing of a pattern takes from the pools.
typedef struct bw_pattern_info {
    const char *name; ///< Empty if it has none. Lasts until the pattern is replaced or removed.
    uint32_t bullets;
    uint32_t nodes;
    uint32_t reserved[8];
} bw_pattern_info;

/// Where, and for whom, an attack or an emitter fires.
typedef struct bw_fire_def {
    bw_transform transform; ///< In the world, or relative to what it is attached to.
    bw_vec3 velocity;       ///< At which the whole of it drifts.
    bw_target_id attach_to; ///< A target that carries it. If that is removed, it stays where it is.
    bw_part_id attach_part; ///< Optionally, a part of that target.
    bw_target_id shooter;   ///< A target that its bullets pass through. May be null or stale.
    bw_target_id target;    ///< What it aims at and its bullets home on. May be null or stale.
    bw_part_id target_part; ///< Optionally, the part to aim at.
    uint64_t user_data;     ///< Given to each of its bullets.
    double age;      ///< It starts as if fired this long ago, hitting nothing unless it sweeps.
    uint32_t team;   ///< Its bullets pass through targets of this team. 0 is none; at most 65,535.
    uint32_t volley; ///< The volley number that formulas and variations see.
    /// If `has_time_scale`, how fast an attack ages from its first moment on, as after
    /// bw_attack_set_time_scale. It scales `age` only if that is swept. Emitters and beams take
    /// none.
    float time_scale;
    bw_bool has_time_scale;
    uint32_t reserved[4];
    /// Unless it is 0, every random number of it and of all that comes of it follows from this
    /// alone, whatever the world's seed is and whatever else has been fired.
    uint32_t seed;
    /// Whether the next step that takes time first flies its bullets through `age`, among the
    /// targets standing where they are now. Those events come with negative times. Beams burn none
    /// of it.
    bw_bool sweeps_age;
} bw_fire_def;

/// An attack, as it is now.
typedef struct bw_attack_state {
    bw_pattern_id pattern;
    bw_target_id attached_to;
    uint64_t user_data;
    double age;
    double time_scale;
    bw_transform transform; ///< In the world.
    uint32_t bullets;       ///< Left in its tree.
    uint32_t reserved[8];
} bw_attack_state;

/// A pattern with no layers, no bullet and no name.
BW_API bw_pattern_def bw_pattern_def_default(void);

/// Defines a pattern, or replaces the one that has the same name.
BW_API bw_pattern_id bw_pattern_define(bw_world *world, const bw_pattern_def *def);

/// The short form of bw_pattern_define, for a nameless pattern with no fork.
BW_API bw_pattern_id bw_pattern_create(bw_world *world, bw_bullet_type_id bullet,
                                       const bw_layer *layers, uint32_t layer_count);

/// The pattern called `name`, or a null id.
BW_API bw_pattern_id bw_pattern_find(const bw_world *world, const char *name);

/// Reads what a firing as volley number `volley` would take now. Counts that vary by chance are
/// taken at their largest.
BW_API bw_result bw_pattern_get(bw_world *world, bw_pattern_id pattern, uint32_t volley,
                                bw_pattern_info *info);

/// Firing from the origin, along the world's forward, for no team.
BW_API bw_fire_def bw_fire_def_default(void);

/// Fires a pattern from `def->transform`. The attack ends when its last bullet dies or leaves it.
/// Returns a null id, and fires nothing, if its bullets or nodes don't fit.
BW_API bw_attack_id bw_attack_fire(bw_world *world, bw_pattern_id pattern, const bw_fire_def *def);

/// Whether `attack` is alive. A stale id is no error here.
BW_API bw_bool bw_attack_is_alive(const bw_world *world, bw_attack_id attack);

/// Reads an attack into `state`.
BW_API bw_result bw_attack_get(bw_world *world, bw_attack_id attack, bw_attack_state *state);

/// Writes up to `capacity` of an attack's bullets to `bullets`, in the order of its leaves, and
/// returns how many it has.
BW_API size_t bw_attack_bullets(bw_world *world, bw_attack_id attack, bw_bullet_id *bullets,
                                size_t capacity);

/// Kills every bullet of an attack at once. The events lead the next step's arrays.
BW_API bw_result bw_attack_implode(bw_world *world, bw_attack_id attack);

/// Frees every bullet of an attack, with the velocity that it has, and so ends the attack.
BW_API bw_result bw_attack_release(bw_world *world, bw_attack_id attack);

/// Carries an attack to `transform` during the next step, sweeping its bullets on the way. This
/// detaches it and ends its drift.
BW_API bw_result bw_attack_move(bw_world *world, bw_attack_id attack, bw_transform transform);

/// From the next step on, carries an attack at `offset` from a target, or from one of its parts
/// if `part` is not null. Its bullets are swept on the way there.
BW_API bw_result bw_attack_attach(bw_world *world, bw_attack_id attack, bw_target_id target,
                                  bw_part_id part, bw_transform offset);

/// Leaves an attack where it is now.
BW_API bw_result bw_attack_detach(bw_world *world, bw_attack_id attack);

/// Sets how fast an attack ages, from 0 to 1000. Its bullets' lifetimes and timers follow.
BW_API bw_result bw_attack_set_time_scale(bw_world *world, bw_attack_id attack, double scale);

BW_END_DECLS

#endif
