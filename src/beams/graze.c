// Follows a beam into and out of graze rings.
#include "beams/graze.h"

/// One beam in one part of a step.
typedef struct grazing {
    const bw_env *env;
    const bw_beams *beams;
    const bw_targets *targets;
    bw_event_log *events;
    uint32_t index, burn_count;
    bw_span part;
} grazing;

static void report(const grazing *g, uint32_t target, bw_ticks moment) {
    const bw_beam *const beam = &g->beams->items[g->index];
    const bw_instant instant = bw_env_instant(g->env, moment);
    const bw_vec origin = bw_target_origin(&g->targets->pieces[target], instant.fraction);
    bw_polyline line;
    bw_beam_whole_line(g->beams, beam, g->targets, instant, &line);
    const bw_contact wall = bw_beam_wall(g->beams, beam, g->targets, &line, instant);
    if (wall.piece != BW_NONE) {
        line.points[1] = bw_lerp(line.points[0], line.points[1], wall.fraction);
    }
    bw_vec nearest = line.points[0];
    for (uint32_t i = 1; i < line.count; i++) {
        const bw_vec point = bw_nearest_on_segment(line.points[i - 1], line.points[i], origin);
        if (bw_length(bw_sub(point, origin)) < bw_length(bw_sub(nearest, origin))) {
            nearest = point;
        }
    }
    const bw_graze_event event = {.target = bw_piece_target_id(g->targets, target),
                                  .user_data = beam->user_data,
                                  .target_user_data = g->targets->pieces[target].user_data,
                                  .position = bw_vec3_from(nearest),
                                  .time = bw_event_time(g->env, moment),
                                  .beam = bw_beam_id_of(g->beams, g->index)};
    bw_event_log_write(g->events, BW_EVENT_GRAZE, &event, sizeof event);
}

/// The earliest of the burns on a target's ring, or else on its pieces; or null.
static const bw_burn *find_burn(const grazing *g, uint32_t target, bool is_ring) {
    const bw_burn *found = NULL;
    for (const bw_burn *burn = g->beams->burns; burn < g->beams->burns + g->burn_count; burn++) {
        if (burn->is_ring == is_ring && g->targets->pieces[burn->piece].target == target &&
            (found == NULL || burn->fraction < found->fraction)) {
            found = burn;
        }
    }
    return found;
}

/// Takes the beam through one ring that it is in, or has just left. Returns whether it stays there.
static bool follow_ring(const grazing *g, uint32_t target, bw_ticks *due) {
    const bw_target *const item = &g->targets->items[target];
    const bw_burn *const ring = find_burn(g, target, true);
    const bw_burn *const hit = find_burn(g, target, false);
    const bw_span step = g->env->step;
    const bw_ticks end = bw_beam_burning(&g->beams->items[g->index]).end;
    const bw_ticks last = ring != NULL ? bw_span_moment(step, ring->last) : g->part.start;
    const bw_ticks latest =
        bw_earlier(hit != NULL ? bw_span_moment(step, hit->fraction) : last, end - 1);
    while (item->grazes_on_entry && ring != NULL && *due <= bw_earlier(last, latest)) {
        const bw_ticks moment = bw_later(*due, bw_span_moment(step, ring->fraction));
        report(g, target, moment);
        *due = item->graze_every > 0.0f
                   ? bw_earlier(moment + bw_ticks_from((double)item->graze_every), BW_NEVER)
                   : BW_NEVER;
    }
    *due = hit != NULL ? BW_NEVER : *due;
    const bool stays = ring != NULL && last >= g->part.end && end > g->part.end;
    if (!stays && !item->grazes_on_entry && *due != BW_NEVER) {
        report(g, target, last);
    }
    return stays;
}

/// Whether a target is one that the beam can graze. If it is no longer, the beam has not left.
static bool can_graze(const grazing *g, bw_target_id target) {
    const bw_beam *const beam = &g->beams->items[g->index];
    const bw_target_filter filter = {
        .groups = beam->def.hurts, .shooter = beam->shooter, .team = beam->team};
    return bw_target_is_present(g->targets, target) &&
           g->targets->items[target.index].graze_radius > 0.0f &&
           bw_filter_chooses(g->targets, filter, target.index);
}

/// Gives a ring an entry, unless it has one or there is no room.
static void enter_ring(bw_rings *rings, bw_target_id target) {
    uint32_t place = BW_NONE;
    for (uint32_t i = BW_MAX_BEAM_RINGS; i-- > 0;) {
        if (rings->generations[i] == target.generation) {
            return;
        }
        place = rings->generations[i] == 0 ? i : place;
    }
    if (place != BW_NONE) {
        rings->targets[place] = target.index;
        rings->generations[place] = target.generation;
    }
}

void bw_beam_graze(const bw_env *env, bw_beams *beams, uint32_t index, const bw_targets *targets,
                   bw_span part, uint32_t count, bw_event_log *events) {
    const grazing g = {env, beams, targets, events, index, count, part};
    bw_rings *const rings = &beams->items[index].rings;
    for (uint32_t i = 0; i < count; i++) {
        if (beams->burns[i].is_ring) {
            enter_ring(rings, bw_piece_target_id(targets, beams->burns[i].piece));
        }
    }
    for (uint32_t i = 0; i < BW_MAX_BEAM_RINGS; i++) {
        const bw_target_id target = {rings->targets[i], rings->generations[i]};
        if (target.generation != 0 &&
            !(can_graze(&g, target) && follow_ring(&g, target.index, &rings->due[i]))) {
            rings->due[i] = 0;
            rings->targets[i] = rings->generations[i] = 0;
        }
    }
}
