// Decides the outcome of a contact, and sends the bullet on from it.
#include "step/impact.h"

#include "attacks/bullet.h"
#include "base/random.h"
#include "collision/damage.h"
#include "collision/response.h"
#include "step/children.h"
#include "step/flight.h"
#include "step/segment_end.h"

/// A bullet that begins a leg within this many skins of the ground is lying on it.
#define RESTING_GAP 3.0

/// The velocity of the surface at a flight's contact.
static bw_vec surface_velocity(const bw_world *world, const bw_flight *flight) {
    const bw_contact *const contact = &flight->contact;
    return bw_piece_velocity(&world->targets, contact->piece, contact->point,
                             bw_sweep_when(&flight->probe.sweep, contact->fraction),
                             bw_env_step_seconds(&world->env));
}

static bool has_left(uint32_t count, uint32_t used) {
    return count == BW_UNLIMITED || used < count;
}

static bw_outcome outcome_of_stop(const bw_world *world, bw_flight *flight, uint32_t row) {
    const bw_type *const type = bw_bullet_type(&world->bullets, row);
    const bw_vec normal = flight->contact.normal;
    const double landing = bw_landing_speed(type, bw_env_step_seconds(&world->env));
    bool lands = false;
    if (landing > 0.0) {
        const bw_vec velocity = bw_vec_from(flight->impact.hit.velocity);
        const double approach = -bw_dot(bw_sub(velocity, surface_velocity(world, flight)), normal);
        flight->is_silent =
            (world->bullets.rows.records[row].flags & BW_LANDED) != 0 && approach <= landing;
        lands = approach * (double)type->def.bounce.keep < landing &&
                bw_dot(bw_vec_from(type->def.acceleration), normal) < 0.0;
    }
    if (has_left(type->def.bounce.count, bw_row_get_cold(&world->bullets.rows, row)->bounces)) {
        return lands ? BW_OUTCOME_LANDED : BW_OUTCOME_BOUNCED;
    }
    return type->def.sticks ? BW_OUTCOME_STUCK : BW_OUTCOME_DIED;
}

void bw_impact_decide(const bw_world *world, bw_flight *flight) {
    const uint32_t row = bw_flight_row(world, flight);
    const bw_bullet_def *const def = &bw_bullet_type(&world->bullets, row)->def;
    const bw_contact *const contact = &flight->contact;
    flight->is_silent = false;
    flight->impact = (bw_impact){.hit = bw_hit_at(&world->env, &world->targets, contact,
                                                  bw_flight_moment(flight, contact->fraction))};
    bw_hit_event *const hit = &flight->impact.hit;
    const uint32_t groups = world->targets.items[hit->target.index].groups;
    hit->bullet = world->bullets.rows.records[row].id;
    hit->type = bw_bullet_type_id_of(&world->bullets, row);
    hit->user_data = world->bullets.rows.records[row].user_data;
    hit->velocity = bw_flight_velocity(world, flight, row, contact->fraction);
    hit->damage = (groups & def->hurts) != 0 ? def->damage : 0.0f;
    if ((groups & def->stopped_by) != 0) {
        hit->outcome = outcome_of_stop(world, flight, row);
    } else if (has_left(def->pierce.count, bw_row_get_cold(&world->bullets.rows, row)->pierces)) {
        hit->outcome = BW_OUTCOME_PIERCED;
    }
}

/// A contact that is being applied.
typedef struct meeting {
    bw_world *world;
    bw_flight *flight;
    uint32_t row;
    bw_ticks moment;
    bw_vec center, velocity;
} meeting;

/// Gives the bullet a new course from the meeting on, out of its tree if it was in one.
static void change_course(meeting *at, bw_vec position, bw_vec velocity) {
    bw_world *const world = at->world;
    if (at->flight->mode == BW_MOTION_TREE) {
        at->row = bw_bullet_release(&world->bullets, &world->events, at->row, at->moment);
    }
    const double speed = bw_largest(velocity);
    const double curb = speed > BW_MAX_MAGNITUDE ? BW_MAX_MAGNITUDE / speed : 1.0;
    const bw_motion motion = {bw_vec3_from(position), bw_vec3_from(bw_scale(velocity, curb))};
    bw_motion_anchor(&world->bullets.rows, at->row, motion, at->moment, &at->flight->origin);
}

static void close_passages(const meeting *at) {
    const bw_flight *const flight = at->flight;
    bw_flight_close_passages(at->world, flight, at->row, flight->contact.fraction);
}

/// Goes on into the target, which it may hit again after `delay`.
static void enter(const meeting *at, double delay) {
    bw_rows *const rows = &at->world->bullets.rows;
    bw_flight *const flight = at->flight;
    const double age = bw_seconds_from(bw_bullet_age(&at->world->bullets, at->row, at->moment));
    close_passages(at);
    if (bw_passages_open(&at->world->targets, bw_row_edit_cold(rows, at->row)->passages,
                         flight->contact.piece, flight->probe.by_part,
                         (float)bw_min(age + delay, BW_FOREVER))) {
        bw_record_put(&rows->records[at->row], BW_CROWDED, true);
    }
    flight->probe.last_fraction = flight->contact.fraction;
    flight->probe.last_piece = flight->contact.piece;
}

static void fly_on(const meeting *at, bw_ticks limit) {
    bw_flight_fly(at->world, at->flight, at->row, at->moment, limit);
}

static void pierce(meeting *at) {
    const bw_pierce settings = bw_bullet_type(&at->world->bullets, at->row)->def.pierce;
    bw_row_edit_cold(&at->world->bullets.rows, at->row)->pierces++;
    enter(at, settings.delay);
    if (settings.keep != 1.0f) {
        change_course(at, at->center, bw_scale(at->velocity, (double)settings.keep));
        fly_on(at, at->world->env.step.end);
    }
}

/// Where the bullet is just clear of the surface, which moves on between the contact and its tick.
static bw_vec clear_of_surface(const meeting *at, bw_vec surface) {
    const bw_flight *const flight = at->flight;
    const bw_contact *const contact = &flight->contact;
    const double radius =
        bw_sweep_radius(&flight->probe.sweep, &at->world->targets.pieces[contact->piece]);
    const double late = (double)(at->moment - flight->leg.start) -
                        contact->fraction * (double)(flight->leg.end - flight->leg.start);
    return bw_add_scaled(
        bw_add_scaled(contact->point, contact->normal, radius + bw_skin(at->center)), surface,
        late * BW_SECONDS_PER_TICK);
}

static void touch_off(meeting *at, bw_vec position, bw_vec velocity) {
    close_passages(at);
    change_course(at, position, velocity);
    bw_record_put(&at->world->bullets.rows.records[at->row], BW_REBOUNDED, true);
}

/// Leaves the surface with a velocity relative to it.
static void rebound(meeting *at, bw_vec relative, bw_vec surface) {
    const bw_vec normal = at->flight->contact.normal;
    touch_off(at, clear_of_surface(at, surface), bw_add(relative, surface));
    // The chord of a whole hop would lie in the surface, so a leg ends at the top of one.
    const bw_type *const type = bw_bullet_type(&at->world->bullets, at->row);
    const double pull = -bw_dot(bw_vec_from(type->def.acceleration), normal);
    const bw_ticks rise = pull > 0.0 ? bw_ticks_from(bw_dot(relative, normal) / pull) : 0;
    const bw_ticks end = at->world->env.step.end;
    fly_on(at, rise > 0 ? bw_earlier(at->moment + rise, end) : end);
}

static void roll_on(meeting *at, bw_vec position, bw_vec relative, bw_vec surface) {
    const bw_vec normal = at->flight->contact.normal;
    touch_off(at, position, bw_add(bw_reject(relative, normal), surface));
    bw_record *const record = &at->world->bullets.rows.records[at->row];
    bw_record_put(record, BW_LANDED, true);
    record->airborne = 0;
    bw_flight_roll(at->world, at->flight, at->row, at->moment, normal, surface);
}

static void bounce(meeting *at, bool lands) {
    bw_rows *const rows = &at->world->bullets.rows;
    const bw_bullet_id id = rows->records[at->row].id;
    const uint32_t seed = bw_mix(bw_mix(bw_mix(at->world->env.seed, id.index), id.generation),
                                 bw_row_edit_cold(rows, at->row)->bounces++);
    const bw_vec surface = surface_velocity(at->world, at->flight);
    const bw_vec relative =
        bw_bounce_velocity(&bw_bullet_type(&at->world->bullets, at->row)->def.bounce,
                           bw_sub(at->velocity, surface), at->flight->contact.normal, seed);
    if (lands) {
        roll_on(at, clear_of_surface(at, surface), relative, surface);
    } else {
        rebound(at, relative, surface);
    }
}

/// A landed bullet meets the ground again. If it was lying there as its leg began, it rolls from
/// that very spot, so that one at rest keeps its bits.
static void settle(meeting *at) {
    const bw_flight *const flight = at->flight;
    const bw_vec surface = surface_velocity(at->world, flight);
    const bw_vec clear = clear_of_surface(at, surface);
    const bw_vec start = flight->probe.sweep.from;
    const bw_vec carried =
        bw_add_scaled(start, surface, bw_seconds_from(at->moment - flight->leg.start));
    const double skins =
        1.0 + bw_dot(bw_sub(carried, clear), flight->contact.normal) / bw_skin(at->center);
    if (flight->mode == BW_MOTION_FREE && skins > 0.25 && skins <= RESTING_GAP) {
        at->moment = flight->leg.start;
        roll_on(at, start, bw_sub(bw_vec_from(flight->departure.velocity), surface), surface);
    } else {
        roll_on(at, clear, bw_sub(at->velocity, surface), surface);
    }
}

static void stick(meeting *at) {
    const bw_targets *const targets = &at->world->targets;
    const bw_flight *const flight = at->flight;
    const uint32_t piece = flight->contact.piece;
    const bw_pose pose = bw_piece_pose(
        targets, piece, bw_sweep_when(&flight->probe.sweep, flight->contact.fraction));
    const bw_vec position = bw_contact_lifted(&flight->contact);
    change_course(at, position, surface_velocity(at->world, flight));
    bw_cold *const cold = bw_row_edit_cold(&at->world->bullets.rows, at->row);
    memset(cold->passages, 0, sizeof cold->passages);
    cold->stuck.offset = bw_vec3_from(bw_to_local(&pose, position));
    cold->stuck.piece = piece;
    cold->stuck.generation = bw_piece_generation(targets, piece);
    bw_record *const record = &at->world->bullets.rows.records[at->row];
    bw_record_put(record, BW_STUCK, true);
    bw_record_put(record, BW_LANDED, false);
    bw_record_put(record, BW_CROWDED, false);
    fly_on(at, at->world->env.step.end);
}

static void redirect(meeting *at) {
    const bw_vec velocity = bw_vec_from(at->flight->impact.velocity);
    const bw_vec surface = surface_velocity(at->world, at->flight);
    if (bw_dot(bw_sub(velocity, surface), at->flight->contact.normal) >= 0.0) {
        rebound(at, bw_sub(velocity, surface), surface);
        return;
    }
    enter(at, BW_FOREVER);
    change_course(at, at->center, velocity);
    fly_on(at, at->world->env.step.end);
}

/// Deals the hit, and returns whether the bullet survives it.
static bool strike(meeting *at) {
    bw_world *const world = at->world;
    const bw_contact *const contact = &at->flight->contact;
    const bw_hit_event *const hit = &at->flight->impact.hit;
    const bw_motion motion = {bw_vec3_from(at->center), hit->velocity};
    world->stats.contacts++;
    bw_hit_deal(&world->targets, &world->events, contact->piece, hit);
    bw_children_trigger(world, at->row, BW_TRIGGER_HIT, at->moment, motion, contact);
    if (hit->outcome == BW_OUTCOME_DIED) {
        bw_bullet_die(world, at->row, at->moment, motion, contact);
        return false;
    }
    if (world->targets.items[hit->target.index].graze_radius > 0.0f) {
        bw_row_edit_cold(&world->bullets.rows, at->row)->grazed = hit->target.generation;
    }
    if (hit->outcome == BW_OUTCOME_PIERCED) {
        pierce(at);
    } else if (hit->outcome == BW_OUTCOME_STUCK) {
        stick(at);
    } else if (hit->outcome == BW_OUTCOME_REDIRECTED) {
        redirect(at);
    } else {
        bounce(at, hit->outcome == BW_OUTCOME_LANDED);
    }
    return true;
}

/// A bullet that is out of rounds spends the rest of the step at its last contact.
static void hold_back(bw_world *world, bw_flight *flight, uint32_t row) {
    const double fraction = bw_max(flight->probe.last_fraction, 0.0);
    meeting at = {world,
                  flight,
                  row,
                  bw_flight_moment(flight, fraction),
                  bw_flight_center(flight, fraction),
                  bw_vec_from(bw_flight_velocity(world, flight, row, fraction))};
    change_course(&at, at.center, at.velocity);
    fly_on(&at, world->env.step.end);
    flight->mode = BW_MOTION_WAITING;
    flight->arrival = flight->departure;
    flight->probe.sweep.to = flight->probe.sweep.from;
    flight->probe.sweep.filter.groups = 0;
    world->stats.waiting++;
}

bool bw_impact_apply(bw_world *world, bw_flight *flight) {
    const uint32_t row = bw_flight_row(world, flight);
    const double fraction = flight->contact.fraction;
    if (!bw_piece_collides(&world->targets, flight->contact.piece)) {
        return true; // An earlier impact of this round has broken it.
    }
    if (flight->contacts++ == world->env.def.max_rounds) {
        hold_back(world, flight, row);
        return true;
    }
    meeting at = {world,
                  flight,
                  row,
                  bw_flight_moment(flight, fraction),
                  bw_flight_center(flight, fraction),
                  bw_vec_from(flight->impact.hit.velocity)};
    bw_flight_progress(world, flight, row, fraction);
    if (flight->is_silent) {
        settle(&at);
        return true;
    }
    if (flight->impact.action == BW_IMPACT_IGNORE) {
        enter(&at, BW_FOREVER);
        return true;
    }
    return strike(&at);
}
