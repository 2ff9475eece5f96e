// Finds the targets and the pieces that are near a sweep, and its first contact with those.
#include "collision/asking.h"

static void open_search(bw_search *search, const bw_targets *targets, const bw_sweep *sweep) {
    search->targets = targets;
    search->sweep = sweep;
    search->skipped = NULL;
    search->piece = BW_NONE;
    search->tree = NULL;
}

void bw_search_begin(bw_search *search, const bw_targets *targets, const bw_sweep *sweep) {
    open_search(search, targets, sweep);
    const double least =
        sweep->keeps_clear || sweep->half_length > 0.0 ? 4.0 * bw_skin(sweep->from) : 0.0;
    bw_bvh_walk_begin(&search->walk, &targets->bvh, targets->nodes, sweep->from, sweep->to,
                      sweep->radius + sweep->half_length + least);
}

void bw_search_begin_at(bw_search *search, const bw_targets *targets, const bw_sweep *sweep,
                        uint32_t place) {
    open_search(search, targets, sweep);
    bw_bvh_walk_begin_at(&search->walk, &targets->bvh, place);
}

static void enter_compound(bw_search *search, uint32_t target) {
    const bw_sweep *const sweep = search->sweep;
    const bw_piece *const own = &search->targets->pieces[target];
    search->from = bw_sweep_to_piece(search->targets, target, sweep->from, sweep->start);
    search->to = bw_sweep_to_piece(search->targets, target, sweep->to, sweep->end);
    search->reach = sweep->radius + sweep->half_length + 8.0 * bw_skin(sweep->from);
    if (own->turn > 0.0f) {
        bw_vec from;
        bw_vec to;
        bw_sweep_relative(own, sweep, &from, &to);
        // A change of scale bends the path up to twice as much as a turn does.
        const double turn = (double)own->turn + bw_piece_growth(own);
        search->reach +=
            bw_stray(bw_length(bw_sub(to, from)), bw_max(bw_length(from), bw_length(to)),
                     turn * (sweep->end - sweep->start));
    }
    search->reach /= bw_least_scale(own);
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
        if (!bw_skipped_has(search->skipped, target) &&
            bw_index_set_has(&targets->pool.taken, target) &&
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
        if ((bw_piece_groups(search->targets, index) & search->sweep->filter.groups) != 0 &&
            (piece->target == index ? piece->solid.form != BW_FORM_EMPTY
                                    : piece->health > 0.0 && is_near_part(search, piece))) {
            return index;
        }
    }
    return BW_NONE;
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

bool bw_sweep_piece(const bw_targets *targets, uint32_t piece, const bw_sweep *sweep,
                    double earliest, bw_contact *contact) {
    const bw_host *const host = sweep->host;
    if (host == NULL || targets->pieces[piece].solid.kind != BW_SHAPE_HOST ||
        host->hooks->cast == NULL) {
        return bw_sweep_shape(targets, piece, sweep, earliest, contact);
    }
    // A cast that the hook itself makes passes through the host's targets, or it might never end.
    return !host->is_casting &&
           bw_asking_first(&(bw_asking){targets, targets, sweep, piece}, earliest, contact);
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
