// Both hits are dealt before either bullet dies, so two that can shoot each other both fall.
#include "step/pairs/clash.h"
#include "attacks/become.h"
#include "step/changes/effects.h"
#include "step/impacts/death.h"
#include "step/impacts/passing.h"
#include "step/pairs/burn.h"
#include "step/pairs/damage.h"
#include "step/queue.h"

/// One bullet of two.
typedef struct party {
    bw_bullet_id id;
    bw_sweep hitbox;
    bw_contact contact; ///< With the other.
    bw_cause cause;
    bool hits, pierces;
    bool is_exposed; ///< If so, it has an approach, for which it is burnt if its course changes.
    bw_flight approach;
    bw_brood brood;
} party;

static bool remember(bw_contact_pass *pass, const party *own, const party *victim, double delay) {
    return bw_remember_shot(pass, victim->id.index, own->id, own->cause.moment, delay);
}

static void strike(bw_contact_pass *pass, party *own, const party *victim) {
    const bw_bullets *const bullets = pass->bullets;
    const bw_rows *const rows = &bullets->rows;
    const uint32_t row = rows->ring.rows[own->id.index];
    const uint32_t other = rows->ring.rows[victim->id.index];
    bw_type_room room;
    const bw_bullet_def *const def = &bw_row_own_type(rows, row, &room)->def;
    own->pierces =
        (def->stopped_by & bw_bullet_type(bullets, other)->traits.shootable.group) == 0 &&
        (def->pierce.count == BW_UNLIMITED ||
         bw_row_get_cold(rows, row)->pierces < def->pierce.count);
    bw_impact impact = {
        .hit = {.bullet = own->id,
                .type = bw_bullet_type_id_of(bullets, row),
                .user_data = rows->records[row].user_data,
                .target_user_data = rows->records[other].user_data,
                .point = bw_vec3_from(own->contact.point),
                .normal = bw_vec3_from(own->contact.normal),
                .velocity = bw_shown_velocity(own->cause.motion.velocity),
                .time = bw_event_time(pass->env, own->cause.moment),
                .damage = bw_bullet_damage(bullets, row, own->cause.moment, own->hitbox.from),
                .outcome = own->pierces ? BW_OUTCOME_PIERCED : BW_OUTCOME_DIED,
                .victim = victim->id}};
    bw_host_review(pass->host, &impact);
    if (impact.action == BW_IMPACT_IGNORE && remember(pass, own, victim, BW_FOREVER)) {
        own->hits = false;
        return;
    }
    own->pierces = own->pierces && impact.action != BW_IMPACT_IGNORE &&
                   remember(pass, own, victim, def->pierce.delay);
    impact.hit.outcome = own->pierces ? BW_OUTCOME_PIERCED : BW_OUTCOME_DIED;
    pass->stats->contacts++;
    bw_bullet_wound(pass, other, &impact.hit);
}

/// Slows a bullet that has pierced, if its type does.
static bw_sequel slow_down(bw_contact_pass *pass, party *own) {
    bw_rows *const rows = &pass->bullets->rows;
    uint32_t row = rows->ring.rows[own->id.index];
    bw_type_room room;
    const double keep = (double)bw_row_own_type(rows, row, &room)->def.pierce.keep;
    if (keep == 1.0) {
        return BW_SEQUEL_SAME_COURSE;
    }
    if (bw_bullet_attack(pass->bullets, row) != BW_NONE) {
        row = bw_bullet_release(pass->bullets, pass->events, row, own->cause.moment);
    }
    const bw_vec velocity = bw_vec_from(own->cause.motion.velocity);
    own->cause.motion.velocity =
        bw_keep_heading(bw_vec3_from(bw_curbed(bw_scale(velocity, keep))), velocity);
    bw_motion_redirect(pass->env, rows, row, own->cause.motion, own->cause.moment);
    bw_record_put(&rows->records[row], BW_ROLLED, false);
    return BW_SEQUEL_NEW_COURSE;
}

static bw_sequel meet_fate(bw_contact_pass *pass, party *own) {
    const uint32_t *const row = &pass->bullets->rows.ring.rows[own->id.index];
    const bool dies =
        bw_row_is(&pass->bullets->rows, *row, BW_FINISHED) || (own->hits && !own->pierces);
    const bw_sequel sequel = dies        ? BW_SEQUEL_NONE
                             : own->hits ? slow_down(pass, own)
                                         : BW_SEQUEL_SAME_COURSE;
    if (own->hits) {
        bw_brood_add(pass, *row, BW_TRIGGER_HIT, &own->cause, &own->brood);
    }
    if (dies) {
        bw_bullet_die(pass, *row, &own->cause, &own->brood);
    }
    return dies || !own->hits ? sequel
                              : bw_sequel_of_both(sequel, bw_live_on(pass, *row, BW_OUTCOME_PIERCED,
                                                                     &own->cause, &own->brood));
}

/// Lays the flight by which a bullet has come to a flight's clash. False if no beam can have
/// touched it on the way.
static bool lay_approach(const bw_contact_pass *pass, const bw_flight *flight, uint32_t slot,
                         bw_flight *approach) {
    const uint32_t row = pass->bullets->rows.ring.rows[slot];
    if (bw_burning_beams(pass) == NULL ||
        bw_bullet_type(pass->bullets, row)->traits.shootable.group == 0) {
        return false;
    }
    const bw_progress *const progress =
        slot == flight->progress.slot
            ? &flight->progress
            : bw_queued_progress(&pass->scratch->queue, &pass->bullets->rows, slot);
    if (progress == NULL) {
        return false;
    }
    approach->progress = *progress;
    approach->progress.seeks = false;
    bw_progress_doze(&approach->progress, flight->moment - 1);
    bw_flight_plan(&(bw_flight_input){.bullets = pass->bullets,
                                      .targets = pass->targets,
                                      .beams = pass->beams},
                   approach);
    approach->event = BW_FLIGHT_BURN;
    approach->moment = flight->moment;
    return approach->is_exposed && approach->segment.end >= flight->moment;
}

bw_sequel bw_flight_clash(bw_contact_pass *pass, const bw_flight *flight, bw_sequel *other) {
    const bw_bullets *const bullets = pass->bullets;
    const bw_ticks moment = flight->moment;
    // They go in the order of their slots, whichever has found the other.
    const size_t own = flight->progress.slot < flight->index ? 0 : 1;
    const uint32_t rows[] = {
        bullets->rows.ring.rows[bw_min_u32(flight->progress.slot, flight->index)],
        bullets->rows.ring.rows[bw_max_u32(flight->progress.slot, flight->index)]};
    party parties[2];
    for (size_t i = 0; i < 2; i++) {
        party *const p = &parties[i];
        p->id = bullets->rows.records[rows[i]].id;
        p->cause.moment = moment;
        p->cause.motion.position = bw_bullet_position(bullets, rows[i], moment);
        p->cause.motion.velocity = bw_bullet_velocity(bullets, rows[i], moment);
        p->cause.contact = &p->contact;
        p->cause.other = bullets->rows.records[rows[1 - i]].id;
        if (!bw_hitbox_at(bullets, rows[i], moment, &p->hitbox)) {
            const bw_vec center = bw_vec_from(p->cause.motion.position);
            p->hitbox = (bw_sweep){.from = center, .to = center};
        }
        p->hits = bw_shot_due(bullets, rows[i], rows[1 - i]) <= moment;
        p->pierces = false;
        p->brood.count = 0;
        p->is_exposed = lay_approach(pass, flight, p->id.index, &p->approach);
    }
    for (size_t i = 0; i < 2; i++) {
        parties[i].contact = bw_hitbox_contact(&parties[i].hitbox, &parties[1 - i].hitbox,
                                               bw_vec_from(parties[i].cause.motion.velocity));
        if (parties[i].hits) {
            strike(pass, &parties[i], &parties[1 - i]);
        }
    }
    bw_sequel sequels[2];
    for (size_t i = 0; i < 2; i++) {
        sequels[i] = meet_fate(pass, &parties[i]);
        if (sequels[i] == BW_SEQUEL_NEW_TYPE || sequels[i] == BW_SEQUEL_NEW_COURSE) {
            // It may have turned back, or grown.
            (void)bw_close_passages(pass, bullets->rows.ring.rows[parties[i].id.index],
                                    &parties[i].hitbox);
            if (parties[i].is_exposed) {
                bw_flight_burn(pass, &parties[i].approach);
            }
        }
    }
    bw_brood_fire(pass, &parties[0].brood);
    bw_brood_fire(pass, &parties[1].brood);
    *other = sequels[1 - own];
    return sequels[own];
}

bw_sequel bw_flight_fall(bw_contact_pass *pass, const bw_flight *flight) {
    const uint32_t row = bw_flight_row(pass->bullets, flight);
    const bw_motion motion = {bw_bullet_position(pass->bullets, row, flight->moment),
                              bw_bullet_velocity(pass->bullets, row, flight->moment)};
    const bw_contact contact = {
        .point = bw_vec_from(motion.position),
        .normal = bw_unit_or(bw_vec_from(motion.velocity), pass->env->axes.forward),
        .piece = BW_NONE};
    bw_brood brood;
    brood.count = 0;
    const float damage = bw_row_get_cold(&pass->bullets->rows, row)->damage;
    const bool was_shot =
        damage > 0.0f && damage >= bw_bullet_type(pass->bullets, row)->traits.shootable.health;
    const bw_cause cause = {
        .moment = flight->moment, .motion = motion, .contact = was_shot ? &contact : NULL};
    bw_bullet_die(pass, row, &cause, &brood);
    bw_brood_fire(pass, &brood);
    return BW_SEQUEL_NONE;
}
