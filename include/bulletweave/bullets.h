// Shooting free bullets, and reading, changing or killing any bullet.
#ifndef BULLETWEAVE_BULLETS_H
#define BULLETWEAVE_BULLETS_H

#include <bulletweave/base.h>

BW_BEGIN_DECLS

/// A velocity of this length counts as rest, and only gives a bullet its heading.
#define BW_HEADING_SPEED 1e-11f

/// One free bullet to be shot.
typedef struct bw_shot {
    bw_vec3 position;
    bw_vec3 velocity;
    uint64_t user_data;
    bw_target_id shooter; ///< A target that it passes through. May be null or stale.
    bw_target_id target;  ///< What it homes on. May be null or stale.
    uint32_t team;        ///< It passes through targets of this team. 0 is none; at most 65,535.
    uint32_t seed;        ///< As in a bw_fire_def.
    float age; ///< It was shot this long ago, and sweeps that time: see `bw_fire_def.sweeps_age`.
    uint32_t reserved[1];
} bw_shot;

/// A bullet, as it is now.
typedef struct bw_bullet_state {
    bw_bullet_type_id type;
    bw_attack_id attack;   ///< Null for a free bullet.
    bw_target_id stuck_to; ///< Null unless it is stuck.
    uint64_t user_data;
    double age;
    bw_vec3 position;
    bw_vec3 velocity;
    bw_quat rotation; ///< Of its leaf; the identity for a free bullet.
    float radius;
    uint32_t team;
    uint32_t pierces; ///< So far.
    uint32_t bounces; ///< So far.
    bw_bool active;   ///< False outside its layers' active windows: not drawn, and hits nothing.
    bw_bool landed;   ///< Rolling or at rest on a surface.
    float hitbox_length;
    bw_vec3 heading; ///< Of unit length: along its velocity, or at rest the last that it had.
    uint32_t reserved[4];
} bw_bullet_state;

/// A shot from the origin, at rest, of no team.
BW_API bw_shot bw_shot_default(void);

/// Shoots one bullet. Returns a null id if the pool is full and the policy is to refuse.
BW_API bw_bullet_id bw_bullet_shoot(bw_world *world, bw_bullet_type_id type, const bw_shot *shot);

/// Shoots `count` bullets, all or none. `ids` may be null, or else receives `count` ids.
BW_API bw_result bw_bullets_shoot(bw_world *world, bw_bullet_type_id type, const bw_shot *shots,
                                  size_t count, bw_bullet_id *ids);

/// Whether `bullet` is alive. A stale id is no error here.
BW_API bw_bool bw_bullet_is_alive(const bw_world *world, bw_bullet_id bullet);

/// Reads a bullet into `state`.
BW_API bw_result bw_bullet_get(bw_world *world, bw_bullet_id bullet, bw_bullet_state *state);

/// Ends a bullet at once. Its death event leads the next step's array.
BW_API bw_result bw_bullet_kill(bw_world *world, bw_bullet_id bullet);

// Each setter takes the bullet out of its tree, or off the target that it is stuck to. It keeps
// its id and its age, and becomes active.

/// Teleports a bullet: nothing between the two places is hit.
BW_API bw_result bw_bullet_set_position(bw_world *world, bw_bullet_id bullet, bw_vec3 position);

/// Gives a bullet a new velocity.
BW_API bw_result bw_bullet_set_velocity(bw_world *world, bw_bullet_id bullet, bw_vec3 velocity);

/// Gives each of `count` bullets a new velocity, in order, at much less cost than a call for each.
/// Stale ids are passed over. If any velocity is refused, nothing changes.
BW_API bw_result bw_bullets_set_velocities(bw_world *world, const bw_bullet_id *bullets,
                                           const bw_vec3 *velocities, size_t count);

/// Turns a bullet into another type. If it is past that type's lifetime it dies in the next step.
BW_API bw_result bw_bullet_set_type(bw_world *world, bw_bullet_id bullet, bw_bullet_type_id type);

/// Gives a homing bullet a target, or with a null id takes its target away.
BW_API bw_result bw_bullet_set_target(bw_world *world, bw_bullet_id bullet, bw_target_id target);

BW_END_DECLS

#endif
