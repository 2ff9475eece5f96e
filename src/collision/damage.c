// Deals damage and breaks targets.
#include "collision/damage.h"

/// Health below this share of the last hit is only the rounding of damage to a float, so that ten
/// hits of 0.7 break a health of 7.
#define ROUNDING_LEFT 1e-4

bw_hit_event bw_hit_at(const bw_env *env, const bw_targets *targets, const bw_contact *contact,
                       bw_ticks moment) {
    const bw_target_id target = bw_piece_target_id(targets, contact->piece);
    return (bw_hit_event){.target = target,
                          .part = bw_piece_part_id(targets, contact->piece),
                          .target_user_data = targets->pieces[target.index].user_data,
                          .part_user_data = bw_piece_is_part(targets, contact->piece)
                                                ? targets->pieces[contact->piece].user_data
                                                : contact->host_part,
                          .point = bw_vec3_from(contact->point),
                          .normal = bw_vec3_from(contact->normal),
                          .time = bw_event_time(env, moment)};
}

static void wear(bw_targets *targets, bw_event_log *events, uint32_t index,
                 const bw_hit_event *hit) {
    bw_piece *const piece = &targets->pieces[index];
    piece->damage += (double)hit->damage;
    if (piece->health >= (double)BW_UNBREAKABLE || piece->health <= 0.0) {
        return;
    }
    piece->health -= (double)hit->damage;
    if (piece->health <= ROUNDING_LEFT * (double)hit->damage) {
        piece->health = 0.0;
        const bw_break_event event = {.target = hit->target,
                                      .part = bw_piece_part_id(targets, index),
                                      .target_user_data = hit->target_user_data,
                                      .part_user_data = bw_piece_part_user_data(targets, index),
                                      .time = hit->time,
                                      .step = hit->step};
        bw_event_log_write(events, BW_EVENT_BREAK, &event, sizeof event);
    }
}

void bw_hit_deal(bw_targets *targets, bw_event_log *events, uint32_t piece,
                 const bw_hit_event *hit) {
    bw_event_log_write(events, BW_EVENT_HIT, hit, sizeof *hit);
    wear(targets, events, piece, hit);
    if (piece != hit->target.index) {
        wear(targets, events, hit->target.index, hit);
    }
}
