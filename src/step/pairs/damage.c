// Wears down the health of bullets.
#include "step/pairs/damage.h"
#include "collision/damage.h"
#include "step/pairs/meeting.h"
#include "step/pairs/watch.h"

void bw_bullet_wound(bw_contact_pass *pass, uint32_t victim, const bw_hit_event *hit) {
    const float health = bw_bullet_type(pass->bullets, victim)->traits.shootable.health;
    bw_cold *const cold = bw_row_edit_cold(&pass->bullets->rows, victim);
    const double taken =
        bw_clamp((double)cold->damage + (double)hit->damage, -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE);
    const bool falls =
        hit->damage > 0.0f && (double)health - taken <= BW_ROUNDING_LEFT * (double)hit->damage;
    cold->damage = falls ? health : (float)taken;
    if (falls) {
        bw_bit_set(pass->bullets->rows.masks[BW_FINISHED], victim);
    }
    bw_event_log_add_wound(pass->events, hit);
}

bool bw_hitbox_at(const bw_bullets *bullets, uint32_t row, bw_ticks moment, bw_sweep *hitbox) {
    bw_legs legs;
    bw_legs_begin(&legs, bullets, row,
                  (bw_span){bw_later(moment - 1, bullets->env->slice.start), moment});
    bool is_there = false;
    while (!is_there && bw_legs_next(&legs)) {
        is_there = legs.segment.end >= moment;
    }
    if (is_there) {
        *hitbox = bw_sweep_still(&legs.sweep, bw_span_fraction(legs.segment, moment), 0.0);
    }
    return is_there;
}

bw_contact bw_hitbox_contact(const bw_sweep *own, const bw_sweep *victim, bw_vec velocity) {
    bw_vec nearest[2];
    bw_sweeps_nearest(own, 0.0, victim, 0.0, nearest);
    const bw_vec gap = bw_sub(nearest[0], nearest[1]);
    const bw_vec normal =
        bw_unit_or(gap, bw_unit_or(bw_scale(velocity, -1.0), bw_vec_of(1.0, 0.0, 0.0)));
    return (bw_contact){.point = bw_add_scaled(nearest[1], normal, victim->radius),
                        .normal = normal,
                        .distance = bw_length(gap) - victim->radius,
                        .offset = bw_vec3_from(bw_sub(own->from, nearest[0])),
                        .piece = BW_NONE};
}

static void gather(void *context, uint32_t query, uint32_t row) {
    (void)query;
    const bw_contact_pass *const pass = context;
    if (bw_is_in_play(pass->bullets, row)) {
        bw_index_set_put(&pass->scratch->pairs.blasted, pass->bullets->rows.records[row].id.index,
                         true);
    }
}

void bw_blast_bullets(bw_contact_pass *pass, uint32_t row, const bw_blast *blast,
                      bw_cover_fn *is_covered) {
    bw_pairs *const pairs = &pass->scratch->pairs;
    bw_rows *const rows = &pass->bullets->rows;
    const bw_explosion *const def = blast->def;
    const bw_sweep *const sphere = &blast->sphere;
    const bw_ticks moment = blast->moment;
    const bw_chord chord = bw_chord_about(sphere->from, sphere->radius);
    bw_chord_grid_search(&pairs->grids[BW_VICTIMS], &chord, 0, gather, pass);
    pairs->now = moment;
    for (uint32_t slot = 0; pairs->blasted.count > 0;) {
        slot = bw_index_set_next(&pairs->blasted, slot);
        bw_index_set_remove(&pairs->blasted, slot);
        const uint32_t victim = bw_row_in_play(pass->bullets, slot);
        if (victim == BW_NONE || !bw_can_shoot(pass->bullets, row, victim)) {
            continue;
        }
        bw_pairs_catch_up(pass, victim);
        bw_sweep hitbox;
        if (!bw_hitbox_at(pass->bullets, victim, moment, &hitbox)) {
            continue;
        }
        const bw_contact contact =
            bw_hitbox_contact(sphere, &hitbox, bw_vec_from(blast->source.velocity));
        if (contact.distance > sphere->radius ||
            (contact.distance > 0.0 && def->cover &&
             is_covered(pass->targets, blast, BW_NONE, hitbox.from))) {
            continue;
        }
        bw_impact impact = {.hit = blast->source};
        impact.hit.victim = rows->records[victim].id;
        impact.hit.target_user_data = rows->records[victim].user_data;
        impact.hit.point = bw_vec3_from(contact.point);
        impact.hit.normal = bw_vec3_from(contact.normal);
        impact.hit.time = bw_event_time(pass->env, moment);
        impact.hit.outcome = BW_OUTCOME_BLAST;
        impact.hit.damage = (float)((double)def->damage *
                                    (1.0 - (1.0 - (double)def->edge) *
                                               bw_max(contact.distance / sphere->radius, 0.0)));
        bw_host_review(pass->host, &impact);
        if (impact.action != BW_IMPACT_IGNORE) {
            bw_bullet_wound(pass, victim, &impact.hit);
        }
        if (bw_row_is(rows, victim, BW_FINISHED)) {
            bw_index_set_put(&pairs->roused, slot, true);
        }
    }
}
