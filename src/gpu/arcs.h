// Plans the arc of one steered bullet, by the rules of bullets/steering.h.
//
// Both C and GLSL read this file: the kernels fly by it, and the CPU follows their candidates by
// it. See base/shared.h.
#ifndef BW_GPU_ARCS_H
#define BW_GPU_ARCS_H

#include "bullets/motion.h"
#include "gpu/records.h"

/// A bullet at rest keeps its heading as a velocity this small, as BW_CREEP.
#define BW_GPU_CREEP 1e-11
/// In ticks: the longest arc of a bullet that homes or is in a field, and the shortest that a force
/// calls for.
#define BW_GPU_BEAT 11760000.0
#define BW_GPU_LEAST_BEAT 735000.0
#define BW_GPU_ENDLESS 1e28

/// Changes that take time. Each is complete once it has no ticks left.
BW_RECORD(bw_easing) {
    bw_real speed_left, speed;
    bw_real turn_left, turn; ///< In radians a second.
};

/// What a bullet feels of the fields.
BW_RECORD(bw_surroundings) {
    bw_vec acceleration;
    bw_real drag, pace;
    bw_real seconds; ///< Of its own time, for which that stays so. Endless if there is no field.
    bool has_left;   ///< It is at the boundary of a field, on its way out.
};

/// A bullet at the start of an arc.
BW_RECORD(bw_flyer) {
    bw_vec position, velocity;
    bw_vec forward, up; ///< The world's.
    bw_easing easing;
    bw_surroundings felt;
    bool has_goal;
    bw_vec goal, goal_velocity;
    bw_real goal_radius; ///< If that is a sphere.
};

BW_RECORD(bw_planned_arc) {
    bw_vec travel, velocity;
    bw_real ticks; ///< The world's, and whole.
    bw_easing easing;
};

/// The times at which a line enters and leaves a shape. If it misses, `enter` is not below `leave`.
BW_RECORD(bw_stay) {
    bw_real enter, leave;
};

/// A number, or a direction, at the start, the middle and the end of an arc.
BW_RECORD(bw_speeds) {
    bw_real first, middle, last;
    bw_real way; ///< The length of the arc.
};

BW_RECORD(bw_headings) {
    bw_vec first, middle, last;
};

BW_SHARED bw_surroundings bw_no_surroundings(bool has_fields) {
    bw_surroundings felt;
    felt.acceleration = bw_vec_of(0.0, 0.0, 0.0);
    felt.drag = 0.0;
    felt.pace = 1.0;
    felt.has_left = false;
    felt.seconds = has_fields ? BW_GPU_BEAT / BW_TICKS_PER_SECOND : BW_GPU_ENDLESS;
    return felt;
}

BW_SHARED bw_stay bw_stay_in_slab(bw_stay stay, bw_real at, bw_real speed, bw_real extent) {
    const bw_real per_speed = 1.0 / (fabs(speed) < 1e-18 ? 1e-18 : speed);
    // The slab is a little thicker, so that a bullet in a flat game is inside a flat box.
    const bw_real thick = extent * 1.0000002 + 1e-9;
    const bw_real a = (thick - at) * per_speed;
    const bw_real b = (-thick - at) * per_speed;
    stay.enter = bw_max(stay.enter, bw_min(a, b));
    stay.leave = bw_min(stay.leave, bw_max(a, b));
    return stay;
}

/// For a ball or a box about the origin, and a point that moves at `velocity`.
BW_SHARED bw_stay bw_stay_in(bool is_ball, bw_vec extent, bw_vec point, bw_vec velocity) {
    bw_stay stay;
    if (is_ball) {
        const bw_real per_square = 1.0 / bw_max(bw_dot(velocity, velocity), 1e-18);
        const bw_real middle = -bw_dot(point, velocity) * per_square;
        const bw_vec nearest = bw_add_scaled(point, velocity, middle);
        const bw_real depth = bw_max(extent.x * extent.x - bw_dot(nearest, nearest), 0.0);
        stay.enter = middle - sqrt(depth * per_square);
        stay.leave = middle + sqrt(depth * per_square);
        return stay;
    }
    stay.enter = -BW_GPU_ENDLESS;
    stay.leave = BW_GPU_ENDLESS;
    stay = bw_stay_in_slab(stay, point.x, velocity.x, extent.x);
    stay = bw_stay_in_slab(stay, point.y, velocity.y, extent.y);
    return bw_stay_in_slab(stay, point.z, velocity.z, extent.z);
}

/// Adds what a bullet feels of a field, which is at `pose` in a step of `step_seconds`.
BW_SHARED bw_surroundings bw_feel_field(bw_flyer flyer, bw_gpu_zone field, bw_pose pose,
                                        bw_real step_seconds) {
    const bw_real beat = BW_GPU_BEAT / BW_TICKS_PER_SECOND;
    const bw_vec move = bw_sub(bw_vec_from(field.track.to), bw_vec_from(field.track.from));
    const bw_vec offset = bw_sub(flyer.position, pose.position);
    const bw_vec velocity = bw_add_scaled(flyer.velocity, move, -1.0 / step_seconds);
    const bool is_ball = field.kind == BW_SHAPE_SPHERE;
    const bw_real spin =
        is_ball ? 0.0 : 6.283185307 * bw_real_from(field.track.turns) / step_seconds;
    const bw_vec drift =
        bw_add_scaled(velocity, bw_cross(bw_vec_from(field.track.axis), offset), -spin);
    const bw_stay stay =
        bw_stay_in(is_ball, bw_vec_from(field.a), bw_unrotate(pose.rotation, offset),
                   bw_unrotate(pose.rotation, drift));
    // A bullet that an arc has brought to the boundary counts as on the side that it goes to.
    const bw_real skin = 1e-6 * (bw_largest(flyer.position) + 2.0);
    const bw_real soon = bw_min(skin / bw_max(bw_largest(drift), 1e-13), beat);
    bw_surroundings felt = flyer.felt;
    if (bw_max(stay.enter, soon) >= stay.leave) {
        felt.has_left = felt.has_left || bw_max(stay.enter, -soon) < stay.leave;
        return felt;
    }
    felt.seconds = bw_min(felt.seconds, stay.enter <= soon ? stay.leave : stay.enter);
    if (stay.enter <= soon) {
        // The pull of half a beat ahead makes an orbit keep its energy.
        const bw_vec ahead = bw_add_scaled(offset, velocity, 0.5 * beat);
        felt.acceleration =
            bw_add_scaled(bw_add(felt.acceleration, bw_vec_from(field.acceleration)),
                          bw_unit_or(ahead, bw_vec_of(0.0, 0.0, 0.0)), -field.pull);
        felt.drag += field.drag;
        felt.pace = bw_min(felt.pace * field.time_scale, 1000.0);
    }
    return felt;
}

/// Has an arc end within some seconds of the world's time.
BW_SHARED bw_surroundings bw_felt_for(bw_surroundings felt, bw_real seconds) {
    felt.seconds = bw_min(felt.seconds, seconds * bw_max(felt.pace, 1e-9));
    return felt;
}

/// Fields move by the world's time, and bullets by their own. This corrects what a bullet has felt
/// by what it feels at its velocity times its pace, as wide_keep_pace does.
BW_SHARED bw_surroundings bw_felt_at_pace(bw_surroundings felt, bw_surroundings paced) {
    const bool crosses = paced.seconds < 0.999 * BW_GPU_BEAT / BW_TICKS_PER_SECOND;
    if (paced.has_left && !felt.has_left) {
        return bw_felt_for(paced, BW_GPU_LEAST_BEAT / BW_TICKS_PER_SECOND);
    }
    return bw_felt_for(felt, crosses ? paced.seconds : BW_GPU_ENDLESS);
}

/// The ticks in which a rate of turning or slowing comes to `amount`.
BW_SHARED bw_real bw_ticks_for(bw_real rate, bw_real amount) {
    return bw_max(amount / bw_max(fabs(rate), 1e-9) * BW_TICKS_PER_SECOND, BW_GPU_LEAST_BEAT);
}

BW_SHARED bw_real bw_arc_length(bw_gpu_type type, bw_flyer flyer) {
    bw_real own = bw_min(type.beat, flyer.felt.seconds * BW_TICKS_PER_SECOND);
    if (type.thrust != 0.0 && type.beat > BW_GPU_BEAT) {
        const bw_real limit = type.thrust > 0.0 ? type.max_speed : type.min_speed;
        const bw_real burn = (limit - bw_length(flyer.velocity)) / type.thrust;
        own = burn > 1e-4 ? bw_min(own, burn * BW_TICKS_PER_SECOND) : own;
    }
    const bw_real easing_beat =
        bw_largest(bw_vec_from(type.acceleration)) > 0.0 ? BW_GPU_BEAT : 4.0 * BW_GPU_BEAT;
    if (flyer.easing.speed_left > 0.0) {
        own = bw_min(own, bw_min(flyer.easing.speed_left, easing_beat));
    }
    if (flyer.easing.turn_left > 0.0) {
        own = bw_min(bw_min(own, bw_ticks_for(flyer.easing.turn, 0.125)),
                     bw_min(flyer.easing.turn_left, easing_beat));
    }
    if (flyer.felt.seconds < BW_GPU_ENDLESS) {
        own = bw_min(own, bw_ticks_for(flyer.felt.drag, 0.25));
        own = bw_min(own / bw_max(flyer.felt.pace, 1e-9), BW_GPU_BEAT);
    }
    return bw_max(bw_round(own), 1.0);
}

/// Thrust stops at its limit, and drag does not.
BW_SHARED bw_real bw_speed_after(bw_gpu_type type, bw_decay decay, bw_real first, bw_real thrust) {
    const bw_real coasting = first * decay.velocity;
    const bw_real driven = coasting + thrust * decay.distance;
    return thrust >= 0.0 ? bw_max(coasting, bw_min(driven, type.max_speed))
                         : bw_min(coasting, bw_max(driven, type.min_speed));
}

BW_SHARED bw_speeds bw_drive(bw_gpu_type type, bw_real drag, bw_real seconds, bw_real first,
                             bw_real thrust) {
    const bw_decay decay = bw_decay_over(drag, seconds);
    bw_speeds s;
    s.first = first;
    s.middle = bw_speed_after(type, bw_decay_over(drag, 0.5 * seconds), first, thrust);
    s.last = bw_speed_after(type, decay, first, thrust);
    s.way = first * decay.distance;
    if (thrust != 0.0 && drag == 0.0) {
        const bw_real gain = s.last - first;
        s.way = s.last * seconds - 0.5 * gain * bw_min(gain / thrust, seconds);
    } else if (thrust != 0.0) {
        s.way = (s.first + 4.0 * s.middle + s.last) * seconds / 6.0;
    }
    return s;
}

/// Turns a vector about a unit axis.
BW_SHARED bw_vec bw_turned(bw_vec v, bw_vec axis, bw_real radians) {
    const bw_sincos angle = bw_sincos_of(radians);
    const bw_vec rise = bw_scale(axis, bw_dot(v, axis));
    return bw_add_scaled(bw_add_scaled(rise, bw_sub(v, rise), angle.cos), bw_cross(axis, v),
                         angle.sin);
}

/// The way from a bullet to where it heads: its goal, or with a lead, toward where they would meet.
BW_SHARED bw_vec bw_way_to_goal(bw_gpu_type type, bw_flyer flyer) {
    const bw_vec offset = bw_sub(flyer.goal, flyer.position);
    if (type.lead == 0.0) {
        return offset;
    }
    const bw_vec moving = flyer.goal_velocity;
    const bw_real away = bw_dot(moving, bw_unit_or(offset, offset));
    const bw_vec velocity = bw_scale(flyer.velocity, flyer.felt.pace);
    const bw_real spare = bw_dot(velocity, velocity) - (bw_dot(moving, moving) - away * away);
    // One that cannot catch up leads by no more than a few times the distance.
    const bw_real closing =
        bw_max(sqrt(bw_max(spare, 0.0)) - away, 0.25 * bw_length(moving) + 1e-9);
    return bw_add_scaled(offset, moving, type.lead * bw_length(offset) / closing);
}

/// The heading with which a homing bullet ends an arc.
BW_SHARED bw_vec bw_home(bw_gpu_type type, bw_flyer flyer, bw_vec heading, bw_vec offset,
                         bw_real speed, bw_real seconds) {
    const bw_vec wanted = bw_unit_or(offset, heading);
    const bw_real along = bw_dot(heading, wanted);
    bw_vec side = bw_add_scaled(wanted, heading, -along);
    if (bw_dot(side, side) <= 1e-10 || along < BW_GPU_ASTERN) {
        // With the goal dead astern any way round will do, and a level turn suits a flat game.
        side = bw_cross(flyer.up, heading);
        side = bw_dot(side, side) > 1e-6 ? side : flyer.forward;
    }
    side = bw_unit_or(side, side);

    // A goal inside the turning circle would be circled for ever. Flying on takes it outside.
    const bw_real radius = speed / type.homing;
    const bw_real inner = bw_max(0.9999 * radius - 0.5 * (type.radius + flyer.goal_radius), 0.0);
    const bw_vec from_center = bw_add_scaled(offset, side, -radius);
    if (bw_dot(from_center, from_center) < inner * inner) {
        return heading;
    }
    // Below half a turn, so that the arc has a direction half way.
    const bw_sincos most = bw_sincos_of(bw_min(seconds * type.homing, 3.0));
    return along < most.cos ? bw_add_scaled(bw_scale(heading, most.cos), side, most.sin) : wanted;
}

BW_SHARED bw_headings bw_head(bw_gpu_type type, bw_flyer flyer, bw_vec velocity, bw_real speed,
                              bw_real seconds) {
    const bw_real turn = type.turn + (flyer.easing.turn_left > 0.0 ? flyer.easing.turn : 0.0);
    bw_headings h;
    if (flyer.has_goal) {
        const bw_vec offset = bw_way_to_goal(type, flyer);
        h.first = bw_unit_or(velocity, bw_unit_or(offset, flyer.forward));
        h.last = bw_home(type, flyer, h.first, offset, speed, seconds);
        h.middle = bw_unit_or(bw_add(h.first, h.last), h.first);
        return h;
    }
    h.first = bw_unit_or(velocity, flyer.forward);
    h.middle = turn != 0.0 ? bw_turned(h.first, flyer.up, 0.5 * turn * seconds) : h.first;
    h.last = turn != 0.0 ? bw_turned(h.middle, flyer.up, 0.5 * turn * seconds) : h.first;
    return h;
}

/// Adds to a velocity. One whose speed is being eased only takes the new heading.
BW_SHARED bw_vec bw_kicked(bw_easing easing, bw_vec velocity, bw_vec kick) {
    const bw_vec sum = bw_add(velocity, kick);
    return easing.speed_left > 0.0
               ? bw_scale(bw_unit_or(sum, bw_unit_or(velocity, velocity)), bw_length(velocity))
               : sum;
}

/// Fills in the course of an arc along which a bullet steers or eases.
BW_SHARED bw_planned_arc bw_steer(bw_gpu_type type, bw_flyer flyer, bw_planned_arc arc,
                                  bw_real seconds) {
    // Half of the acceleration acts before the steering and half after it.
    const bw_vec kick =
        bw_scale(bw_add(bw_vec_from(type.acceleration), flyer.felt.acceleration), 0.5 * seconds);
    const bw_vec velocity = bw_kicked(flyer.easing, flyer.velocity, kick);
    const bw_real size = bw_length(velocity);
    const bw_real speed = size > 2.0 * BW_GPU_CREEP ? size : 0.0;
    // At rest with no goal, a pickup waits for one, and so does whatever never had a heading.
    const bool waits = type.homing > 0.0 && !flyer.has_goal &&
                       flyer.easing.speed_left + flyer.easing.turn_left == 0.0 &&
                       (type.homing_range < 1e9 ? speed : size) == 0.0;
    const bw_headings h = bw_head(type, flyer, velocity, speed, seconds);
    bw_speeds s =
        bw_drive(type, type.drag + flyer.felt.drag, seconds, speed, waits ? 0.0 : type.thrust);
    if (flyer.easing.speed_left > 0.0) {
        // A speed that is being eased goes evenly to its end, whatever else would change it.
        s.last = arc.easing.speed +
                 (speed - arc.easing.speed) * (arc.easing.speed_left / flyer.easing.speed_left);
        s.middle = 0.5 * (speed + s.last);
        s.way = s.middle * seconds;
    }
    // Simpson's rule gives the direction of travel, and one Newton step keeps the heading a unit.
    const bw_vec sum = bw_add_scaled(bw_add_scaled(bw_scale(h.first, s.first), h.last, s.last),
                                     h.middle, 4.0 * s.middle);
    const bw_real unit = 1.5 - 0.5 * bw_dot(h.last, h.last);
    arc.travel = bw_scale(sum, s.way / bw_max(s.first + 4.0 * s.middle + s.last, 1e-13));
    arc.velocity =
        bw_kicked(flyer.easing,
                  waits ? velocity : bw_scale(h.last, bw_max(s.last, BW_GPU_CREEP) * unit), kick);
    return arc;
}

/// What is left of some ticks. The last few are only a float's rounding.
BW_SHARED bw_real bw_ticks_left(bw_real left, bw_real spent) {
    return left - spent > 1024.0 ? left - spent : 0.0;
}

BW_SHARED bw_planned_arc bw_plan_arc(bw_gpu_type type, bw_flyer flyer) {
    const bw_real ticks = bw_arc_length(type, flyer);
    const bw_real seconds = ticks * flyer.felt.pace / BW_TICKS_PER_SECOND;
    const bw_decay decay = bw_decay_over(type.drag + flyer.felt.drag, seconds);
    const bw_vec pull = bw_add(bw_vec_from(type.acceleration), flyer.felt.acceleration);
    // It slows to a creep and no further, which keeps its heading.
    const bw_real kept =
        bw_max(decay.velocity, BW_GPU_CREEP / bw_max(bw_length(flyer.velocity), BW_GPU_CREEP));
    bw_planned_arc arc;
    arc.ticks = ticks;
    arc.easing = flyer.easing;
    arc.easing.speed_left = bw_ticks_left(flyer.easing.speed_left, ticks * flyer.felt.pace);
    arc.easing.turn_left = bw_ticks_left(flyer.easing.turn_left, ticks * flyer.felt.pace);
    arc.travel = bw_add_scaled(bw_scale(flyer.velocity, decay.distance), pull, decay.fall);
    arc.velocity = bw_add_scaled(bw_scale(flyer.velocity, kept), pull, decay.distance);
    if ((type.traits & BW_TYPE_STEERS) != 0u ||
        flyer.easing.speed_left + flyer.easing.turn_left > 0.0) {
        arc = bw_steer(type, flyer, arc, seconds);
    }
    return arc;
}

/// A bullet's way from its anchor, and its velocity by its own time.
BW_RECORD(bw_arc_point) {
    bw_vec offset, velocity;
};

/// The point at the share `u` of an arc that starts at the velocity `first`: Hermite's cubic.
BW_SHARED bw_arc_point bw_arc_at(bw_gpu_arc arc, bw_vec first, bw_real u) {
    const bw_real seconds = bw_real_from(arc.ticks) * arc.pace / BW_TICKS_PER_SECOND;
    const bw_vec travel = bw_vec_from(arc.travel);
    const bw_vec last = bw_vec_from(arc.velocity);
    const bw_real rest = 1.0 - u;
    const bw_vec tangents = bw_sub(bw_scale(first, rest), bw_scale(last, u));
    const bw_vec even = bw_add_scaled(bw_scale(first, rest), last, u);
    const bw_vec surplus =
        bw_add_scaled(bw_scale(travel, 1.0 / bw_max(seconds, 1e-12)), bw_add(first, last), -0.5);
    bw_arc_point point;
    point.offset =
        bw_add_scaled(bw_scale(travel, u),
                      bw_add_scaled(bw_scale(tangents, seconds), travel, u - rest), u * rest);
    // A bullet that stands still, or whose time does, keeps its velocity.
    point.velocity =
        bw_add_scaled(even, surplus, bw_largest(travel) > 1e-10 ? 6.0 * u * rest : 0.0);
    return point;
}

#endif
