// Sweeps the segments of a bullet's course in turn, until something happens on one.
#include "step/flight.h"
#include "step/changes/timers.h"
#include "step/changes/triggers.h"
#include "step/course.h"
#include "step/forecast/observer.h"
#include "step/pairs/burn.h"
#include "step/pairs/meeting.h"

bw_progress bw_progress_of(const bw_bullets *bullets, uint32_t row) {
    const bw_span slice = bullets->env->slice;
    const uint32_t attack = bw_bullet_attack(bullets, row);
    const bw_ticks start =
        bw_later(slice.start, attack != BW_NONE ? bullets->attacks.items[attack].since
                                                : bw_row_anchor(&bullets->rows, row));
    const bool is_newborn =
        bw_bullet_age(bullets, row, start) == 0 && bw_comes_to_life(bullets, row, start);
    return (bw_progress){.since = start,
                         .slot = bullets->rows.records[row].id.index,
                         .is_past = true,
                         .is_newborn = is_newborn};
}

void bw_flight_go_on(const bw_bullets *bullets, bw_flight *flight, bw_sequel sequel) {
    bw_progress *const progress = &flight->progress;
    if (flight->event == BW_FLIGHT_CLASH && sequel == BW_SEQUEL_SAME_COURSE) {
        bw_progress_doze(progress, flight->moment - 1); // As if the other had found it.
        return;
    }
    progress->is_past = flight->event == BW_FLIGHT_SEGMENT_END ||
                        flight->moment <= flight->segment.start || sequel == BW_SEQUEL_NEW_TYPE;
    progress->since = flight->moment;
    progress->dozed = 0;
    progress->has_rung_newborn &= sequel != BW_SEQUEL_NEW_TYPE;
    progress->is_newborn =
        sequel == BW_SEQUEL_NEW_TYPE &&
        bw_comes_to_life(bullets, bw_flight_row(bullets, flight), flight->moment);
}

static void set_event(bw_flight *flight, bw_flight_event event, double fraction) {
    flight->event = event;
    flight->fraction = fraction;
    flight->moment = bw_later(bw_span_moment(flight->segment, fraction), flight->progress.since);
}

/// The fraction of the segment at a moment. An instant is wholly ahead.
static double fraction_at(const bw_flight *flight, bw_ticks moment) {
    return moment <= flight->segment.start ? 0.0 : bw_span_fraction(flight->segment, moment);
}

/// The first fraction that is ahead of a flight and not before a moment, or BW_MISS.
static double fraction_from(const bw_flight *flight, bw_ticks moment) {
    return moment > flight->segment.end ? BW_MISS
                                        : bw_max(fraction_at(flight, moment), flight->first);
}

double bw_flight_earliest(const void *view, uint32_t piece) {
    const bw_flight_view *const of = view;
    const bw_bullets *const bullets = of->in->bullets;
    const bw_flight *const flight = of->flight;
    const bw_targets *const targets = of->in->targets;
    const double first =
        fraction_from(flight, targets->items[targets->pieces[piece].target].safe_until);
    if (bw_passages_first(&bullets->passages, flight->progress.slot) == BW_NONE) {
        return first;
    }
    const uint32_t row = bw_flight_row(bullets, flight);
    const bw_passage *const passage = bw_passage_through(
        &bullets->passages, targets, flight->progress.slot, bw_bullet_type(bullets, row), piece);
    if (passage == NULL) {
        return first;
    }
    return bw_max(fraction_from(flight, bw_bullet_moment(bullets, row, passage->due)), first);
}

void bw_flight_offer(const bw_flight_input *in, bw_flight *flight, const bw_contact *contact) {
    const uint32_t stopped_by =
        bw_bullet_type(in->bullets, bw_flight_row(in->bullets, flight))->def.stopped_by;
    const bool is_sooner =
        flight->event == BW_FLIGHT_CONTACT
            ? bw_probe_prefers(in->targets, stopped_by, contact, &flight->contact)
        : flight->event == BW_FLIGHT_TIMER
            ? bw_span_moment(flight->segment, contact->fraction) < flight->moment
            : contact->fraction <= flight->fraction;
    if (is_sooner && contact->fraction <= flight->last) {
        flight->contact = *contact;
        set_event(flight, BW_FLIGHT_CONTACT, contact->fraction);
    }
}

bool bw_has_open_passage(const bw_passages *passages, const bw_targets *targets, uint32_t slot) {
    uint32_t i = bw_passages_first(passages, slot);
    while (i != BW_NONE && !bw_passage_is(&passages->items[i], targets, BW_PASSAGE_OPEN)) {
        i = passages->items[i].next;
    }
    return i != BW_NONE;
}

/// A fraction soon after the bullet has come out of the wall of a mesh that it is in, or 1.
static double past_wall(const bw_targets *targets, const bw_flight *flight, uint32_t piece) {
    const bw_sweep *const sweep = &flight->sweep;
    const bw_pose poses[] = {bw_piece_pose(targets, piece, sweep->start),
                             bw_piece_pose(targets, piece, sweep->end)};
    const double length =
        bw_length(bw_sub(bw_to_local(&poses[1], sweep->to), bw_to_local(&poses[0], sweep->from)));
    const double skin = bw_skin(bw_flight_center(flight, flight->first));
    const double radius = sweep->radius + (flight->slack + 8.0 * skin);
    // It strides by how deep it is. The least stride grows, so that skimming a long wall takes few.
    double least = radius / 64 + 16.0 * skin;
    double fraction = flight->first + least / length;
    while (fraction < 1.0) {
        const bw_sweep still = bw_sweep_still(sweep, fraction, flight->slack + 8.0 * skin);
        bw_contact contact;
        if (!bw_sweep_piece(targets, piece, &still, 0.0, &contact)) {
            break;
        }
        least *= 1.0625;
        fraction += bw_max(radius - bw_max(contact.distance, 0.0), least) / length;
    }
    return bw_min(fraction, 1.0);
}

/// The moment at which to see which passages have ended, or BW_NEVER if none is open. A straight
/// segment cannot leave a convex shape and come back, so mostly its end will do.
static bw_ticks passage_check(const bw_flight_input *in, const bw_flight *flight,
                              const bw_type *type) {
    const bw_passages *const passages = &in->bullets->passages;
    const bw_ticks now = bw_later(bw_progress_reached(&flight->progress), flight->segment.start);
    bw_ticks moment = BW_NEVER;
    for (uint32_t i = bw_passages_first(passages, flight->progress.slot); i != BW_NONE;
         i = passages->items[i].next) {
        if (!bw_passage_is(&passages->items[i], in->targets, BW_PASSAGE_OPEN)) {
            continue;
        }
        const uint32_t index = passages->items[i].piece;
        const bw_piece *const piece = &in->targets->pieces[index];
        moment = bw_earlier(moment, flight->segment.end);
        if (piece->turn > 0.0f || in->targets->pieces[piece->target].turn > 0.0f) {
            moment = bw_earlier(moment, bw_substep_end(in->bullets->env, now));
        }
        if (type->def.pierce.by_part && piece->solid.form == BW_FORM_SURFACE) {
            moment = bw_earlier(
                moment,
                bw_later(bw_span_moment(flight->segment, past_wall(in->targets, flight, index)),
                         now + 2));
        }
    }
    return moment;
}

static void find_exit(const bw_bullets *bullets, bw_flight *flight, uint32_t row) {
    const bw_world_def *const def = &bullets->env->def;
    const bw_type *const type = bw_bullet_type(bullets, row);
    const uint32_t culling = type->def.culling;
    if (!def->has_bounds || (culling == BW_CULL_NEVER && !type->has_edges)) {
        return;
    }
    const bw_edges *const edges = &type->traits.edges;
    bw_crossing crossing = bw_cross_bounds(def, flight->sweep.from, flight->sweep.to);
    if (crossing.exit < flight->first) {
        crossing = (bw_crossing){BW_MISS, BW_MISS, 0}; // It has left as another type.
    }
    bool is_edge = ((edges->wrap | edges->reflect) >> crossing.side & 1u) != 0 &&
                   (edges->count == BW_UNLIMITED ||
                    bw_row_get_cold(&bullets->rows, row)->edges < edges->count);
    // It may have come in on this very segment, by the tick of its last event.
    const double inside_by = fraction_at(flight, bw_progress_reached(&flight->progress) + 2);
    if (culling == BW_CULL_AFTER_ENTRY && !bw_row_is(&bullets->rows, row, BW_ENTERED)) {
        flight->entry = crossing.entry;
    } else if (crossing.entry > inside_by && culling != BW_CULL_NEVER) {
        crossing.exit = flight->first;
        is_edge = false;
    }
    if (crossing.exit <= flight->fraction && (is_edge || culling != BW_CULL_NEVER)) {
        set_event(flight, is_edge ? BW_FLIGHT_EDGE : BW_FLIGHT_EXIT, crossing.exit);
        flight->index = crossing.side;
    }
}

/// The fraction at which a bullet next grazes a target, or BW_MISS.
static double graze_at(const bw_flight_input *in, const bw_flight *flight, uint32_t target) {
    const bw_targets *const targets = in->targets;
    const bw_passage *const passage =
        bw_passages_find(&in->bullets->passages, targets, flight->progress.slot, target);
    const uint32_t flags = passage != NULL ? passage->flags : 0;
    if (!targets->items[target].grazes_on_entry) {
        return (flags & BW_PASSAGE_GRAZED) != 0 ? BW_MISS
                                                : bw_sweep_graze(targets, target, &flight->sweep);
    }
    const double first = (flags & BW_PASSAGE_OPEN) != 0      ? BW_MISS
                         : (flags & BW_PASSAGE_GRAZING) != 0 ? fraction_from(flight, passage->due)
                         : (flags & BW_PASSAGE_GRAZED) != 0  ? BW_MISS
                                                             : flight->first;
    if (first > 1.0) {
        return BW_MISS;
    }
    const bw_sweep start = bw_sweep_still(&flight->sweep, first, 0.0);
    bw_sweep rest = flight->sweep;
    rest.from = start.from;
    rest.start = start.start;
    rest.velocities[0] = bw_vec3_from(
        bw_lerp(bw_vec_from(rest.velocities[0]), bw_vec_from(rest.velocities[1]), first));
    const double entry =
        bw_sweep_ring(targets, target, (double)targets->items[target].graze_radius, &rest);
    return entry <= 1.0 ? bw_min(first + (1.0 - first) * entry, 1.0) : BW_MISS;
}

static void find_graze(const bw_flight_input *in, bw_flight *flight, const bw_type *type) {
    bw_sweep sweep = flight->sweep;
    sweep.filter.groups &= type->def.hurts;
    bw_search search;
    bw_search_begin(&search, in->targets, &sweep);
    for (uint32_t i = bw_search_target(&search); i != BW_NONE; i = bw_search_target(&search)) {
        const double fraction = in->targets->items[i].graze_radius > 0.0f &&
                                        bw_filter_chooses(in->targets, sweep.filter, i)
                                    ? graze_at(in, flight, i)
                                    : BW_MISS;
        const bool wins_tie = flight->event != BW_FLIGHT_GRAZE || i < flight->contact.piece;
        if (fraction >= flight->first &&
            (fraction < flight->fraction || (fraction == flight->fraction && wins_tie))) {
            flight->contact.piece = i;
            set_event(flight, BW_FLIGHT_GRAZE, fraction);
        }
    }
}

/// Lays a flight's sweep along a segment, and gives it the end of that as its event.
static void lay(bw_flight *flight, bw_course *course, bw_span segment, const bw_sphere ends[2]) {
    flight->segment = segment;
    flight->slack = bw_course_sweep(course, segment, ends, &flight->sweep);
    flight->first = fraction_at(flight, bw_progress_set_out(&flight->progress));
    flight->last = course->is_last && segment.end == course->span.end
                       ? fraction_at(flight, segment.end - BW_OPEN_END)
                       : 1.0;
    flight->entry = BW_MISS;
    flight->index = 0;
    flight->host_is_near = flight->is_exposed = false;
    flight->contact = bw_no_contact();
    set_event(flight, BW_FLIGHT_SEGMENT_END, 1.0);
}

static bool senses(const bw_bullets *bullets, uint32_t row) {
    return bw_bullet_type(bullets, row)->triggered[BW_TRIGGER_NEAR] != 0 ||
           bullets->fields.pool.taken.count > 0;
}

static void find_trigger(const bw_flight_input *in, bw_flight *flight, uint32_t row) {
    const bw_trigger_found found = bw_triggers_find(in->bullets, in->targets, flight, row);
    if (found.fraction <= bw_min(flight->fraction, flight->last)) {
        set_event(flight, found.event, found.fraction);
        flight->index = found.index;
    }
}

/// A landed bullet falls through a gap of a few skins in each substep, and is then put back to
/// roll. If the slice ends before it is down, this finds the ground for it.
static void find_ground(const bw_flight_input *in, bw_flight *flight, bw_probe probe,
                        uint32_t row) {
    const bw_rows *const rows = &in->bullets->rows;
    const bw_ticks length = flight->segment.end - flight->segment.start;
    if ((rows->records[row].flags & BW_ROLLED) != 0 || flight->event != BW_FLIGHT_SEGMENT_END ||
        flight->moment != in->bullets->env->slice.end || length == 0 || length > BW_SUBSTEP) {
        return;
    }
    bw_sweep *const drop = &probe.sweep;
    drop->from = drop->to;
    drop->to = bw_add_scaled(drop->from, bw_vec_from(rows->cold[row].ground),
                             -BW_RESTING_GAP * bw_skin(drop->from));
    drop->start = drop->end;
    drop->filter.groups &= probe.stopped_by;
    bool is_host_near = false;
    bw_contact contact = bw_probe_next(in->targets, &probe, &is_host_near);
    if (contact.piece != BW_NONE) {
        contact.fraction = 1.0;
        bw_flight_offer(in, flight, &contact);
    }
}

/// Finds the first event on a laid segment. Returns whether the flight must stop there.
static bool examine(const bw_flight_input *in, bw_flight *flight, uint32_t row) {
    const bw_type *const type = bw_bullet_type(in->bullets, row);
    if (!bw_is_reachable(bw_vec3_from(flight->sweep.from)) ||
        !bw_is_reachable(bw_vec3_from(flight->sweep.to))) {
        return false;
    }
    const bw_ticks check = passage_check(in, flight, type);
    if (check < flight->segment.end) {
        set_event(flight, BW_FLIGHT_SEGMENT_END, fraction_at(flight, check));
    }
    find_exit(in->bullets, flight, row);
    if (in->targets == NULL) {
        return flight->event != BW_FLIGHT_SEGMENT_END || flight->entry <= 1.0;
    }
    if (in->targets->graze_count > 0 && !flight->progress.skips_grazes) {
        find_graze(in, flight, type);
    }
    if (senses(in->bullets, row)) {
        find_trigger(in, flight, row);
    }
    if (type->groups != 0) {
        const bw_flight_view view = {in, flight};
        const bw_probe probe = {flight->sweep, type->def.stopped_by, bw_flight_earliest, &view,
                                NULL};
        const bw_contact contact =
            bw_probe_next(in->targets, &probe, in->host_casts ? &flight->host_is_near : NULL);
        bw_flight_offer(in, flight, &contact);
        if (flight->sweep.lies) {
            find_ground(in, flight, probe, row);
        }
    }
    if (in->pairs != NULL) {
        bw_flight_find_clash(in, flight);
    }
    const bw_observer *const observer = in->bullets->observer;
    if (observer != NULL && bw_observer_wants(observer, in->bullets->rows.records[row].id)) {
        if (observer->traces) {
            return true;
        }
        const double touch = bw_observer_find(observer, flight);
        if (touch <= bw_min(flight->fraction, flight->last)) {
            set_event(flight, BW_FLIGHT_TOUCH, touch);
        }
    }
    if (in->beams != NULL && type->traits.shootable.group != 0) {
        bw_flight_find_burn(in, flight);
    }
    return flight->event != BW_FLIGHT_SEGMENT_END || check != BW_NEVER || flight->host_is_near ||
           flight->is_exposed || flight->entry <= 1.0;
}

static bool may_be_paced(const bw_bullets *bullets, uint32_t row) {
    bw_forces forces;
    bw_forces_find(&forces, &bullets->fields, bw_bullet_type_id_of(bullets, row));
    return forces.pace > 0.0;
}

/// A stuck bullet hits nothing. It is carried on at each change, and as often as it could come
/// loose.
static void plan_ride(const bw_flight_input *in, bw_flight *flight, bw_course *course,
                      bw_ticks timer) {
    const bw_env *const env = in->bullets->env;
    const bw_rows *const rows = &in->bullets->rows;
    const bw_record *const record = &rows->records[course->row];
    const bw_cold *const cold = &rows->cold[course->row];
    const bw_piece *const piece = &in->targets->pieces[cold->piece];
    bw_span ride = {course->span.start, bw_earlier(env->slice.end, timer)};
    if (!flight->progress.holds_on && bw_has_come_loose(cold, in->targets)) {
        ride.end = ride.start;
    } else if (bw_piece_is_breakable(in->targets, cold->piece) ||
               (record->flags & BW_HEADS_BEAM) != 0 || env->def.has_bounds ||
               may_be_paced(in->bullets, course->row) ||
               (senses(in->bullets, course->row) &&
                (piece->turn > 0.0f || in->targets->pieces[piece->target].turn > 0.0f))) {
        ride.end = bw_earlier(ride.end, bw_substep_end(env, ride.start));
    }
    const bw_ticks expiry = bw_bullet_expiry(in->bullets, course->row);
    ride.end = bw_later(bw_earlier(ride.end, expiry), ride.start);
    const bw_sphere here = bw_course_at(course, ride.start);
    bw_sphere ends[] = {here, here};
    const bool is_sensing = ride.end > ride.start && senses(in->bullets, course->row);
    for (size_t i = 0; is_sensing && i < 2; i++) {
        ends[i].center =
            bw_vec3_from(bw_piece_to_world(in->targets, cold->piece, bw_vec_from(cold->offset),
                                           bw_env_fraction(env, i == 0 ? ride.start : ride.end)));
    }
    lay(flight, course, ride, ends);
    if (is_sensing && bw_is_reachable(ends[0].center) && bw_is_reachable(ends[1].center)) {
        find_trigger(in, flight, course->row);
    }
}

/// Lays the flight along the segments of its course, from the one that it has reached.
static void follow(const bw_flight_input *in, bw_flight *flight, bw_course *course,
                   bw_ticks timer) {
    const double share =
        course->span.end > course->span.start
            ? bw_span_fraction(course->span, bw_progress_reached(&flight->progress))
            : 0.0;
    uint32_t index = bw_min_u32((uint32_t)(share * course->segments), course->segments - 1);
    while (index + 1 < course->segments &&
           bw_course_cut(course, index + 1) <= bw_progress_reached(&flight->progress)) {
        index++;
    }
    bw_sphere ends[2] = {[1] = bw_course_at(course, bw_course_cut(course, index))};
    for (bool goes_on = true; goes_on; index++) {
        const bw_span segment = {bw_course_cut(course, index), bw_course_cut(course, index + 1)};
        ends[0] = ends[1];
        ends[1] = bw_course_at(course, segment.end);
        lay(flight, course, segment, ends);
        goes_on = !(course->sweeps && examine(in, flight, course->row)) && timer > segment.end &&
                  index + 1 < course->segments;
    }
}

void bw_flight_plan(const bw_flight_input *in, bw_flight *flight) {
    const bw_bullets *const bullets = in->bullets;
    const bw_span slice = bullets->env->slice;
    const uint32_t row = bw_flight_row(bullets, flight);
    const bw_ticks timer = bw_next_timer(bullets, row, &flight->progress);
    bw_course course;
    bw_course_open(&course, bullets, row,
                   bw_later(bw_progress_reached(&flight->progress), slice.start));
    if ((bullets->rows.records[row].flags & BW_STUCK) != 0) {
        plan_ride(in, flight, &course, timer);
    } else {
        follow(in, flight, &course, timer);
    }
    if (bw_row_is(&bullets->rows, row, BW_FINISHED)) {
        flight->event = BW_FLIGHT_FALL;
        flight->moment = bw_later(flight->progress.since, in->pairs != NULL ? in->pairs->now : 0);
        flight->fraction = fraction_at(flight, flight->moment);
    } else if (timer <= flight->moment) {
        flight->event = BW_FLIGHT_TIMER;
        flight->fraction = fraction_at(flight, timer);
        flight->moment = timer;
    }
}
