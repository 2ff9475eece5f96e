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
    bool is_round;  ///< The frame is a target's, but keeps the world's axes however that spins.
    bool is_scaled; ///< It has the piece's scale, which may not be 1.
    double first, last;
    uint32_t chords; ///< That the stretch is cut into for the frame's sake.
    bw_segment segment;
} encounter;

/// Narrows a stretch to where it is within reach of a piece that turns or grows, so that a long,
/// fast sweep needs few chords. False if it never is.
static bool cut_for_turning(encounter *e, double turn, double growth) {
    const bw_sweep *const sweep = e->sweep;
    const bw_piece *const piece = &e->targets->pieces[e->piece];
    const bw_piece *const own = &e->targets->pieces[piece->target];
    bw_vec from;
    bw_vec to;
    bw_sweep_relative(own, sweep, &from, &to);
    double reach = bw_piece_reach(e->targets, e->piece);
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
        return false;
    }
    e->first = bw_max(e->first, enter);
    e->last = bw_min(leave, 1.0);
    const double share = e->last - e->first;
    const double error = bw_stray((bw_length(bw_sub(to, from)) + slide) * share, reach,
                                  turn * (sweep->end - sweep->start) * share);
    // A chord keeps one radius, in a frame whose unit is changing.
    const double swelling = radius * growth * (sweep->end - sweep->start) * share;
    const double allowed = BW_CHORD_ERROR * reach;
    e->chords =
        (uint32_t)bw_clamp(1.0 + sqrt(error / allowed) + swelling / allowed, 1.0, MOST_CHORDS);
    return share >= 0.0;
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
    double first = e->first;
    segment->from = local_center(e, first);
    if (segment->is_capsule) {
        segment->arm = local_arm(e, segment->from, first);
    }
    for (uint32_t i = 1; i <= e->chords;) {
        const double cut =
            i == e->chords ? e->last : e->first + (e->last - e->first) * i / e->chords;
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

static void note_offset(const bw_sweep *sweep, bw_contact *contact) {
    if (sweep->half_length > 0.0) {
        contact->offset =
            bw_vec3_from(bw_sub(bw_lerp(sweep->from, sweep->to, contact->fraction),
                                bw_add_scaled(contact->point, contact->normal, contact->distance)));
    }
}

static bool sweep_shape(const bw_targets *targets, uint32_t piece, const bw_sweep *sweep,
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
                   .first = earliest,
                   .last = 1.0,
                   .chords = 1,
                   .segment = {.radius = bw_sweep_radius(sweep, item),
                               .slop = sweep->has_rebounded ? 4.0 * bw_skin(sweep->from) : 0.0,
                               .is_capsule = sweep->half_length > 0.0 && !(is_wall && sweep->lies),
                               .trails_through = sweep->has_rebounded && is_wall && !sweep->lies}};
    const double growth =
        e.is_scaled ? bw_piece_growth(item) + (is_part ? bw_piece_growth(own) : 0.0) : 0.0;
    const double turn =
        e.is_round ? growth : (double)item->turn + (is_part ? (double)own->turn : 0.0);
    if (turn > 0.0 && !cut_for_turning(&e, turn, growth)) {
        return false;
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
    note_offset(sweep, contact);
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
                   .last = 1.0,
                   .chords = 1,
                   .segment = {.radius = sweep->radius, .is_capsule = sweep->half_length > 0.0}};
    bw_nearest nearest;
    return follow_chords(&e, &nearest);
}

/// Carries a point along with a target, from one fraction of the step to another.
static bw_vec carry(const bw_targets *targets, uint32_t target, bw_vec point, double from,
                    double to) {
    const bw_pose before = bw_piece_pose(targets, target, from);
    const bw_pose after = bw_piece_pose(targets, target, to);
    return bw_to_world(&after, bw_to_local(&before, point));
}

bool bw_sweep_ask(const bw_targets *targets, uint32_t target, const bw_sweep *sweep,
                  double earliest, bw_host_cast *cast) {
    // The bounding sphere is no surface to be leaving.
    bw_sweep plain = *sweep;
    plain.has_rebounded = false;
    bw_contact contact;
    if (!sweep_shape(targets, target, &plain, earliest, &contact)) {
        return false;
    }
    // The host sweeps spheres. A capsule's goes from its tail at the start to its tip at the end.
    bw_vec from = bw_lerp(sweep->from, sweep->to, earliest);
    bw_vec to = sweep->to;
    if (sweep->half_length > 0.0) {
        from = bw_sub(from, bw_sweep_arm(sweep, earliest));
        to = bw_add(to, bw_sweep_arm(sweep, 1.0));
    }
    *cast = (bw_host_cast){
        .target = bw_piece_target_id(targets, target),
        .target_user_data = targets->pieces[target].user_data,
        .from = bw_vec3_from(carry(targets, target, from, bw_sweep_when(sweep, earliest), 1.0)),
        .to = bw_vec3_from(carry(targets, target, to, sweep->end, 1.0)),
        .radius = (float)sweep->radius,
    };
    return true;
}

bool bw_sweep_hear(const bw_targets *targets, uint32_t target, const bw_sweep *sweep,
                   double earliest, const bw_host_cast *cast, bw_contact *contact) {
    const bw_vec travel = bw_sub(bw_vec_from(cast->to), bw_vec_from(cast->from));
    if (!cast->hit || !bw_is_sane((double)cast->fraction) || !bw_is_sane_vec3(cast->point) ||
        !bw_is_sane_vec3(cast->normal)) {
        return false;
    }
    const bw_vec backward = bw_unit_or(bw_scale(travel, -1.0), bw_vec_of(1.0, 0.0, 0.0));
    const bw_vec normal = bw_unit_or(bw_vec_from(cast->normal), backward);
    if (sweep->has_rebounded && bw_dot(travel, normal) >= 0.0) {
        return false; // The host's own margins still hold a bullet that has just bounced.
    }
    double share = (double)cast->fraction;
    if (sweep->half_length > 0.0) {
        const double tip = 2.0 * sweep->half_length / bw_length(travel);
        share = share > tip ? (share - tip) / (1.0 - tip) : 0.0;
    }
    const double fraction = earliest + (1.0 - earliest) * bw_clamp(share, 0.0, 1.0);
    const double when = bw_sweep_when(sweep, fraction);
    const bw_vec point = carry(targets, target, bw_vec_from(cast->point), 1.0, when);
    const bw_vec tip = carry(targets, target, bw_add(bw_vec_from(cast->point), normal), 1.0, when);
    *contact = (bw_contact){.fraction = fraction,
                            .point = point,
                            .normal = bw_sub(tip, point),
                            .distance = sweep->radius,
                            .piece = target,
                            .host_part = cast->part_user_data};
    note_offset(sweep, contact);
    return true;
}

bool bw_sweep_piece(const bw_targets *targets, uint32_t piece, const bw_sweep *sweep,
                    double earliest, bw_contact *contact) {
    bw_host *const host = sweep->host;
    if (host == NULL || targets->pieces[piece].solid.kind != BW_SHAPE_HOST ||
        host->hooks->cast == NULL) {
        return sweep_shape(targets, piece, sweep, earliest, contact);
    }
    // A cast that the hook itself makes passes through the host's targets, or it might never end.
    bw_host_cast cast;
    if (host->is_casting || !bw_sweep_ask(targets, piece, sweep, earliest, &cast)) {
        return false;
    }
    bw_host_ask_casts(host, &cast, 1);
    return bw_sweep_hear(targets, piece, sweep, earliest, &cast, contact);
}

bw_contact bw_sweep_first(const bw_targets *targets, const bw_sweep *sweep) {
    bw_contact first = bw_no_contact();
    bw_search search;
    bw_search_begin(&search, targets, sweep);
    while (bw_search_target(&search) != BW_NONE) {
        for (uint32_t i = bw_search_piece(&search); i != BW_NONE; i = bw_search_piece(&search)) {
            bw_contact contact;
            if (bw_sweep_piece(targets, i, sweep, 0.0, &contact) &&
                bw_contact_precedes(&contact, &first)) {
                first = contact;
                search.walk.limit = (float)first.fraction;
            }
        }
    }
    return first;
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
