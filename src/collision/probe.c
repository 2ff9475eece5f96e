// Finds a bullet's contacts in order along its path, once for each passage.
#include "collision/probe.h"

#include <string.h>

/// A key is a piece's index, under a set bit and the low bits of its generation.
#define KEY_INDEX_BITS 21u

static uint32_t key_of(const bw_targets *targets, uint32_t piece) {
    return 0x80000000u | bw_piece_generation(targets, piece) << KEY_INDEX_BITS | piece;
}

static uint32_t passage_key(const bw_targets *targets, uint32_t piece, bool by_part) {
    return key_of(targets, by_part ? piece : targets->pieces[piece].target);
}

/// The fraction from which a probe may hit a piece; above 1 if it may not.
static double earliest_hit(const bw_targets *targets, const bw_probe *probe,
                           const bw_passage *passages, uint32_t piece, bool *is_open) {
    *is_open = false;
    for (int i = 0; i < BW_MAX_PASSAGES && passages[i].key != 0; i++) {
        if (passages[i].key == passage_key(targets, piece, probe->by_part)) {
            *is_open = true;
            if (!(passages[i].due <= probe->last_age)) {
                return BW_MISS;
            }
            const double wait = (double)passages[i].due - (double)probe->first_age;
            return wait > 0.0 ? wait / ((double)probe->last_age - (double)probe->first_age) : 0.0;
        }
    }
    return 0.0;
}

static bool is_new(const bw_targets *targets, const bw_probe *probe, const bw_contact *contact,
                   bool is_open) {
    const uint32_t groups = targets->items[targets->pieces[contact->piece].target].groups;
    if (probe->is_crowded && !is_open && contact->fraction == 0.0 &&
        (groups & probe->stopped_by) == 0) {
        return false;
    }
    const bw_contact last = {.fraction = probe->last_fraction, .piece = probe->last_piece};
    return bw_contact_precedes(&last, contact);
}

bw_contact bw_probe_next(const bw_targets *targets, const bw_probe *probe,
                         const bw_passage *passages, bool skips_hosts) {
    bw_contact first = bw_no_contact();
    bw_search search;
    bw_search_begin(&search, targets, &probe->sweep);
    while (bw_search_target(&search) != BW_NONE) {
        for (uint32_t i = bw_search_piece(&search); i != BW_NONE; i = bw_search_piece(&search)) {
            bool is_open = false;
            const double earliest = earliest_hit(targets, probe, passages, i, &is_open);
            bw_contact contact;
            if (earliest <= 1.0 &&
                !(skips_hosts && targets->pieces[i].solid.kind == BW_SHAPE_HOST) &&
                bw_sweep_piece(targets, i, &probe->sweep, earliest, &contact) &&
                is_new(targets, probe, &contact, is_open) &&
                bw_contact_precedes(&contact, &first)) {
                first = contact;
                search.walk.limit = (float)first.fraction;
            }
        }
    }
    return first;
}

bool bw_sweep_is_eventful(const bw_targets *targets, const bw_sweep *sweep) {
    bw_search search;
    bw_search_begin(&search, targets, sweep);
    for (uint32_t t = bw_search_target(&search); t != BW_NONE; t = bw_search_target(&search)) {
        if (targets->graze_count > 0 && bw_sweep_graze(targets, t, sweep) <= 1.0) {
            return true;
        }
        for (uint32_t i = bw_search_piece(&search); i != BW_NONE; i = bw_search_piece(&search)) {
            bw_contact contact;
            if (bw_sweep_piece(targets, i, sweep, 0.0, &contact)) {
                return true;
            }
        }
    }
    return false;
}

bool bw_sweep_is_near(const bw_targets *targets, const bw_sweep *sweep) {
    bw_search search;
    bw_search_begin(&search, targets, sweep);
    for (uint32_t t = bw_search_target(&search); t != BW_NONE; t = bw_search_target(&search)) {
        // For any other, it is enough to have reached its box.
        const bw_piece *const own = &targets->pieces[t];
        const bool is_simple = targets->items[t].graze_radius == 0.0f &&
                               targets->items[t].part_count == 0 && own->turn == 0.0f &&
                               own->solid.form != BW_FORM_SURFACE &&
                               own->solid.form != BW_FORM_EMPTY;
        bw_contact contact;
        if (!is_simple || bw_sweep_piece(targets, t, sweep, 0.0, &contact)) {
            return true;
        }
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

bool bw_probe_ask(const bw_targets *targets, const bw_probe *probe, const bw_passage *passages,
                  uint32_t target, bw_host_cast *cast, double *start) {
    // The bounding sphere is no surface to be leaving.
    bw_sweep sweep = probe->sweep;
    sweep.has_rebounded = false;
    bool is_open = false;
    *start = earliest_hit(targets, probe, passages, target, &is_open);
    bw_contact contact;
    if (*start > 1.0 || !bw_sweep_piece(targets, target, &sweep, *start, &contact)) {
        return false;
    }
    const bw_vec from = bw_lerp(sweep.from, sweep.to, *start);
    *cast = (bw_host_cast){
        .target = bw_piece_target_id(targets, target),
        .target_user_data = targets->pieces[target].user_data,
        .from = bw_vec3_from(carry(targets, target, from, bw_sweep_when(&sweep, *start), 1.0)),
        .to = bw_vec3_from(carry(targets, target, sweep.to, sweep.end, 1.0)),
        .radius = (float)sweep.radius,
    };
    return true;
}

void bw_probe_hear(const bw_targets *targets, const bw_probe *probe, uint32_t target, double start,
                   const bw_host_cast *cast, bw_contact *first) {
    const bw_vec travel = bw_sub(bw_vec_from(cast->to), bw_vec_from(cast->from));
    if (!cast->hit || !bw_is_sane((double)cast->fraction) || !bw_is_sane_vec3(cast->point) ||
        !bw_is_sane_vec3(cast->normal)) {
        return;
    }
    const bw_vec backward = bw_unit_or(bw_scale(travel, -1.0), bw_vec_of(1.0, 0.0, 0.0));
    const bw_vec normal = bw_unit_or(bw_vec_from(cast->normal), backward);
    if (probe->sweep.has_rebounded && bw_dot(travel, normal) >= 0.0) {
        return; // The host's own margins still hold a bullet that has just bounced.
    }
    const double fraction = start + (1.0 - start) * bw_clamp((double)cast->fraction, 0.0, 1.0);
    const double when = bw_sweep_when(&probe->sweep, fraction);
    const bw_vec point = carry(targets, target, bw_vec_from(cast->point), 1.0, when);
    const bw_vec tip = carry(targets, target, bw_add(bw_vec_from(cast->point), normal), 1.0, when);
    const bw_contact contact = {
        fraction, point, bw_sub(tip, point), probe->sweep.radius, target, cast->part_user_data};
    if (is_new(targets, probe, &contact, start > 0.0) && bw_contact_precedes(&contact, first)) {
        *first = contact;
    }
}

bool bw_passages_open(const bw_targets *targets, bw_passage *passages, uint32_t piece, bool by_part,
                      float due) {
    const uint32_t key = passage_key(targets, piece, by_part);
    size_t place = 0;
    while (place + 1 < BW_MAX_PASSAGES && passages[place].key != 0 && passages[place].key != key) {
        place++;
    }
    const bool forgets = passages[place].key != 0 && passages[place].key != key;
    memmove(passages + 1, passages, place * sizeof(bw_passage));
    passages[0] = (bw_passage){key, due};
    return forgets;
}

/// How far a point is outside what a passage through a piece lasts for.
static double distance_from(const bw_targets *targets, uint32_t index, bool by_part, bw_vec point,
                            double when) {
    const bw_piece *const piece = &targets->pieces[index];
    const bw_target *const target = &targets->items[piece->target];
    const bw_pose pose = bw_piece_pose(targets, index, when);
    const bw_vec local = bw_to_local(&pose, point);
    if (!by_part && target->part_count > 0) {
        return bw_length(bw_sub(local, bw_vec_from(target->center))) - (double)target->radius;
    }
    if (piece->solid.form == BW_FORM_SURFACE) {
        const bw_extent extent = bw_solid_extent(targets->meshes, &piece->solid);
        return bw_length(bw_sub(local, extent.center)) - extent.radius;
    }
    return bw_solid_nearest(&piece->solid, local).distance;
}

bool bw_passages_close(const bw_targets *targets, bw_passage *passages, bool by_part, bw_vec center,
                       double radius, double when) {
    int kept = 0;
    for (int i = 0; i < BW_MAX_PASSAGES && passages[i].key != 0; i++) {
        const bw_passage passage = passages[i];
        const uint32_t piece = passage.key % (1u << KEY_INDEX_BITS);
        passages[i] = (bw_passage){0, 0.0f};
        if (bw_piece_generation(targets, piece) != 0 && key_of(targets, piece) == passage.key &&
            distance_from(targets, piece, by_part, center, when) <=
                radius + 4.0 * bw_skin(center)) {
            passages[kept++] = passage;
        }
    }
    return kept > 0;
}
