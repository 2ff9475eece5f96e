// Finds the pieces near a sweep, and follows the sweep in the moving frame of each.
#include "collision/sweep.h"

/// A sweep is cut into no more chords than this, whatever BW_CHORD_ERROR asks.
#define MOST_CHORDS 128.0

void bw_search_begin(bw_search *search, const bw_targets *targets, const bw_sweep *sweep) {
    search->targets = targets;
    search->sweep = sweep;
    search->piece = BW_NONE;
    search->tree = NULL;
    const double least = sweep->keeps_clear ? 4.0 * bw_skin(sweep->from) : 0.0;
    bw_bvh_walk_begin(&search->walk, &targets->bvh, targets->nodes, sweep->from, sweep->to,
                      sweep->radius + least);
}

void bw_search_begin_at(bw_search *search, const bw_targets *targets, const bw_sweep *sweep,
                        uint32_t place) {
    search->targets = targets;
    search->sweep = sweep;
    search->piece = BW_NONE;
    search->tree = NULL;
    bw_bvh_walk_begin_at(&search->walk, &targets->bvh, place);
}

/// A point of the world in a piece's frame, at a fraction of the step.
BW_INLINE bw_vec to_piece(const bw_targets *targets, uint32_t index, bw_vec point, double when) {
    const bw_piece *const piece = &targets->pieces[index];
    const bw_quat q = piece->to.rotation;
    if (piece->target == index && q.w == 1.0f && q.x == 0.0f && q.y == 0.0f && q.z == 0.0f &&
        bw_quat_equal(q, piece->from.rotation)) {
        return bw_sub(point, bw_lerp(bw_vec_from(piece->from.position),
                                     bw_vec_from(piece->to.position), when));
    }
    const bw_pose pose = bw_piece_pose(targets, index, when);
    return bw_to_local(&pose, point);
}

/// A sweep's ends relative to a target's moving origin, in the world's axes.
static void relative_ends(const bw_piece *own, const bw_sweep *sweep, bw_vec *from, bw_vec *to) {
    const bw_vec start = bw_vec_from(own->from.position);
    const bw_vec end = bw_vec_from(own->to.position);
    *from = bw_sub(sweep->from, bw_lerp(start, end, sweep->start));
    *to = bw_sub(sweep->to, bw_lerp(start, end, sweep->end));
}

/// How far a path of `length`, within `distance` of an origin, strays from its chord in a frame
/// that turns by `angle`: an eighth of the bound on its second derivative.
static double stray(double length, double distance, double angle) {
    return (2.0 * length + distance * angle) * angle / 8.0;
}

static void enter_compound(bw_search *search, uint32_t target) {
    const bw_sweep *const sweep = search->sweep;
    const bw_piece *const own = &search->targets->pieces[target];
    search->from = to_piece(search->targets, target, sweep->from, sweep->start);
    search->to = to_piece(search->targets, target, sweep->to, sweep->end);
    search->reach = sweep->radius + 8.0 * bw_skin(sweep->from);
    if (own->turn > 0.0f) {
        bw_vec from;
        bw_vec to;
        relative_ends(own, sweep, &from, &to);
        search->reach += stray(bw_length(bw_sub(to, from)), bw_max(bw_length(from), bw_length(to)),
                               (double)own->turn * (sweep->end - sweep->start));
    }
    search->tree = bw_target_tree(search->targets, target);
    if (search->tree != NULL) {
        bw_bvh_walk_begin(&search->parts, &search->tree->bvh, search->tree->nodes, search->from,
                          search->to, search->reach);
    }
}

uint32_t bw_search_target(bw_search *search) {
    const bw_targets *const targets = search->targets;
    uint32_t (*const next)(bw_bvh_walk *) = BW_KERNEL_FOR(targets->simd, bw_bvh_walk_next);
    for (uint32_t i = next(&search->walk); i != BW_NONE; i = next(&search->walk)) {
        const uint32_t target = targets->order[i].index;
        if (bw_index_set_has(&targets->pool.taken, target) &&
            bw_filter_meets(targets, search->sweep->filter, target)) {
            search->tree = NULL;
            if (targets->items[target].part_count > 0) {
                enter_compound(search, target);
            }
            search->piece = target;
            return target;
        }
    }
    return BW_NONE;
}

static bool is_near_part(const bw_search *search, const bw_piece *part) {
    const bw_vec center = bw_vec_from(part->to.position);
    const bw_vec moved = bw_vec_abs(bw_sub(center, bw_vec_from(part->from.position)));
    const double reach = search->reach + (double)part->reach + moved.x + moved.y + moved.z;
    const bw_vec gap = bw_sub(bw_nearest_on_segment(search->from, search->to, center), center);
    return bw_dot(gap, gap) <= reach * reach;
}

/// The next part that a walk through a compound's hierarchy finds, or BW_NONE.
static uint32_t walk_parts(bw_search *search) {
    const uint32_t place = BW_KERNEL_FOR(search->targets->simd, bw_bvh_walk_next)(&search->parts);
    return place != BW_NONE ? search->tree->order[place].index : BW_NONE;
}

uint32_t bw_search_piece(bw_search *search) {
    while (search->piece != BW_NONE) {
        const uint32_t index = search->piece;
        const bw_piece *const piece = &search->targets->pieces[index];
        search->piece = search->tree != NULL ? walk_parts(search) : piece->next;
        if (piece->target == index ? piece->solid.form != BW_FORM_EMPTY
                                   : piece->health > 0.0 && is_near_part(search, piece)) {
            return index;
        }
    }
    return BW_NONE;
}

/// The stretch of a sweep that is tested against a piece, and the chords that it is cut into.
typedef struct stretch {
    double first, last;
    uint32_t chords;
} stretch;

/// Narrows a stretch to where it is within reach of a turning piece, so that a long, fast sweep
/// needs few chords. False if it never is.
static bool cut_for_turning(const bw_targets *targets, const bw_piece *piece, const bw_sweep *sweep,
                            double turn, stretch *part) {
    const bw_piece *const own = &targets->pieces[piece->target];
    bw_vec from;
    bw_vec to;
    relative_ends(own, sweep, &from, &to);
    double reach = (double)piece->reach;
    double slide = 0.0;
    if (piece != own) {
        const bw_vec start = bw_vec_from(piece->from.position);
        const bw_vec end = bw_vec_from(piece->to.position);
        reach += bw_max(bw_length(start), bw_length(end));
        slide = bw_length(bw_sub(end, start));
    }
    reach = bw_min(reach, bw_max(bw_length(from), bw_length(to))) + bw_sweep_radius(sweep, piece);
    double enter = 0.0;
    double leave = 0.0;
    if (!bw_cross_sphere(from, bw_sub(to, from), 1.001 * reach, &enter, &leave)) {
        return false;
    }
    part->first = bw_max(part->first, enter);
    part->last = bw_min(leave, 1.0);
    const double share = part->last - part->first;
    const double error = stray((bw_length(bw_sub(to, from)) + slide) * share, reach,
                               turn * (sweep->end - sweep->start) * share);
    part->chords =
        (uint32_t)bw_clamp(1.0 + sqrt(error / (BW_CHORD_ERROR * reach)), 1.0, MOST_CHORDS);
    return share >= 0.0;
}

BW_INLINE bw_vec local_point(const bw_targets *targets, uint32_t piece, const bw_sweep *sweep,
                             double fraction, bool is_round) {
    const bw_vec point = bw_lerp(sweep->from, sweep->to, fraction);
    const double when = bw_sweep_when(sweep, fraction);
    if (!is_round) {
        return to_piece(targets, piece, point, when);
    }
    const bw_piece *const own = &targets->pieces[piece];
    return bw_sub(point,
                  bw_lerp(bw_vec_from(own->from.position), bw_vec_from(own->to.position), when));
}

static bool sweep_shape(const bw_targets *targets, uint32_t piece, const bw_sweep *sweep,
                        double earliest, bw_contact *contact) {
    const bw_piece *const item = &targets->pieces[piece];
    const bool is_part = item->target != piece;
    // A target's own sphere is swept in the world's axes, however it spins.
    const bool is_round = !is_part && item->solid.form == BW_FORM_ROUND;
    const double turn =
        (double)item->turn + (is_part ? (double)targets->pieces[item->target].turn : 0.0);
    stretch part = {earliest, 1.0, 1};
    if (!is_round && turn > 0.0 && !cut_for_turning(targets, item, sweep, turn, &part)) {
        return false;
    }
    bw_segment segment = {.from = local_point(targets, piece, sweep, part.first, is_round),
                          .radius = bw_sweep_radius(sweep, item),
                          .slop = sweep->has_rebounded ? 4.0 * bw_skin(sweep->from) : 0.0};
    double first = part.first;
    for (uint32_t i = 1; i <= part.chords; i++) {
        const double last =
            i == part.chords ? part.last : part.first + (part.last - part.first) * i / part.chords;
        const bw_vec end = local_point(targets, piece, sweep, last, is_round);
        segment.travel = bw_sub(end, segment.from);
        bw_nearest nearest;
        const double touch =
            bw_solid_touch(targets->meshes, targets->simd, &item->solid, &segment, &nearest);
        if (touch <= 1.0) {
            const double fraction = first + (last - first) * touch;
            bw_pose pose = bw_piece_pose(targets, piece, bw_sweep_when(sweep, fraction));
            pose.rotation = is_round ? (bw_rotation){{0.0, 0.0, 0.0}, 1.0} : pose.rotation;
            *contact = (bw_contact){fraction,
                                    bw_to_world(&pose, nearest.point),
                                    bw_rotate(pose.rotation, nearest.normal),
                                    nearest.distance,
                                    piece,
                                    0};
            return true;
        }
        segment.from = end;
        first = last;
    }
    return false;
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
    const bw_vec from = bw_lerp(sweep->from, sweep->to, earliest);
    *cast = (bw_host_cast){
        .target = bw_piece_target_id(targets, target),
        .target_user_data = targets->pieces[target].user_data,
        .from = bw_vec3_from(carry(targets, target, from, bw_sweep_when(sweep, earliest), 1.0)),
        .to = bw_vec3_from(carry(targets, target, sweep->to, sweep->end, 1.0)),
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
    const double fraction =
        earliest + (1.0 - earliest) * bw_clamp((double)cast->fraction, 0.0, 1.0);
    const double when = bw_sweep_when(sweep, fraction);
    const bw_vec point = carry(targets, target, bw_vec_from(cast->point), 1.0, when);
    const bw_vec tip = carry(targets, target, bw_add(bw_vec_from(cast->point), normal), 1.0, when);
    *contact = (bw_contact){fraction,      point,  bw_sub(tip, point),
                            sweep->radius, target, cast->part_user_data};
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

void bw_sweep_mark(bw_targets *targets, const bw_sweep *sweep) {
    bw_search search;
    bw_search_begin(&search, targets, sweep);
    while (bw_search_target(&search) != BW_NONE) {
        for (uint32_t i = bw_search_piece(&search); i != BW_NONE; i = bw_search_piece(&search)) {
            bw_index_set_add(&targets->marks, i);
        }
    }
}

uint32_t bw_marks_take(bw_targets *targets) {
    const uint32_t piece =
        targets->marks.count > 0 ? bw_index_set_next(&targets->marks, 0) : BW_NONE;
    if (piece != BW_NONE) {
        bw_index_set_remove(&targets->marks, piece);
    }
    return piece;
}

double bw_sweep_graze(const bw_targets *targets, uint32_t target, const bw_sweep *sweep) {
    const double ring = (double)targets->items[target].graze_radius;
    if (ring == 0.0) {
        return BW_MISS;
    }
    bw_vec from;
    bw_vec to;
    relative_ends(&targets->pieces[target], sweep, &from, &to);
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
