// Deals damage and breaks targets.
#include "collision/damage.h"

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

/// Takes damage off a piece's health, and returns whether that breaks it.
static bool wear(bw_piece *piece, float damage) {
    piece->damage += (double)damage;
    if (piece->health >= (double)BW_UNBREAKABLE || piece->health <= 0.0) {
        return false;
    }
    piece->health -= (double)damage;
    const bool breaks = piece->health <= BW_ROUNDING_LEFT * (double)damage;
    piece->health = breaks ? 0.0 : piece->health;
    return breaks;
}

static void report_break(const bw_targets *targets, bw_event_log *events, uint32_t piece,
                         const bw_hit_event *hit, bw_ticks late) {
    const bw_break_event event = {.target = hit->target,
                                  .part = bw_piece_part_id(targets, piece),
                                  .target_user_data = hit->target_user_data,
                                  .part_user_data = bw_piece_part_user_data(targets, piece),
                                  .time = hit->time + (float)bw_seconds_from(late),
                                  .step = hit->step};
    bw_event_log_write(events, BW_EVENT_BREAK, &event, sizeof event);
}

void bw_hit_deal(bw_targets *targets, bw_event_log *events, uint32_t piece, const bw_hit_event *hit,
                 bw_span span) {
    const uint32_t target = hit->target.index;
    bw_hit_event passed = *hit;
    passed.damage *= targets->pieces[piece].share;
    bw_event_log_add_hit(events, piece, &passed);
    if (piece != target && wear(&targets->pieces[piece], hit->part_damage)) {
        targets->pieces[piece].broke_at = bw_later(span.end, 1);
        report_break(targets, events, piece, hit, span.end - span.start);
    }
    bw_target *const item = &targets->items[target];
    if (item->recovery > 0.0f && passed.damage > 0.0f && hit->outcome != BW_OUTCOME_BEAM) {
        item->safe_until = bw_earlier(span.end + bw_ticks_from((double)item->recovery), BW_NEVER);
    }
    if (wear(&targets->pieces[target], passed.damage)) {
        item->broke_at = bw_later(span.end, 1);
        report_break(targets, events, target, hit, span.end - span.start);
    }
}
