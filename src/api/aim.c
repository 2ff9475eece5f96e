// The entry points of aim.h.
#include "base/errors.h"
#include "base/float_mode.h"
#include "emitters/intercept.h"

#include <bulletweave/aim.h>

bw_aim_def bw_aim_def_default(void) {
    return (bw_aim_def){.speed = 1.0f};
}

static bool check_aim(bw_errors *errors, const bw_aim_def *def) {
    return bw_check_pointer(errors, "def", def) && bw_check_vec3(errors, "origin", def->origin) &&
           bw_check_vec3(errors, "shooter_velocity", def->shooter_velocity) &&
           bw_check_vec3(errors, "acceleration", def->acceleration) &&
           bw_check_range(errors, "speed", (double)def->speed, 1e-37, BW_MAX_MAGNITUDE) &&
           bw_check_size(errors, "drag", (double)def->drag) &&
           bw_check_vec3(errors, "target_position", def->target_position) &&
           bw_check_vec3(errors, "target_velocity", def->target_velocity) &&
           bw_check_vec3(errors, "target_acceleration", def->target_acceleration) &&
           bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved);
}

static bw_aim_solution solve(const bw_aim_def *def) {
    const bw_vec position = bw_vec_from(def->target_position);
    const bw_vec velocity = bw_vec_from(def->target_velocity);
    const bw_vec acceleration = bw_vec_from(def->target_acceleration);
    const bw_chase chase = {
        .position = bw_sub(position, bw_vec_from(def->origin)),
        .velocity = velocity,
        .acceleration = acceleration,
        .inherited = bw_vec_from(def->shooter_velocity),
        .pull = bw_vec_from(def->acceleration),
        .drag = (double)def->drag,
        .speed = (double)def->speed,
        .latest = def->lob != 0,
    };
    const bw_interception meeting = bw_intercept(&chase);
    const double flown = meeting.found ? meeting.time : 0.0;
    return (bw_aim_solution){
        .direction = bw_vec3_from(bw_unit_or(meeting.direction, bw_vec_of(1.0, 0.0, 0.0))),
        .point = bw_vec3_from(bw_parabola(position, velocity, acceleration, flown)),
        .time = (float)meeting.time,
        .intercepts = meeting.found,
    };
}

bw_result bw_aim_solve(const bw_aim_def *def, bw_aim_solution *solution, bw_error *error) {
    const bw_float_mode host = bw_float_mode_enter();
    bw_errors errors = {.call = __func__};
    const bool good = check_aim(&errors, def) && bw_check_pointer(&errors, "solution", solution);
    if (good) {
        *solution = solve(def);
    } else if (error != NULL) {
        *error = errors.last;
    }
    bw_float_mode_leave(host);
    return bw_result_of(&errors, good);
}
