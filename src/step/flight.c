// Turns each way of moving into a straight leg with a probe along it.
#include "step/flight.h"

#include "attacks/bullet.h"
#include "collision/response.h"

/// Lays the probe along a leg whose times and ends are set. Unless it `sweeps`, it meets nothing.
static void aim(const bw_world *world, bw_flight *flight, uint32_t row, float scale, bool sweeps) {
    const bw_type *const type = bw_bullet_type(&world->bullets, row);
    const uint32_t flags = world->bullets.rows.records[row].flags;
    const bool meets = sweeps && bw_is_reachable(flight->departure.position) &&
                       bw_is_reachable(flight->arrival.position);
    flight->probe = (bw_probe){
        .sweep = {.from = bw_vec_from(flight->departure.position),
                  .to = bw_vec_from(flight->arrival.position),
                  .radius = (double)(type->def.radius * scale),
                  .start = bw_env_fraction(&world->env, flight->leg.start),
                  .end = bw_env_fraction(&world->env, flight->leg.end),
                  .filter = bw_bullet_filter(&world->bullets, row, meets ? type->groups : 0),
                  .keeps_clear = type->def.bounce.count > 0,
                  .has_rebounded = (flags & BW_REBOUNDED) != 0},
        .last_fraction = -1.0,
        .stopped_by = type->def.stopped_by,
        .first_age = (float)bw_seconds_from(bw_bullet_age(&world->bullets, row, flight->leg.start)),
        .last_age = (float)bw_seconds_from(bw_bullet_age(&world->bullets, row, flight->leg.end)),
        .by_part = type->def.pierce.by_part != 0,
        .is_crowded = (flags & BW_CROWDED) != 0};
}

static void ride_tree(const bw_world *world, bw_flight *flight, uint32_t row) {
    const bw_attacks *const attacks = &world->bullets.attacks;
    const uint32_t attack = bw_bullet_attack(&world->bullets, row);
    const uint32_t leaf = world->bullets.rows.leaf[row];
    bw_frame frame;
    bw_frame_open(&frame, attacks, world->bullets.rows.owner[row]);
    const bw_window window = bw_window_of(&attacks->items[attack], frame.varied.branch,
                                          bw_bullet_type(&world->bullets, row), world->env.step);
    flight->mode = BW_MOTION_TREE;
    flight->leg = window.sweeps ? window.active : (bw_span){window.stop, window.stop};
    bw_frame_set(&frame, attacks, attack, world->env.step, flight->leg.start);
    flight->departure = (bw_motion){.position = bw_frame_position(&frame, world->env.simd, leaf)};
    bw_frame_set(&frame, attacks, attack, world->env.step, flight->leg.end);
    flight->arrival = (bw_motion){.position = bw_frame_position(&frame, world->env.simd, leaf)};
    aim(world, flight, row, frame.radius_scale, window.sweeps);
}

/// Sets a free bullet's leg and its departure, and returns whether it is still alive as that
/// begins.
static bool depart(const bw_world *world, bw_flight *flight, uint32_t row, bw_span span) {
    const bw_type *const type = bw_bullet_type(&world->bullets, row);
    const bw_ticks expiry = world->bullets.rows.records[row].born + type->lifetime;
    flight->leg = (bw_span){span.start, bw_later(bw_earlier(span.end, expiry), span.start)};
    flight->departure = bw_motion_at(&world->bullets.rows, row, type, span.start);
    return span.start < expiry;
}

static void ride_piece(const bw_world *world, bw_flight *flight, uint32_t row) {
    const bw_cold *const cold = &world->bullets.rows.cold[row];
    const double when = bw_env_fraction(&world->env, flight->leg.end);
    const bw_pose pose = bw_piece_pose(&world->targets, cold->stuck.piece, when);
    const bw_vec position = bw_to_world(&pose, bw_vec_from(cold->stuck.offset));
    const bw_vec velocity = bw_piece_velocity(&world->targets, cold->stuck.piece, position, when,
                                              bw_env_step_seconds(&world->env));
    const bw_pose before = bw_piece_pose(&world->targets, cold->stuck.piece,
                                         bw_env_fraction(&world->env, flight->leg.start));
    flight->mode = BW_MOTION_STUCK;
    // That is not where the last step left it, if its target has been teleported since.
    flight->departure.position =
        bw_vec3_from(bw_to_world(&before, bw_vec_from(cold->stuck.offset)));
    flight->arrival = (bw_motion){bw_vec3_from(position), bw_vec3_from(velocity)};
}

void bw_flight_fly(const bw_world *world, bw_flight *flight, uint32_t row, bw_ticks start,
                   bw_ticks limit) {
    const bw_type *const type = bw_bullet_type(&world->bullets, row);
    const bool is_alive = depart(world, flight, row, (bw_span){start, limit});
    flight->mode = BW_MOTION_FREE;
    if ((world->bullets.rows.records[row].flags & BW_STUCK) != 0) {
        ride_piece(world, flight, row);
    } else if (type->stepped) {
        flight->arrival = bw_bullet_advance(
            &world->bullets, &world->targets, row, type, flight->departure,
            bw_seconds_from(flight->leg.end - start), bw_env_fraction(&world->env, start));
    } else {
        flight->arrival = bw_motion_at(&world->bullets.rows, row, type, flight->leg.end);
    }
    aim(world, flight, row, bw_row_get_cold(&world->bullets.rows, row)->scale,
        is_alive && flight->mode == BW_MOTION_FREE);
}

void bw_flight_roll(const bw_world *world, bw_flight *flight, uint32_t row, bw_ticks start,
                    bw_vec normal, bw_vec surface) {
    const bool is_alive = depart(world, flight, row, (bw_span){start, world->env.step.end});
    const double seconds = bw_seconds_from(flight->leg.end - start);
    const bw_roll roll =
        bw_roll_along(bw_bullet_type(&world->bullets, row),
                      bw_sub(bw_vec_from(flight->departure.velocity), surface), normal,
                      flight->is_grounded ? &flight->ground : NULL, seconds);
    const bw_vec travel = bw_add_scaled(roll.travel, surface, seconds);
    flight->mode = BW_MOTION_ROLLING;
    flight->is_grounded = true;
    flight->ground = normal;
    flight->arrival =
        (bw_motion){bw_vec3_from(bw_add(bw_vec_from(flight->departure.position), travel)),
                    bw_vec3_from(bw_add(roll.velocity, surface))};
    aim(world, flight, row, bw_row_get_cold(&world->bullets.rows, row)->scale, is_alive);
}

void bw_flight_begin(const bw_world *world, bw_flight *flight, uint32_t row) {
    flight->contacts = 0;
    flight->is_grounded = false;
    flight->timed = world->env.step.start;
    if (bw_bullet_attack(&world->bullets, row) != BW_NONE) {
        ride_tree(world, flight, row);
    } else {
        const bw_ticks start =
            bw_later(bw_row_anchor(&world->bullets.rows, row), world->env.step.start);
        bw_flight_fly(world, flight, row, bw_earlier(start, world->env.step.end),
                      world->env.step.end);
    }
    flight->origin = flight->departure.position;
}

bw_vec3 bw_flight_velocity(const bw_world *world, const bw_flight *flight, uint32_t row,
                           double fraction) {
    const bw_type *const type = bw_bullet_type(&world->bullets, row);
    const bw_ticks moment = bw_flight_moment(flight, fraction);
    if (flight->mode == BW_MOTION_TREE) {
        return bw_bullet_velocity(&world->bullets, row, moment);
    }
    if (flight->mode == BW_MOTION_FREE && type->stepped) {
        return bw_bullet_advance(&world->bullets, &world->targets, row, type, flight->departure,
                                 bw_seconds_from(moment - flight->leg.start),
                                 flight->probe.sweep.start)
            .velocity;
    }
    return bw_vec3_from(bw_lerp(bw_vec_from(flight->departure.velocity),
                                bw_vec_from(flight->arrival.velocity), fraction));
}
