// Sends a bullet on from a surface.
#include "step/impacts/rebound.h"
#include "attacks/become.h"
#include "attacks/homing.h"
#include "collision/response.h"
#include "step/impacts/stuck.h"
#include "step/segment_end.h"

/// A bullet that is pushed from deep inside one shape into another so often has no way out.
#define MOST_WEDGED 3
/// So many bounces on one spot show that a bullet will not get away from it.
#define ROUNDS_OF_A_TRAP 12
/// At a slower pace a bullet's time stands still, and it cannot outrun a wall that moves.
#define LEAST_PACE (1.0 / 1024)

static bw_rows *rows_of(const bw_encounter *at) {
    return &at->pass->bullets->rows;
}

/// How often in a row, with this, the bullet has been found deep inside a shape at this moment.
static uint32_t times_wedged(const bw_encounter *at) {
    const bw_cold *const cold = bw_row_get_cold(rows_of(at), at->row);
    const bool is_deep =
        at->contact.distance < 0.75 * at->flight->sweep.radius - 16.0 * bw_skin(at->center);
    return !is_deep ? 0 : cold->stopped_at == at->moment ? cold->wedged + 1u : 1;
}

/// Whether the bullet goes to and fro in a crease that closes on it, and gets nowhere.
static bool is_trapped(const bw_encounter *at) {
    const bw_ticks flown = at->moment - bw_row_get_cold(rows_of(at), at->row)->stopped_at;
    const double speed = bw_length(bw_sub(at->velocity, at->surface)) * at->pace;
    return bw_rounds_so_far(at->pass, at->row, at->moment) >= ROUNDS_OF_A_TRAP &&
           bw_seconds_from(flown - 1) * speed <= 16.0 * bw_skin(at->center);
}

bw_outcome bw_outcome_of_stop(bw_encounter *at) {
    const bw_bullet_def *const def = &at->type->def;
    const bw_vec normal = at->contact.normal;
    const double landing = bw_landing_speed(at->type, at->gravity);
    const double approach = -bw_dot(bw_sub(at->velocity, at->surface), normal);
    const bool bounces =
        bw_has_left(def->bounce.count, bw_row_get_cold(rows_of(at), at->row)->bounces);
    if (times_wedged(at) > MOST_WEDGED) {
        return def->sticks ? BW_OUTCOME_STUCK : BW_OUTCOME_DIED;
    }
    at->is_silent = landing > 0.0 && (rows_of(at)->records[at->row].flags & BW_LANDED) != 0 &&
                    approach <= landing;
    if (bounces) {
        const bool is_spent = approach * (double)def->bounce.keep < landing &&
                              (bw_dot(at->gravity, normal) < 0.0 || bw_can_press(at->type));
        const bool lands = landing > 0.0 && (is_spent || is_trapped(at));
        return lands ? BW_OUTCOME_LANDED : BW_OUTCOME_BOUNCED;
    }
    return def->sticks ? BW_OUTCOME_STUCK : BW_OUTCOME_DIED;
}

void bw_change_course(bw_encounter *at, bw_vec position, bw_vec velocity, bw_ticks moment) {
    bw_contact_pass *const pass = at->pass;
    if (bw_bullet_attack(pass->bullets, at->row) != BW_NONE) {
        at->row = bw_bullet_release(pass->bullets, pass->events, at->row, at->moment);
    }

    const bw_motion motion = {bw_vec3_from(position),
                              bw_keep_heading(bw_vec3_from(bw_curbed(velocity)), at->velocity)};
    bw_bullet_swing(pass->bullets, at->row, at->velocity, bw_vec_from(motion.velocity));
    bw_motion_redirect(pass->env, rows_of(at), at->row, motion, moment);
    bw_record_put(&rows_of(at)->records[at->row], BW_ROLLED, false);
    at->velocity = bw_vec_from(motion.velocity);
}

/// Where the bullet is just clear of the surface, which moves on between the contact and its tick.
/// A capsule has turned to its new velocity, which is `relative` to the surface, unless it `lands`.
static bw_vec clear_of_surface(const bw_encounter *at, bw_vec relative, bool lands) {
    const bw_flight *const flight = at->flight;
    const bw_contact *const contact = &at->contact;
    const double late = (double)(at->moment - flight->segment.start) -
                        contact->fraction * (double)(flight->segment.end - flight->segment.start);
    bw_sweep sweep = flight->sweep;
    sweep.lies = sweep.lies || lands;
    const bw_vec clear =
        bw_contact_clear(at->pass->targets, &sweep, contact, bw_add(relative, at->surface),
                         flight->slack + bw_skin(at->center));
    return bw_add_scaled(clear, at->surface, late * BW_SECONDS_PER_TICK * at->pace);
}

/// Leaves the surface from a position and a moment, with a velocity relative to it.
static void rebound(bw_encounter *at, bw_vec position, bw_vec relative, bw_ticks moment) {
    const uint32_t wedged = times_wedged(at);
    bw_change_course(at, position, bw_add(relative, at->surface), moment);
    (void)bw_count_round(at->pass, at->row, at->moment);
    rows_of(at)->cold[at->row].wedged = (uint16_t)wedged;
    bw_record_put(&rows_of(at)->records[at->row], BW_REBOUNDED, true);
}

/// The mean acceleration that a bullet would have in the air, from its new anchor up to `end`. It
/// moves that up if the rules change sooner.
static bw_vec pull_until(const bw_encounter *at, bw_ticks *end) {
    const bw_rows *const rows = rows_of(at);
    const uint32_t row = at->row;
    bw_steer_row_briefly(at->pass->bullets, at->pass->targets, row, *end);
    const bw_ticks length = bw_row_arc_end(rows, row) - bw_row_anchor(rows, row);
    if (!bw_row_is(rows, row, BW_HAS_ARC) || length == 0 || bw_row_pace(rows, row) == 0.0) {
        return at->gravity;
    }
    *end = bw_earlier(*end, bw_later(bw_row_arc_end(rows, row), at->moment + 1));
    bw_vec last = bw_vec_from((bw_vec3){rows->end_vx[row], rows->end_vy[row], rows->end_vz[row]});
    if (bw_row_is(rows, row, BW_EASING) &&
        rows->cold[row].speed_until > bw_free_age(rows, row, bw_row_anchor(rows, row))) {
        // A speed that is being eased gives nothing up to the ground.
        const bw_vec normal = at->contact.normal;
        const double rise = bw_dot(at->surface, normal);
        last = bw_add_scaled(bw_scale(normal, rise), bw_unit_or(bw_reject(last, normal), last),
                             sqrt(bw_max(bw_dot(last, last) - rise * rise, 0.0)));
    }
    return bw_scale(bw_sub(last, at->velocity),
                    1.0 / (bw_seconds_from(length) * bw_row_pace(rows, row)));
}

/// Whether a bullet that rests on the surface will go on doing so, whatever else happens.
static bool stays_put(const bw_encounter *at) {
    return at->type->def.steering.thrust == 0.0f && !bw_row_is(rows_of(at), at->row, BW_EASING) &&
           at->pass->bullets->fields.pool.taken.count == 0 &&
           !bw_piece_is_breakable(at->pass->targets, at->contact.piece);
}

/// The heading that a bullet keeps if it comes to rest. A capsule that falls straight tips over.
static bw_vec heading_on_ground(const bw_encounter *at) {
    const bw_vec along = bw_reject(at->velocity, at->contact.normal);
    if (bw_largest(along) > 0.0 || at->flight->sweep.half_length == 0.0) {
        return bw_largest(along) > 0.0 ? along : at->velocity;
    }
    return bw_unit_or(bw_reject(at->pass->env->axes.forward, at->contact.normal),
                      bw_cross(at->pass->env->axes.up, at->contact.normal));
}

/// What the bullet rolled on when it met the surface. Both may be parts of one body.
static bw_ground ground_before(const bw_encounter *at) {
    const bw_vec normal = bw_vec_from(bw_row_get_cold(rows_of(at), at->row)->ground);
    const double rise = bw_dot(bw_sub(at->velocity, at->surface), normal);
    const double noise = 1e-3 * bw_max(bw_largest(at->velocity), 1.0);
    return (bw_ground){normal, fabs(rise) > noise ? rise : 0.0};
}

/// Rolls along the surface, from a position and a moment to the end of the substep.
static void roll_on(bw_encounter *at, bw_vec position, bw_vec relative, bw_ticks moment) {
    const bw_env *const env = at->pass->env;
    bw_rows *const rows = rows_of(at);
    const bw_vec normal = at->contact.normal;
    // If it has met this surface while it rolled along another, it follows their crease.
    const bool was_rolling = (rows->records[at->row].flags & BW_ROLLED) != 0;
    const bw_ground ground = ground_before(at);
    at->velocity = heading_on_ground(at);
    rebound(at, position, bw_reject(relative, normal), moment);
    bw_ticks end = bw_earlier(bw_substep_end(env, at->moment), env->slice.end);
    const bw_vec pull = pull_until(at, &end);
    const double seconds = bw_seconds_from(end - moment) * bw_row_pace(rows, at->row);
    const bw_roll roll = bw_roll_along(at->type, bw_reject(relative, normal), pull, normal,
                                       was_rolling ? &ground : NULL, seconds);
    const bw_vec3 travel = bw_vec3_from(
        bw_add_scaled(roll.travel, at->surface, bw_seconds_from(end - moment) * at->pace));
    const bw_vec3 velocity =
        bw_keep_heading(bw_vec3_from(bw_add(roll.velocity, at->surface)), at->velocity);
    if (bw_is_at_rest(velocity) && bw_is_at_rest(bw_vec3_from(at->velocity)) &&
        bw_largest(roll.travel) == 0.0 && seconds > 0.0 && stays_put(at)) {
        end = bw_earlier(env->slice.end, moment + BW_MOST_SUBSTEPS * BW_SUBSTEP);
        rows->cold[at->row].stopped_at = bw_later(end - 1, at->moment); // It touches throughout.
    }
    // An arc's length is a float, which must not round up past the end.
    const bw_ticks length = end - moment < 1 << 24 ? end - moment : (end - moment) >> 9 << 9;
    bw_row_set_arc(rows, at->row, travel, velocity, length);
    rows->cold[at->row].ground = bw_vec3_from(normal);
    bw_record_put(&rows->records[at->row], BW_LANDED, true);
    bw_record_put(&rows->records[at->row], BW_ROLLED, true);
}

/// The normal of the plane through the origin that a flat game keeps the bullet in, or null.
/// Its centre, its `relative` velocity and `other` all lie in that.
static const bw_vec *flat_plane(const bw_encounter *at, bw_vec relative, bw_vec other) {
    static const bw_vec z_axis = {0.0, 0.0, 1.0};
    const bw_vec *const normals[] = {&z_axis, &at->pass->env->axes.up};
    for (size_t i = 0; i < BW_COUNT_OF(normals); i++) {
        if (fabs(bw_dot(at->center, *normals[i])) <= 4.0 * bw_skin(at->center) &&
            fabs(bw_dot(relative, *normals[i])) <= 1e-5 * bw_largest(relative) &&
            fabs(bw_dot(other, *normals[i])) <= 1e-5 * bw_max(bw_largest(other), 1.0)) {
            return normals[i];
        }
    }
    return NULL;
}

void bw_bounce_off(bw_encounter *at, bool lands) {
    const uint32_t seed = bw_mix(bw_bullet_seed(at->pass->bullets, at->row),
                                 bw_row_get_cold(rows_of(at), at->row)->bounces);
    const bw_vec arriving = bw_sub(at->velocity, at->surface);
    const bw_vec leaving = bw_bounce_velocity(&at->type->def.bounce, arriving, at->contact.normal,
                                              seed, flat_plane(at, arriving, at->contact.normal));
    if (lands) {
        roll_on(at, clear_of_surface(at, leaving, true), leaving, at->moment);
    } else {
        rebound(at, clear_of_surface(at, leaving, false), leaving, at->moment);
    }
}

void bw_settle(bw_encounter *at) {
    const bw_flight *const flight = at->flight;
    const bw_rows *const rows = rows_of(at);
    const bw_ticks start = flight->segment.start;
    const bw_vec clear = clear_of_surface(at, bw_sub(at->velocity, at->surface), true);
    const bw_vec carried = bw_add_scaled(flight->sweep.from, at->surface,
                                         bw_seconds_from(at->moment - start) * at->pace);
    const double skins =
        1.0 + bw_dot(bw_sub(carried, clear), at->contact.normal) / bw_skin(at->center);
    if ((rows->records[at->row].flags & BW_ROLLED) == 0 && skins > 0.25 &&
        skins <= BW_RESTING_GAP && (double)(at->moment - start) * at->pace <= (double)BW_SUBSTEP) {
        at->velocity = bw_vec_from(bw_motion_at(at->pass->env, rows, at->row, start).velocity);
        roll_on(at, flight->sweep.from, bw_sub(at->velocity, at->surface), start);
    } else {
        roll_on(at, clear, bw_sub(at->velocity, at->surface), at->moment);
    }
}

static bw_pose pose_at(const bw_encounter *at, bw_ticks moment) {
    return bw_piece_pose(at->pass->targets, at->contact.piece,
                         bw_env_fraction(at->pass->env, moment));
}

void bw_stick(bw_encounter *at) {
    // A piece that grows is met a little late.
    const bw_piece *const piece = &at->pass->targets->pieces[at->contact.piece];
    bw_contact contact = at->contact;
    const bw_piece *const own = &at->pass->targets->pieces[piece->target];
    if (at->flight->fraction > 0.0 && bw_piece_growth(piece) + bw_piece_growth(own) > 0.0) {
        contact.distance = bw_max(contact.distance, at->flight->sweep.radius);
    }
    const bw_vec position = bw_contact_lifted(&contact);
    bw_change_course(at, position, bw_scale(at->surface, at->pace), at->moment);
    (void)bw_count_round(at->pass, at->row, at->moment); // A change may free it in no time.
    bw_cold *const cold = bw_row_edit_cold(rows_of(at), at->row);
    cold->offset = bw_vec3_from(bw_piece_to_local(at->pass->targets, at->contact.piece, position,
                                                  bw_env_fraction(at->pass->env, at->moment)));
    cold->piece = at->contact.piece;
    cold->generation = bw_piece_generation(at->pass->targets, cold->piece);
    bw_record_put(&rows_of(at)->records[at->row], BW_STUCK, true);
    bw_record_put(&rows_of(at)->records[at->row], BW_LANDED, false);
    bw_passages_forget(&at->pass->bullets->passages, at->flight->progress.slot);
    bw_stuck_keep_pace(at->pass->bullets, at->row);
}

void bw_hold_back(bw_encounter *at) {
    const bw_ticks end = bw_end_of_wait(at->pass, at->row, at->moment);
    const bw_pose poses[] = {pose_at(at, at->moment), pose_at(at, end)};
    bw_change_course(
        at,
        bw_to_world(
            &poses[1],
            bw_to_local(&poses[0], clear_of_surface(at, bw_sub(at->velocity, at->surface), false))),
        at->velocity, end);
    at->pass->stats->waiting++;
}

void bw_feel_surroundings(bw_encounter *at) {
    const bw_env *const env = at->pass->env;
    const bw_bullets *const bullets = at->pass->bullets;
    const double when = bw_sweep_when(&at->flight->sweep, at->flight->fraction);
    at->gravity = bw_vec_from(at->type->def.acceleration);
    if (bullets->fields.pool.taken.count > 0) {
        bw_forces forces;
        bw_forces_find(&forces, &bullets->fields, bw_bullet_type_id_of(bullets, at->row));
        const bw_felt felt = BW_KERNEL_FOR(env->simd, bw_forces_feel)(
            &forces, (bw_motion){bw_vec3_from(at->center), bw_vec3_from(at->velocity)},
            bullets->rows.records[at->row].team, (float)when);
        at->gravity = bw_add(at->gravity, bw_vec_from(felt.acceleration));
        at->pace = bw_max((double)felt.pace, LEAST_PACE);
    }
    at->surface = bw_scale(bw_piece_velocity(at->pass->targets, at->contact.piece,
                                             at->contact.point, when, bw_env_step_seconds(env)),
                           1.0 / at->pace);
}

bool bw_is_pushed_along(const bw_encounter *at) {
    const uint32_t outcome = at->impact.hit.outcome;
    return at->pace == LEAST_PACE && bw_largest(at->surface) > 0.0 &&
           (at->is_silent || outcome == BW_OUTCOME_BOUNCED || outcome == BW_OUTCOME_LANDED);
}

void bw_leave_surface(bw_encounter *at, bw_vec velocity) {
    const bw_vec relative = bw_sub(velocity, at->surface);
    rebound(at, clear_of_surface(at, relative, false), relative, at->moment);
}

void bw_meet_surface(bw_encounter *at) {
    const bw_targets *const targets = at->pass->targets;
    const uint32_t groups = at->type->def.stopped_by;
    if (at->contact.distance < 0.0) {
        bw_contact_escape(targets, &at->flight->sweep, groups,
                          flat_plane(at, at->velocity, pose_at(at, at->moment).position),
                          &at->contact);
    } else {
        bw_contact_weld(targets, &at->flight->sweep, groups, &at->contact);
    }
}
