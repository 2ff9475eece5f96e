// Grazes, releases, new arcs, lifetimes and bounds, for bullets that have a flight.
#include "step/segment_end.h"
#include "attacks/become.h"
#include "attacks/homing.h"
#include "step/changes/effects.h"
#include "step/course.h"
#include "step/impacts/death.h"
#include "step/impacts/passing.h"
#include "step/impacts/stuck.h"

/// A landed bullet that has not touched the ground for this long, 2/15 s, is flying again.
#define LONGEST_AIRBORNE (32 * BW_SUBSTEP)

bw_sequel bw_flight_graze(bw_contact_pass *pass, bw_flight *flight) {
    const uint32_t row = bw_flight_row(pass->bullets, flight);
    const uint32_t target = flight->contact.piece;
    bw_passage *const passage = bw_remember(pass, flight->progress.slot, target, BW_PASSAGE_GRAZED);
    if (passage == NULL) {
        flight->progress.skips_grazes = true; // Or it would be found again and again.
        if (pass->targets->items[target].grazes_on_entry) {
            return BW_SEQUEL_SAME_COURSE; // The next slice would report it again, so it waits.
        }
    }
    const bw_record *const record = &pass->bullets->rows.records[row];
    const bw_graze_event event = {.bullet = record->id,
                                  .type = bw_bullet_type_id_of(pass->bullets, row),
                                  .target = bw_piece_target_id(pass->targets, target),
                                  .user_data = record->user_data,
                                  .target_user_data = pass->targets->pieces[target].user_data,
                                  .position =
                                      bw_vec3_from(bw_flight_center(flight, flight->fraction)),
                                  .time = bw_event_time(pass->env, flight->moment)};
    bw_event_log_write(pass->events, BW_EVENT_GRAZE, &event, sizeof event);
    const bw_occasion graze = {flight->progress.slot,
                               bw_bullet_type(pass->bullets, row)->triggered[BW_TRIGGER_GRAZE],
                               flight->moment, NULL, NULL};
    const float every = pass->targets->items[target].graze_every;
    if (passage != NULL && every > 0.0f) {
        passage->flags |= BW_PASSAGE_GRAZING;
        passage->due = flight->moment + bw_ticks_from(bw_max((double)every, 0.001));
    }
    return bw_changes_run(pass, &graze);
}

/// Ends a bullet whose death sets nothing off, just as the motion pass would have.
static bw_sequel doom(bw_contact_pass *pass, uint32_t row, bw_death_cause cause, bw_ticks moment,
                      bw_vec3 position) {
    bw_bullets *const bullets = pass->bullets;
    if ((bullets->rows.records[row].flags & BW_HEADS_BEAM) != 0) {
        bw_bullet_end(bullets, pass->events, row, cause, moment, position);
    } else {
        bw_row_doom(&bullets->rows, pass->env, row, moment, position);
        bw_bullets_count_doomed(bullets, 1, moment);
    }
    return BW_SEQUEL_NONE;
}

bw_sequel bw_flight_exit(bw_contact_pass *pass, const bw_flight *flight) {
    return doom(pass, bw_flight_row(pass->bullets, flight), BW_DEATH_BOUNDS, flight->moment,
                bw_vec3_from(bw_flight_center(flight, flight->fraction)));
}

static bool expires_quietly(const bw_bullets *bullets, uint32_t row) {
    return !bw_bullet_type(bullets, row)->has_last_effect ||
           bw_row_is(&bullets->rows, row, BW_HIDDEN);
}

bool bw_flight_ends_quietly(const bw_contact_pass *pass, const bw_flight *flight) {
    const uint32_t row = bw_flight_row(pass->bullets, flight);
    return flight->event == BW_FLIGHT_EXIT ||
           (flight->event == BW_FLIGHT_SEGMENT_END && expires_quietly(pass->bullets, row) &&
            bw_bullet_expiry(pass->bullets, row) <= flight->moment);
}

static bw_sequel expire(bw_contact_pass *pass, uint32_t row, bw_ticks moment) {
    bw_bullets *const bullets = pass->bullets;
    const bw_vec3 position = bw_bullet_position(bullets, row, moment);
    if (expires_quietly(bullets, row)) {
        return doom(pass, row, BW_DEATH_LIFETIME, moment, position);
    }
    bw_brood brood;
    brood.count = 0;
    const bw_cause cause = {.moment = moment,
                            .motion = {position, bw_bullet_velocity(bullets, row, moment)}};
    bw_bullet_die(pass, row, &cause, &brood);
    bw_brood_fire(pass, &brood);
    return BW_SEQUEL_NONE;
}

/// Ends the flight of a bullet that has lived to the end of the slice, at `position`.
static bw_sequel finish(bw_contact_pass *pass, uint32_t row, bw_vec3 position) {
    bw_rows *const rows = &pass->bullets->rows;
    bw_record *const record = &rows->records[row];
    const bw_ticks now = pass->env->slice.end;
    if (!bw_row_is(rows, row, BW_HIDDEN) && !bw_is_reachable(position)) {
        return doom(pass, row, BW_DEATH_BOUNDS, now, position);
    }
    if ((record->flags & BW_LANDED) != 0 &&
        now - bw_row_get_cold(rows, row)->stopped_at > LONGEST_AIRBORNE &&
        (record->flags & BW_ROLLED) == 0) {
        bw_record_put(record, BW_LANDED, false);
    }
    bw_record_put(record, BW_ROLLED, false);
    bw_bit_put(rows->masks[BW_WATCHED], row,
               (record->flags & (BW_STUCK | BW_LANDED | BW_HEADS_BEAM)) != 0);
    bw_bit_put(rows->masks[BW_PASSING], row,
               bw_has_open_passage(&pass->bullets->passages, pass->targets, record->id.index));
    return BW_SEQUEL_NONE;
}

/// Ends the curved beams behind a leaf, if it jumps at a moment.
static void drop_beams_at_jump(bw_bullets *bullets, uint32_t row, bw_ticks moment) {
    bw_course course;
    bw_course_open(&course, bullets, row, bw_later(moment - 1, bullets->env->slice.start));
    if (course.jumps && course.span.end == moment) {
        const bw_vec3 before = bw_course_at(&course, moment).center;
        const bw_vec after = bw_vec_from(bw_bullet_position(bullets, row, moment));
        if (bw_length(bw_sub(after, bw_vec_from(before))) > 64.0 * bw_skin(after)) {
            bw_bullet_drop_beams(bullets, row, moment, before);
        }
    }
}

static bw_sequel end_in_tree(bw_contact_pass *pass, uint32_t row, bw_ticks moment) {
    bw_bullets *const bullets = pass->bullets;
    if ((bullets->rows.records[row].flags & BW_HEADS_BEAM) != 0) {
        drop_beams_at_jump(bullets, row, moment);
    }
    const bw_window window = bw_leaf_window(bullets, row);
    if (moment < window.stop) {
        return BW_SEQUEL_SAME_COURSE;
    }
    if (window.releases) {
        (void)bw_bullet_release(bullets, pass->events, row, window.stop);
        return BW_SEQUEL_NEW_COURSE;
    }
    // The motion pass went by its lifetime as it was then.
    bw_bit_put(bullets->rows.masks[BW_HIDDEN], row, !window.shown);
    const bool is_placed = !bw_row_is(&bullets->rows, row, BW_UNPLACED);
    return window.expires ? expire(pass, row, window.stop)
                          : finish(pass, row,
                                   is_placed ? bw_row_position(&bullets->rows, row)
                                             : bw_bullet_position(bullets, row, moment));
}

/// Whether the bounds end a stuck bullet where it is now.
static bool is_carried_out(bw_contact_pass *pass, uint32_t row) {
    bw_rows *const rows = &pass->bullets->rows;
    const uint32_t culling = bw_bullet_type(pass->bullets, row)->def.culling;
    if (bw_is_in_bounds(&pass->env->def, bw_vec_from(bw_row_position(rows, row)))) {
        bw_bit_put(rows->masks[BW_ENTERED], row,
                   culling == BW_CULL_AFTER_ENTRY && pass->env->def.has_bounds);
        return false;
    }
    return culling == BW_CULL_OUTSIDE ||
           (culling == BW_CULL_AFTER_ENTRY && bw_row_is(rows, row, BW_ENTERED));
}

static bw_sequel end_free(bw_contact_pass *pass, uint32_t row, bw_ticks moment) {
    const bw_env *const env = pass->env;
    bw_rows *const rows = &pass->bullets->rows;
    const bool is_stuck = (rows->records[row].flags & BW_STUCK) != 0;
    if (is_stuck) {
        bw_bullet_ride(pass, row, moment);
    }
    if (moment >= bw_bullet_expiry(pass->bullets, row)) {
        return expire(pass, row, moment);
    }
    if (is_stuck && is_carried_out(pass, row)) {
        return doom(pass, row, BW_DEATH_BOUNDS, moment, bw_row_position(rows, row));
    }
    if (moment >= env->slice.end) {
        return finish(pass, row, bw_motion_at(env, rows, row, moment).position);
    }
    if (!is_stuck && moment >= bw_row_arc_end(rows, row)) {
        bw_record_put(&rows->records[row], BW_ROLLED, false);
        (void)bw_steer_row(pass->bullets, pass->targets, row, env->slice, moment + 1);
    }
    return BW_SEQUEL_NEW_COURSE;
}

bw_sequel bw_flight_end_segment(bw_contact_pass *pass, const bw_flight *flight) {
    const uint32_t row = bw_flight_row(pass->bullets, flight);
    if (bw_has_open_passage(&pass->bullets->passages, pass->targets, flight->progress.slot)) {
        bw_flight_close_passages(pass, flight);
    }
    return bw_bullet_attack(pass->bullets, row) != BW_NONE ? end_in_tree(pass, row, flight->moment)
                                                           : end_free(pass, row, flight->moment);
}

uint32_t bw_rounds_so_far(const bw_contact_pass *pass, uint32_t row, bw_ticks moment) {
    const bw_cold *const cold = bw_row_get_cold(&pass->bullets->rows, row);
    return cold->rounds > 0 &&
                   bw_substep_end(pass->env, cold->stopped_at) == bw_substep_end(pass->env, moment)
               ? cold->rounds
               : 0;
}

bw_ticks bw_end_of_wait(const bw_contact_pass *pass, uint32_t row, bw_ticks moment) {
    const bw_ticks end = bw_earlier(bw_substep_end(pass->env, moment), pass->env->slice.end);
    return bw_later(bw_earlier(end, bw_bullet_expiry(pass->bullets, row)), moment);
}

bw_ticks bw_count_round(bw_contact_pass *pass, uint32_t row, bw_ticks moment) {
    const uint32_t rounds = bw_min_u32(bw_rounds_so_far(pass, row, moment) + 1, UINT16_MAX);
    bw_cold *const cold = bw_row_edit_cold(&pass->bullets->rows, row);
    cold->stopped_at = moment;
    cold->rounds = (uint16_t)rounds;
    pass->stats->rounds = bw_max_u32(pass->stats->rounds, rounds);
    if (rounds <= bw_min_u32(pass->env->def.max_rounds, UINT16_MAX - 1)) {
        return moment;
    }
    pass->stats->waiting++;
    return bw_end_of_wait(pass, row, moment);
}
