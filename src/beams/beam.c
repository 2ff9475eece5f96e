// Checks beams, and works out their lines.
#include "beams/beam.h"

#include <bulletweave/definitions.h>
#include <string.h>

/// The gaps in a beam's tail. A track also holds one sample before those, and two after.
#define TRACK_GAPS (BW_MAX_BEAM_POINTS - 4)

void bw_beams_carve(bw_beams *beams, bw_arena *arena, const bw_rotation *basis, uint32_t max_beams,
                    uint32_t max_targets, uint32_t max_parts) {
    beams->basis = basis;
    bw_pool_carve(&beams->pool, arena, max_beams);
    beams->items = bw_arena_take(arena, max_beams, sizeof(bw_beam));
    beams->swathes = bw_arena_take(arena, max_beams, sizeof(bw_swathe));
    beams->burns =
        bw_arena_take(arena, max_beams > 0 ? 2 * max_targets + max_parts : 0, sizeof(bw_burn));
}

bool bw_check_beam(bw_errors *errors, const bw_beam_def *def) {
    return bw_check_pointer(errors, "beam", def) &&
           bw_check_size(errors, "beam.warning", def->warning) &&
           bw_check_duration(errors, "beam.duration", def->duration) &&
           bw_check_number(errors, "beam.turn", def->turn) &&
           bw_check_size(errors, "beam.tail", def->tail) &&
           bw_check_direction(errors, "beam.axis", def->axis) &&
           bw_check_size(errors, "beam.length", (double)def->length) &&
           bw_check_size(errors, "beam.radius", (double)def->radius) &&
           bw_check_size(errors, "beam.damage", (double)def->damage) &&
           bw_check_reserved(errors, "beam", def->reserved, sizeof def->reserved);
}

bw_span bw_beam_burning(const bw_beam *beam) {
    const bw_ticks start = beam->born + bw_ticks_from(beam->def.warning);
    bw_ticks end = start + bw_ticks_from(beam->def.duration);
    if (beam->track.is_over) {
        const bw_ticks died = beam->track.moments[beam->track.count - 1];
        end = bw_earlier(end, died + bw_ticks_from(beam->def.tail));
    }
    return (bw_span){bw_later(start, beam->fired), end};
}

void bw_beams_lose_head(void *context, bw_bullet_id head, bw_ticks moment, bw_vec3 position) {
    bw_beams *const beams = context;
    for (uint32_t i = bw_beams_next(beams, 0); i != BW_NONE; i = bw_beams_next(beams, i + 1)) {
        bw_beam *const beam = &beams->items[i];
        if (BW_SAME_ID(beam->head, head) && !beam->track.is_over) {
            bw_track_add(&beam->track, moment, position);
            beam->track.is_over = true;
        }
    }
}

bw_pose bw_beam_muzzle(const bw_beam *beam, const bw_targets *targets, bw_instant instant) {
    bw_pose mount = bw_mount_pose(&beam->mount, targets, instant);
    if (bw_route_exists(&beam->route)) {
        const bw_ticks moment = bw_span_moment(instant.step, instant.fraction);
        mount.position =
            bw_add(mount.position, bw_route_offset(targets->routes, &beam->route, moment));
    }
    const bw_pose muzzle = bw_pose_from(&beam->muzzle);
    return bw_pose_mul(&mount, &muzzle);
}

void bw_beam_reach(const bw_beams *beams, const bw_beam *beam, const bw_targets *targets,
                   bw_instant instant, bw_polyline *line) {
    const bw_beam_def *const def = &beam->def;
    bw_vec reach = {(double)def->length, 0.0, 0.0};
    const double angle =
        def->turn * bw_max(bw_seconds_since(beam->born, instant) - def->warning, 0);
    if (angle != 0.0) {
        const bw_vec axis = bw_unit_or(bw_vec_from(def->axis), bw_vec_of(0.0, 0.0, 1.0));
        reach = bw_rotate(bw_rotation_about(axis, angle), reach);
    }
    const bw_pose muzzle = bw_beam_muzzle(beam, targets, instant);
    line->points[0] = muzzle.position;
    line->points[1] = bw_to_world(&muzzle, bw_rotate(*beams->basis, reach));
    line->count = 2;
}

bw_contact bw_beam_wall(const bw_beams *beams, const bw_beam *beam, const bw_targets *targets,
                        const bw_polyline *line, bw_instant instant) {
    if (beam->def.stopped_by == 0 || bw_beam_is_curved(beam)) {
        return bw_no_contact();
    }
    bw_sweep sweep = bw_beam_segment(beams, beam, line, 0, instant.fraction, beam->def.stopped_by);
    bw_spare_invulnerable(&sweep, instant);
    return bw_sweep_first(targets, &sweep);
}

void bw_beam_whole_line(const bw_beams *beams, const bw_beam *beam, const bw_targets *targets,
                        bw_instant instant, bw_polyline *line) {
    if (bw_beam_is_curved(beam)) {
        bw_track_line(&beam->track, instant, beam->def.tail, line);
    } else {
        bw_beam_reach(beams, beam, targets, instant, line);
    }
}

bw_contact bw_beam_line(const bw_beams *beams, const bw_beam *beam, bw_targets *targets,
                        bw_instant instant, bw_polyline *line) {
    bw_targets_refresh(targets);
    bw_beam_whole_line(beams, beam, targets, instant, line);
    const bw_contact wall = bw_beam_wall(beams, beam, targets, line, instant);
    line->points[1] = bw_lerp(line->points[0], line->points[1], wall.fraction);
    return wall;
}

/// Where the head was, `ago` seconds before an instant. `*next` is a sample that is not after the
/// first one past that time, and is moved on to it.
static bw_vec point_ago(const bw_track *track, bw_instant instant, double ago, uint32_t *next) {
    while (*next < track->count && bw_seconds_since(track->moments[*next], instant) >= ago) {
        ++*next;
    }
    if (*next == 0 || *next == track->count) {
        return bw_vec_from(track->points[*next == 0 ? 0 : *next - 1]);
    }
    const bw_span gap = {track->moments[*next - 1], track->moments[*next]};
    return bw_lerp(bw_vec_from(track->points[*next - 1]), bw_vec_from(track->points[*next]),
                   (bw_seconds_since(gap.start, instant) - ago) / bw_span_seconds(gap));
}

void bw_track_line(const bw_track *track, bw_instant instant, double seconds, bw_polyline *line) {
    uint32_t first = 0;
    line->points[0] = point_ago(track, instant, seconds, &first);
    line->count = 1;
    uint32_t end = first;
    const bw_vec tip = point_ago(track, instant, 0.0, &end);
    // The first and the last sample can only be in the line as its ends.
    for (uint32_t i = bw_max_u32(first, 1); i < bw_min_u32(end, track->count - 1); i++) {
        line->points[line->count++] = bw_vec_from(track->points[i]);
    }
    line->points[line->count++] = tip;
}

double bw_track_speed(const bw_track *track) {
    double speed = 0.0;
    for (uint32_t i = 1; i < track->count; i++) {
        const bw_vec gap = bw_sub(bw_vec_from(track->points[i]), bw_vec_from(track->points[i - 1]));
        const double seconds = bw_seconds_from(track->moments[i] - track->moments[i - 1]);
        speed = bw_max(speed, bw_length(gap) / seconds);
    }
    return speed;
}

void bw_track_add(bw_track *track, bw_ticks moment, bw_vec3 point) {
    if (track->count == 0 || moment > track->moments[track->count - 1]) {
        track->moments[track->count] = moment;
        track->points[track->count++] = point;
    }
}

static void drop(bw_track *track, uint32_t sample) {
    const uint32_t after = --track->count - sample;
    memmove(&track->moments[sample], &track->moments[sample + 1], after * sizeof(bw_ticks));
    memmove(&track->points[sample], &track->points[sample + 1], after * sizeof(bw_vec3));
    track->moments[track->count] = 0;
    track->points[track->count] = (bw_vec3){0.0f, 0.0f, 0.0f};
}

void bw_track_thin(bw_track *track, bw_ticks now, double tail) {
    const bw_ticks length = bw_ticks_from(tail);
    const uint32_t count = track->count;
    if (count >= 3 &&
        track->moments[count - 2] - track->moments[count - 3] <= length / TRACK_GAPS) {
        drop(track, count - 2);
    }
    // Samples that are spaced as above never fill a track, but those of a snapshot might.
    while (track->count == BW_MAX_BEAM_POINTS ||
           (track->count >= 2 && track->moments[1] <= now - length)) {
        drop(track, 0);
    }
}
