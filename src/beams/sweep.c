// Finds the targets, parts and rings that a beam may touch in a substep, and measures each.
#include "beams/exposure.h"

/// Turns to a target. Throughout the step, the beam is within its extent of `anchor`.
static void meet(bw_exposure *e, uint32_t target, bw_vec anchor) {
    const bw_piece *const pieces = e->targets->pieces;
    const bw_target *const item = &e->targets->items[target];
    const bw_motion_bound own = bw_piece_motion_bound(&pieces[target]);
    const double radius = (double)e->beam->def.radius;
    // Only the stretch of each that can reach the other counts, which also makes a plane finite.
    const double apart =
        bw_length(bw_sub(bw_vec_from(pieces[target].to.position), anchor)) + own.travel + radius;
    const double reach =
        bw_min(bw_length(bw_vec_from(item->center)) + (double)item->radius, apart + e->extent);
    const double arm =
        bw_min((double)e->beam->def.length,
               apart + bw_max(reach, e->beam->def.grazes ? (double)item->graze_radius : 0.0) +
                   e->stride.travel);
    e->target = target;
    e->target_travel = bw_target_travel(e->targets, target, reach);
    e->beam_travel = e->stride.travel + e->stride.turn * arm;
}

/// Adds up how the beam touches a piece of the target, all of it, or its ring.
static void measure(bw_exposure *e, uint32_t piece, bool is_ring) {
    const bw_target *const item = &e->targets->items[e->target];
    const double size = is_ring            ? (double)item->graze_radius
                        : piece != BW_NONE ? bw_piece_reach(e->targets, piece)
                                           : (double)item->radius;
    e->piece = piece;
    e->size = bw_min(size, e->extent) + (double)e->beam->def.radius;
    e->is_ring = is_ring;
    bw_exposure_measure(e);
}

/// Marks the parts of the target that the beam may touch.
static void mark_parts(const bw_exposure *e, bw_index_set *marks) {
    bw_polyline line;
    const double margin = bw_exposure_cover(e, e->first, e->last, &line) +
                          0.5 * (e->last - e->first) * e->target_travel;
    for (uint32_t i = 0; i + 1 < line.count; i++) {
        bw_sweep sweep = bw_beam_segment(e->beams, e->beam, &line, i, 0.5 * (e->first + e->last),
                                         e->beam->def.hurts);
        sweep.radius += margin;
        bw_search search;
        bw_search_begin_at(&search, e->targets, &sweep, e->targets->places[e->target]);
        (void)bw_search_target(&search);
        for (uint32_t k = bw_search_piece(&search); k != BW_NONE; k = bw_search_piece(&search)) {
            bw_index_set_put(marks, k, k != e->target);
        }
    }
}

/// Marks the targets that a beam may hurt, if it stays within `margin` of a line.
static void mark_targets(const bw_beams *beams, bw_targets *targets, const bw_beam *beam,
                         const bw_polyline *line, double margin) {
    for (uint32_t i = 0; i + 1 < line->count; i++) {
        bw_sweep sweep = bw_beam_segment(beams, beam, line, i, 0.0, beam->def.hurts);
        sweep.radius += margin;
        bw_search search;
        bw_search_begin(&search, targets, &sweep);
        for (uint32_t t = bw_search_target(&search); t != BW_NONE; t = bw_search_target(&search)) {
            bw_index_set_put(&targets->marks, t, true);
        }
    }
}

uint32_t bw_beam_sweep(bw_beams *beams, const bw_beam *beam, bw_targets *targets, bw_span step,
                       bw_span part) {
    bw_exposure e;
    if (!bw_exposure_open(&e, beams, beam, targets, step, part)) {
        return 0;
    }
    e.burns_end = beams->burns;
    mark_targets(beams, targets, beam, &e.line, e.margin);
    if (targets->marks.count > 0) {
        bw_exposure_find_walls(&e);
    }
    for (uint32_t i = bw_marks_take(targets); i != BW_NONE; i = bw_marks_take(targets)) {
        const uint32_t target = targets->pieces[i].target;
        if (target != e.target || i == target) {
            meet(&e, target, e.line.points[0]);
        }
        if (i == target && beam->def.grazes && targets->items[i].graze_radius > 0.0f) {
            measure(&e, BW_NONE, true);
        }
        const bool by_part = beam->def.by_part && targets->items[target].part_count > 0;
        if (by_part && i == target) {
            mark_parts(&e, &targets->marks);
        }
        const bool is_hurt = targets->pieces[i].solid.form != BW_FORM_EMPTY &&
                             (bw_piece_groups(targets, i) & beam->def.hurts) != 0;
        if (is_hurt || !by_part) {
            measure(&e, by_part ? i : BW_NONE, false);
        }
    }
    return (uint32_t)(e.burns_end - beams->burns);
}
