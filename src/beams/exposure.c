// Halves the time of an exposure wherever its outcome is in doubt. The recursion is no deeper than
// MOST_HALVINGS.
#include "beams/exposure.h"
#include "collision/shapes/geometry.h"

// A stretch of time is halved until the two move against each other by these shares of their size:
// the first if they may meet or part in it, and the second if they touch at both of its ends.
#define FINE_SHARE (1.0 / 4096)
#define COARSE_SHARE (1.0 / 8)
/// The share of a substep to which a change is timed, and within which a wall may pass unseen.
#define LONGEST_DOUBT (1.0 / 256)
#define MOST_HALVINGS 32u
/// Once a beam and a target have taken this many samples in a substep, they get FEW_HALVINGS.
#define MANY_SAMPLES 1024u
#define FEW_HALVINGS 8u

typedef enum touch { TOUCH_NONE, TOUCH_SHIELDED, TOUCH_BURNING } touch;

/// A beam and a target at one fraction of the step.
typedef struct sample {
    double fraction;
    touch touch;
    double reached; ///< The fraction of the line at which it meets the target...
    uint32_t wall;  ///< ...and the piece that shields that...
    bw_burn *burn;  ///< ...or what it adds to, if it burns.
} sample;

double bw_exposure_cover(const bw_exposure *e, double first, double last, bw_polyline *line) {
    if (bw_beam_is_curved(e->beam) && e->hitbox != NULL) {
        bw_track_line(&e->beam->track, (bw_instant){e->step, e->laid}, e->beam->def.tail, line);
        return 0.0;
    }
    if (bw_beam_is_curved(e->beam)) {
        const double seconds = e->beam->def.tail + (last - first) * bw_span_seconds(e->step);
        bw_track_line(&e->beam->track, (bw_instant){e->step, last}, seconds, line);
        return 0.0;
    }
    bw_beam_reach(e->beams, e->beam, e->targets, (bw_instant){e->step, 0.5 * (first + last)}, line);
    return 0.5 * (last - first) * e->beam_travel;
}

/// Whether a piece is among those that the beam is being tested against.
static bool is_burnt(const bw_exposure *e, uint32_t piece) {
    return !e->is_ring && (e->piece != BW_NONE ? piece == e->piece
                                               : e->targets->pieces[piece].target == e->target &&
                                                     (bw_piece_groups(e->targets, piece) &
                                                      e->beam->def.hurts) != 0);
}

static bw_contact contact_with_hitbox(const bw_sweep *hitbox, const bw_sweep *sweep) {
    const double along = (sweep->start - hitbox->start) / (hitbox->end - hitbox->start);
    const bw_vec center = bw_lerp(hitbox->from, hitbox->to, along);
    const bw_vec arm = hitbox->half_length > 0.0 ? bw_sweep_arm(hitbox, along) : bw_vec_of(0, 0, 0);
    const bw_vec ends[] = {bw_sub(center, arm), bw_add(center, arm)};
    const bw_segment ray = {
        .from = sweep->from, .travel = bw_sub(sweep->to, sweep->from), .radius = sweep->radius};
    bw_contact contact = bw_no_contact();
    const double fraction =
        bw_sweep_distance(hitbox, along, ray.from) <= hitbox->radius + ray.radius
            ? 0.0
            : bw_enter_capsule(&ray, ends[0], ends[1], hitbox->radius);
    if (fraction <= 1.0) {
        const bw_vec reached = bw_add_scaled(ray.from, ray.travel, fraction);
        const bw_vec nearest = bw_nearest_on_segment(ends[0], ends[1], reached);
        contact.fraction = fraction;
        contact.normal = bw_unit_or(bw_sub(reached, nearest),
                                    bw_unit_or(bw_scale(ray.travel, -1.0), bw_vec_of(1, 0, 0)));
        contact.point = bw_add_scaled(nearest, contact.normal, hitbox->radius);
        contact.piece = 0;
    }
    return contact;
}

static bw_contact contact_on(const bw_exposure *e, const bw_sweep *sweep) {
    if (e->hitbox != NULL) {
        return contact_with_hitbox(e->hitbox, sweep);
    }
    bw_contact first = bw_no_contact();
    if (e->is_ring) {
        first.fraction = bw_sweep_ring(e->targets, e->target,
                                       (double)e->targets->items[e->target].graze_radius, sweep);
        first.piece = first.fraction <= 1.0 ? e->target : BW_NONE;
        return first;
    }
    bw_search search;
    bw_search_begin_at(&search, e->targets, sweep, e->targets->places[e->target]);
    if (bw_search_target(&search) == BW_NONE) {
        return first;
    }
    if (e->piece != BW_NONE) {
        (void)bw_sweep_piece(e->targets, e->piece, sweep, 0.0, &first);
        return first;
    }
    for (uint32_t i = bw_search_piece(&search); i != BW_NONE; i = bw_search_piece(&search)) {
        bw_contact contact;
        if (bw_sweep_piece(e->targets, i, sweep, 0.0, &contact) &&
            bw_contact_precedes(&contact, &first)) {
            first = contact;
        }
    }
    return first;
}

/// The first contact with the target along a line that is `margin` thicker than the beam, if the
/// target is vulnerable by the fraction `exposed`.
static bw_contact first_contact(const bw_exposure *e, const bw_polyline *line, double fraction,
                                double margin, double exposed) {
    bw_contact first = bw_no_contact();
    for (uint32_t i = 0; i + 1 < line->count && first.piece == BW_NONE; i++) {
        bw_sweep sweep = bw_beam_segment(e->beams, e->beam, line, i, fraction, e->beam->def.hurts);
        sweep.radius += margin;
        bw_spare_invulnerable(&sweep, (bw_instant){e->step, exposed});
        first = contact_on(e, &sweep);
    }
    return first;
}

static bw_burn *burn_on(bw_exposure *e, uint32_t piece) {
    bw_burn *burn = e->own_burns;
    while (burn < e->burns_end && burn->piece != piece) {
        burn++;
    }
    if (burn == e->burns_end) {
        *e->burns_end++ = (bw_burn){.fraction = BW_MISS, .piece = piece, .is_ring = e->is_ring};
    }
    return burn;
}

static sample sample_at(bw_exposure *e, double fraction) {
    bw_polyline line;
    (void)bw_exposure_cover(e, fraction, fraction, &line);
    e->samples++;
    const bw_contact contact = first_contact(e, &line, fraction, 0.0, fraction);
    if (contact.piece == BW_NONE) {
        return (sample){fraction, TOUCH_NONE, 0.0, BW_NONE, NULL};
    }
    const bw_contact wall =
        bw_beam_wall(e->beams, e->beam, e->targets, &line, (bw_instant){e->step, fraction});
    if (wall.fraction < contact.fraction) {
        return (sample){fraction, TOUCH_SHIELDED, contact.fraction, wall.piece, NULL};
    }
    bw_burn *const burn = burn_on(e, contact.piece);
    if (fraction < burn->fraction) {
        burn->point = bw_vec3_from(contact.point);
        burn->normal = bw_vec3_from(contact.normal);
        burn->fraction = fraction;
    }
    burn->last = bw_max(burn->last, fraction);
    return (sample){fraction, TOUCH_BURNING, contact.fraction, BW_NONE, burn};
}

bool bw_exposure_may_touch(const bw_exposure *e, double first, double last) {
    bw_polyline line;
    const double margin =
        bw_exposure_cover(e, first, last, &line) + 0.5 * (last - first) * e->target_travel;
    return first_contact(e, &line, 0.5 * (first + last), margin, last).piece != BW_NONE;
}

/// Whether a shadow may begin and end, or end and begin, between two samples that agree.
static bool may_flicker(const bw_exposure *e, sample first, sample last) {
    const double travel = e->beam_travel + e->wall_travel;
    if (travel == 0.0 || e->beam->def.stopped_by == 0 || bw_beam_is_curved(e->beam)) {
        return false;
    }
    if (first.touch == TOUCH_SHIELDED) {
        const bw_piece *const wall = &e->targets->pieces[first.wall];
        return first.wall != last.wall || wall->solid.form == BW_FORM_SURFACE ||
               wall->solid.kind == BW_SHAPE_HOST ||
               e->targets->pieces[wall->target].turn + wall->turn > 0.0f;
    }
    bw_polyline line;
    const double middle = 0.5 * (first.fraction + last.fraction);
    (void)bw_exposure_cover(e, middle, middle, &line);
    line.points[1] = bw_lerp(line.points[0], line.points[1], bw_max(first.reached, last.reached));
    bw_sweep sweep = bw_beam_segment(e->beams, e->beam, &line, 0, middle, e->beam->def.stopped_by);
    sweep.radius += (middle - first.fraction) * travel;
    bw_search search;
    bw_search_begin(&search, e->targets, &sweep);
    while (bw_search_target(&search) != BW_NONE) {
        for (uint32_t i = bw_search_piece(&search); i != BW_NONE; i = bw_search_piece(&search)) {
            bw_contact contact;
            if (!is_burnt(e, i) && bw_sweep_piece(e->targets, i, &sweep, 0.0, &contact)) {
                return true;
            }
        }
    }
    return false;
}

static bool is_in_doubt(const bw_exposure *e, sample first, sample last) {
    const double share = last.fraction - first.fraction;
    const double travel = share * (e->beam_travel + e->target_travel);
    if (first.touch != last.touch || first.burn != last.burn) {
        return travel > FINE_SHARE * e->size || share > e->least_share;
    }
    if (first.touch != TOUCH_NONE) {
        return travel > COARSE_SHARE * e->size ||
               (share > e->least_share && may_flicker(e, first, last));
    }
    return travel > FINE_SHARE * e->size && bw_exposure_may_touch(e, first.fraction, last.fraction);
}

static void add_up(bw_exposure *e, sample first, sample last, uint32_t halvings) {
    const uint32_t most = e->samples < MANY_SAMPLES ? MOST_HALVINGS : FEW_HALVINGS;
    if (halvings < most && is_in_doubt(e, first, last)) {
        const sample middle = sample_at(e, 0.5 * (first.fraction + last.fraction));
        add_up(e, first, middle, halvings + 1);
        add_up(e, middle, last, halvings + 1);
        return;
    }
    const double half = 0.5 * (last.fraction - first.fraction);
    if (first.burn != NULL) {
        first.burn->share += half;
    }
    if (last.burn != NULL) {
        last.burn->share += half;
    }
}

double bw_target_travel(const bw_targets *targets, uint32_t target, double reach) {
    const bw_piece *const pieces = targets->pieces;
    const bw_motion_bound own = bw_piece_motion_bound(&pieces[target]);
    double part_travel = 0.0;
    for (uint32_t i = pieces[target].next; i != BW_NONE; i = pieces[i].next) {
        const bw_motion_bound part = bw_piece_motion_bound(&pieces[i]);
        part_travel = bw_max(part_travel, part.travel + part.turn * (double)pieces[i].reach);
    }
    return own.travel + own.turn * reach + part_travel * bw_largest_scale(&pieces[target]);
}

void bw_exposure_find_walls(bw_exposure *e) {
    if (e->beam->def.stopped_by == 0) {
        return;
    }
    const bw_polyline *const line = &e->line;
    const double margin = e->margin;
    bw_sweep sweep = bw_beam_segment(e->beams, e->beam, line, 0, 0.0, e->beam->def.stopped_by);
    sweep.radius += margin;
    bw_search search;
    bw_search_begin(&search, e->targets, &sweep);
    for (uint32_t t = bw_search_target(&search); t != BW_NONE; t = bw_search_target(&search)) {
        const bw_target *const item = &e->targets->items[t];
        const bw_vec origin = bw_vec_from(e->targets->pieces[t].to.position);
        const double farthest =
            bw_length(bw_sub(origin, line->points[0])) + (double)e->beam->def.length + margin;
        e->wall_travel = bw_max(
            e->wall_travel,
            bw_target_travel(
                e->targets, t,
                bw_min(bw_length(bw_vec_from(item->center)) + (double)item->radius, farthest)));
    }
}

static bw_motion_bound stride_of(const bw_beam *beam, const bw_targets *targets, bw_span step,
                                 bw_span part) {
    const double seconds = bw_span_seconds(step);
    if (bw_beam_is_curved(beam)) {
        return (bw_motion_bound){bw_track_speed(&beam->track) * seconds, 0.0};
    }
    bw_motion_bound stride =
        bw_mount_motion_bound(&beam->mount, targets, step, bw_vec_from(beam->muzzle.position));
    stride.turn += fabs(beam->def.turn) * seconds;
    if (bw_route_exists(&beam->route)) {
        // A route that jumps has no greatest speed, and may be its whole way from where it is
        // halfway through the time.
        const bw_route_bound way = bw_route_bound_over(targets->routes, &beam->route, part);
        const double leap = 2.0 * way.distance / bw_span_seconds(part);
        stride.travel += seconds * (bw_is_sane(way.speed) ? way.speed : leap);
    }
    return stride;
}

bool bw_exposure_open(bw_exposure *e, const bw_beams *beams, const bw_beam *beam,
                      const bw_targets *targets, bw_span step, bw_span part) {
    const bw_span burning = bw_beam_burning(beam);
    const double first = bw_span_fraction(step, bw_later(burning.start, part.start));
    const double last = bw_span_fraction(step, bw_earlier(burning.end, part.end));
    if (first >= last) {
        return false;
    }
    *e = (bw_exposure){.beams = beams,
                       .beam = beam,
                       .targets = targets,
                       .step = step,
                       .stride = stride_of(beam, targets, step, bw_span_overlap(burning, part)),
                       .target = BW_NONE,
                       .piece = BW_NONE,
                       .least_share = LONGEST_DOUBT * (last - first),
                       .first = first,
                       .last = last};
    // However far it turns, its tip strays by no more than twice its length.
    e->beam_travel =
        e->stride.travel + bw_min(e->stride.turn, 4.0 / (last - first)) * (double)beam->def.length;
    e->margin = bw_exposure_cover(e, first, last, &e->line);
    e->extent = e->margin;
    for (uint32_t i = 1; i < e->line.count; i++) {
        e->extent += bw_length(bw_sub(e->line.points[i], e->line.points[i - 1]));
    }
    return true;
}

void bw_exposure_meet_hitbox(bw_exposure *e, const bw_sweep *hitbox, double swing, double laid) {
    const double reach = hitbox->radius + hitbox->half_length + (double)e->beam->def.radius;
    const double apart = bw_max(bw_length(bw_sub(hitbox->from, e->line.points[0])),
                                bw_length(bw_sub(hitbox->to, e->line.points[0])));
    const double arm = bw_min((double)e->beam->def.length, apart + reach + e->stride.travel);
    e->hitbox = hitbox;
    e->laid = laid;
    e->size = reach;
    e->target_travel =
        (bw_length(bw_sub(hitbox->to, hitbox->from)) + swing) / (hitbox->end - hitbox->start);
    e->beam_travel = bw_beam_is_curved(e->beam) ? 0.0 : e->stride.travel + e->stride.turn * arm;
}

void bw_exposure_measure(bw_exposure *e) {
    e->samples = 0;
    e->own_burns = e->burns_end;
    const sample start = sample_at(e, e->first);
    add_up(e, start, sample_at(e, e->last), 0);
}
