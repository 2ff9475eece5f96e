// Follows a sweep in the moving frame of a piece.
#include "collision/sweep.h"

/// A sweep is cut into no more chords than this, whatever BW_CHORD_ERROR asks.
#define MOST_CHORDS 128.0
/// The radians that a capsule turns by in one chord. Its ends then stray by BW_CHORD_ERROR.
#define CHORD_TURN 0.02

/// A solid in the frame of a piece, and the stretch of a sweep that is tested against it.
typedef struct encounter {
    const bw_targets *targets;
    const bw_sweep *sweep;
    const bw_solid *solid;
    uint32_t piece;
    bool is_round;      ///< The frame is a target's, but keeps the world's axes however that spins.
    bool is_scaled;     ///< It has the piece's scale, which may not be 1.
    bw_sweep_legs legs; ///< That the stretch is cut into for the frame's sake.
    bw_segment segment;
} encounter;

bw_sweep_legs bw_sweep_cut(const bw_targets *targets, uint32_t index, const bw_sweep *sweep,
                           double earliest, bw_bending bending) {
    const bw_piece *const piece = &targets->pieces[index];
    const bw_piece *const own = &targets->pieces[piece->target];
    bw_vec from;
    bw_vec to;
    bw_sweep_relative(own, sweep, &from, &to);
    double reach = bw_piece_reach(targets, index);
    double slide = 0.0;
    if (piece != own) {
        const bw_vec start = bw_scale(bw_vec_from(piece->from.position), bw_largest_scale(own));
        const bw_vec end = bw_scale(bw_vec_from(piece->to.position), bw_largest_scale(own));
        reach += bw_max(bw_length(start), bw_length(end));
        slide = bw_length(bw_sub(end, start));
    }
    const double radius = bw_sweep_radius(sweep, piece);
    reach = bw_min(reach, bw_max(bw_length(from), bw_length(to))) + radius + sweep->half_length;
    double enter = 0.0;
    double leave = 0.0;
    if (!bw_cross_sphere(from, bw_sub(to, from), 1.001 * reach, &enter, &leave)) {
        return (bw_sweep_legs){.count = 0};
    }
    const bw_sweep_leg whole = {bw_max(earliest, enter), bw_min(leave, 1.0)};
    const double share = whole.last - whole.first;
    const double error = bw_stray((bw_length(bw_sub(to, from)) + slide) * share, reach,
                                  bending.turn * (sweep->end - sweep->start) * share);
    // A chord keeps one radius, in a frame whose unit is changing.
    const double swelling = radius * bending.growth * (sweep->end - sweep->start) * share;
    const double allowed = bending.error * reach;
    const double count =
        bw_clamp(1.0 + sqrt(error / allowed) + swelling / allowed, 1.0, MOST_CHORDS);
    return (bw_sweep_legs){whole, share >= 0.0 ? (uint32_t)count : 0};
}

/// The fraction up to which a capsule's ends go straight enough, from `first` on.
static double end_of_swing(const bw_sweep *sweep, double first) {
    const bw_vec start = bw_vec_from(sweep->velocities[0]);
    const bw_vec change = bw_sub(bw_vec_from(sweep->velocities[1]), start);
    const bw_vec velocity = bw_add_scaled(start, change, first);
    // A change of speed makes a turn uneven, so the two are bounded together.
    const double speed = bw_length(velocity);
    const double bend = bw_length(bw_cross(velocity, change)) * bw_length(change);
    return bend > 0.0 ? first + bw_max(CHORD_TURN * speed * sqrt(speed / bend), 1e-12) : HUGE_VAL;
}

BW_INLINE double scale_at(const encounter *e, double fraction) {
    return e->is_scaled ? bw_piece_scale(e->targets, e->piece, bw_sweep_when(e->sweep, fraction))
                        : 1.0;
}

BW_INLINE bw_vec to_frame(const encounter *e, bw_vec point, double fraction) {
    const double when = bw_sweep_when(e->sweep, fraction);
    if (!e->is_round) {
        return bw_sweep_to_piece(e->targets, e->piece, point, when);
    }
    const bw_vec offset = bw_sub(point, bw_target_origin(&e->targets->pieces[e->piece], when));
    return e->is_scaled ? bw_scale(offset, 1.0 / scale_at(e, fraction)) : offset;
}

BW_INLINE bw_vec local_center(const encounter *e, double fraction) {
    return to_frame(e, bw_lerp(e->sweep->from, e->sweep->to, fraction), fraction);
}

static bw_vec local_arm(const encounter *e, bw_vec center, double fraction) {
    const bw_vec tip =
        bw_add(bw_lerp(e->sweep->from, e->sweep->to, fraction), bw_sweep_arm(e->sweep, fraction));
    return bw_sub(to_frame(e, tip, fraction), center);
}

/// Takes the segment from chord to chord, and returns the fraction of the sweep at which it first
/// touches; or BW_MISS.
BW_INLINE double follow_chords(encounter *e, bw_nearest *nearest) {
    bw_segment *const segment = &e->segment;
    const double radius = segment->radius;
    const double slop = segment->slop;
    double first = e->legs.whole.first;
    segment->from = local_center(e, first);
    if (segment->is_capsule) {
        segment->arm = local_arm(e, segment->from, first);
    }
    for (uint32_t i = 0; i < e->legs.count;) {
        const double cut = bw_sweep_leg_at(e->legs, i).last;
        const double last = segment->is_capsule ? bw_min(end_of_swing(e->sweep, first), cut) : cut;
        const bw_vec end = local_center(e, last);
        i += last < cut ? 0 : 1;
        segment->travel = bw_sub(end, segment->from);
        if (segment->is_capsule) {
            // One that turns straight back keeps its axis.
            const bw_vec arm = local_arm(e, end, last);
            segment->swing =
                bw_sub(bw_scale(arm, bw_dot(arm, segment->arm) < 0.0 ? -1.0 : 1.0), segment->arm);
        }
        if (e->is_scaled) {
            // With the greater radius, one that lies on the piece would seem to sink into it.
            segment->radius = radius / bw_max(scale_at(e, first), scale_at(e, last));
            segment->slop = slop / scale_at(e, first);
        }
        const double touch =
            bw_solid_touch(e->targets->meshes, e->targets->simd, e->solid, segment, nearest);
        if (touch <= 1.0) {
            return first + (last - first) * touch;
        }
        segment->from = end;
        segment->arm = bw_add(segment->arm, segment->swing);
        first = last;
    }
    return BW_MISS;
}

void bw_contact_note_offset(bw_contact *contact, const bw_sweep *sweep) {
    if (sweep->half_length > 0.0) {
        contact->offset =
            bw_vec3_from(bw_sub(bw_lerp(sweep->from, sweep->to, contact->fraction),
                                bw_add_scaled(contact->point, contact->normal, contact->distance)));
    }
}

bool bw_sweep_shape(const bw_targets *targets, uint32_t piece, const bw_sweep *sweep,
                    double earliest, bw_contact *contact) {
    const bw_piece *const item = &targets->pieces[piece];
    const bw_piece *const own = &targets->pieces[item->target];
    const bool is_part = item != own;
    const bool is_wall = (bw_piece_groups(targets, piece) & sweep->walls) != 0;
    encounter e = {.targets = targets,
                   .sweep = sweep,
                   .solid = &item->solid,
                   .piece = piece,
                   .is_round = !is_part && (item->solid.form == BW_FORM_ROUND ||
                                            item->solid.kind == BW_SHAPE_SPHERE),
                   .is_scaled = !bw_piece_is_unscaled(item) || !bw_piece_is_unscaled(own),
                   .legs = {{earliest, 1.0}, 1},
                   .segment = {.radius = bw_sweep_radius(sweep, item),
                               .slop = sweep->has_rebounded ? 4.0 * bw_skin(sweep->from) : 0.0,
                               .is_capsule = sweep->half_length > 0.0 && !(is_wall && sweep->lies),
                               .trails_through = sweep->has_rebounded && is_wall && !sweep->lies}};
    const double growth =
        e.is_scaled ? bw_piece_growth(item) + (is_part ? bw_piece_growth(own) : 0.0) : 0.0;
    const double turn =
        e.is_round ? growth : (double)item->turn + (is_part ? (double)own->turn : 0.0);
    if (turn > 0.0) {
        e.legs = bw_sweep_cut(targets, piece, sweep, earliest,
                              (bw_bending){turn, growth, BW_CHORD_ERROR});
        if (e.legs.count == 0) {
            return false;
        }
    }
    bw_nearest nearest;
    const double fraction = follow_chords(&e, &nearest);
    if (fraction == BW_MISS) {
        return false;
    }
    const double scale = scale_at(&e, fraction);
    bw_pose pose = bw_piece_pose(targets, piece, bw_sweep_when(sweep, fraction));
    pose.rotation = e.is_round ? (bw_rotation){{0.0, 0.0, 0.0}, 1.0} : pose.rotation;
    *contact = (bw_contact){.fraction = fraction,
                            .point = bw_to_world(&pose, bw_scale(nearest.point, scale)),
                            .normal = bw_rotate(pose.rotation, nearest.normal),
                            .distance = nearest.distance * scale,
                            .piece = piece};
    bw_contact_note_offset(contact, sweep);
    return true;
}

double bw_sweep_ring(const bw_targets *targets, uint32_t target, double ring,
                     const bw_sweep *sweep) {
    const bw_solid solid = {.kind = BW_SHAPE_SPHERE, .form = BW_FORM_ROUND, .radius = (float)ring};
    encounter e = {.targets = targets,
                   .sweep = sweep,
                   .solid = &solid,
                   .piece = target,
                   .is_round = true,
                   .legs = {{0.0, 1.0}, 1},
                   .segment = {.radius = sweep->radius, .is_capsule = sweep->half_length > 0.0}};
    bw_nearest nearest;
    return follow_chords(&e, &nearest);
}

/// A capsule leaves a ring where it would enter it backward.
static double graze_capsule(const bw_targets *targets, uint32_t target, double ring,
                            const bw_sweep *sweep) {
    const bw_piece *const own = &targets->pieces[target];
    const double radius = ring + sweep->radius;
    const double last = bw_sweep_distance(sweep, 1.0, bw_target_origin(own, sweep->end));
    if (last <= radius) {
        return BW_MISS;
    }
    const bw_sweep back = {.from = sweep->to,
                           .to = sweep->from,
                           .radius = sweep->radius,
                           .start = sweep->end,
                           .end = sweep->start,
                           .half_length = sweep->half_length,
                           .velocities = {sweep->velocities[1], sweep->velocities[0]}};
    const double entry = bw_sweep_ring(targets, target, ring, &back);
    if (entry <= 1.0) {
        return 1.0 - entry;
    }
    // It may have ended the last sweep just inside, with a heading that was rounded differently.
    const double first = bw_sweep_distance(sweep, 0.0, bw_target_origin(own, sweep->start));
    return first < last && first <= radius + BW_HEADING_ERROR * sweep->half_length ? 0.0 : BW_MISS;
}

double bw_sweep_graze(const bw_targets *targets, uint32_t target, const bw_sweep *sweep) {
    const double ring = (double)targets->items[target].graze_radius;
    if (ring == 0.0) {
        return BW_MISS;
    }
    if (sweep->half_length > 0.0) {
        return graze_capsule(targets, target, ring, sweep);
    }
    bw_vec from;
    bw_vec to;
    bw_sweep_relative(&targets->pieces[target], sweep, &from, &to);
    // Whether the ends are inside is decided the same way in this step and the next, so that one
    // exit is never seen twice or not at all.
    const double radius = ring + sweep->radius;
    double enter = 0.0;
    double leave = 0.0;
    const bool crosses = bw_cross_sphere(from, bw_sub(to, from), radius, &enter, &leave);
    const bool was_inside = bw_dot(from, from) <= radius * radius ||
                            (crosses && enter + leave > 0.0 && enter + leave < 2.0);
    return was_inside && bw_dot(to, to) > radius * radius ? bw_clamp(leave, 0.0, 1.0) : BW_MISS;
}
