// Leading a moving target. The solver needs no world, and gives the same bits on every platform.
#ifndef BULLETWEAVE_AIM_H
#define BULLETWEAVE_AIM_H

#include <bulletweave/base.h>

BW_BEGIN_DECLS

/// A gun and what it should hit. The shot leaves `origin` with the velocity
/// shooter_velocity + speed * direction.
typedef struct bw_aim_def {
    bw_vec3 origin;
    bw_vec3 shooter_velocity; ///< As much of it as the shot inherits.
    bw_vec3 acceleration;     ///< Of the shot, such as gravity.
    float speed;              ///< Above 0. Default 1.
    bw_vec3 target_position;
    bw_vec3 target_velocity;
    bw_vec3 target_acceleration;
    bw_bool lob; ///< Whether to take the latest meeting, the high arc, in place of the earliest.
    float drag;  ///< Of the shot.
    uint32_t reserved[7];
} bw_aim_def;

/// Where to point the gun.
typedef struct bw_aim_solution {
    bw_vec3 direction;  ///< Of unit length.
    bw_vec3 point;      ///< Where the shot meets the target.
    float time;         ///< Of its flight.
    bw_bool intercepts; ///< False if no direction meets the target.
    uint32_t reserved[4];
} bw_aim_solution;

/// Everything at the origin and at rest, with a speed of 1.
BW_API bw_aim_def bw_aim_def_default(void);

/// Finds the direction in which a shot meets the target. If the target is too fast or out of range,
/// `intercepts` is false and the solution points straight at where the target is now, with the time
/// distance / speed. A target at the origin itself is met at time 0, along +X.
/// Returns BW_ERROR_ARGUMENT, and writes why to `error`, which may be null, if `def` is invalid.
BW_API bw_result bw_aim_solve(const bw_aim_def *def, bw_aim_solution *solution, bw_error *error);

BW_END_DECLS

#endif
