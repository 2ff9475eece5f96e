// Decides the outcome of a contact, and sends the bullet on from it.
#include "step/impacts/impact.h"
#include "attacks/become.h"
#include "collision/damage.h"
#include "collision/response.h"
#include "step/changes/effects.h"
#include "step/impacts/death.h"
#include "step/impacts/passing.h"
#include "step/impacts/rebound.h"
#include "step/segment_end.h"

static void decide(bw_encounter *at, uint32_t groups) {
    const bw_bullets *const bullets = at->pass->bullets;
    const bw_bullet_def *const def = &at->type->def;
    bw_hit_event *const hit = &at->impact.hit;
    *hit = bw_hit_at(at->pass->env, at->pass->targets, &at->contact, at->moment);
    hit->bullet = bullets->rows.records[at->row].id;
    hit->type = bw_bullet_type_id_of(bullets, at->row);
    hit->user_data = bullets->rows.records[at->row].user_data;
    hit->velocity = bw_shown_velocity(bw_vec3_from(at->velocity));
    bw_hit_set_damage(hit, (groups & def->hurts) != 0
                               ? bw_bullet_damage(bullets, at->row, at->moment, at->center)
                               : 0.0f);
    if ((groups & def->stopped_by) != 0) {
        hit->outcome = bw_outcome_of_stop(at);
    } else if (bw_has_left(def->pierce.count, bw_row_get_cold(&bullets->rows, at->row)->pierces)) {
        hit->outcome = BW_OUTCOME_PIERCED;
    }
}

/// Goes on into the target, which it may hit again after `delay`. False if it cannot remember that.
static bool enter(const bw_encounter *at, double delay) {
    bw_contact_pass *const pass = at->pass;
    bw_passage *const passage =
        bw_open_passage(pass, at->flight->progress.slot, at->type, at->contact.piece);
    if (passage != NULL) {
        passage->due = bw_earlier(
            bw_bullet_age(pass->bullets, at->row, at->moment) + bw_ticks_from(delay), BW_NEVER);
        // A new course starts at the contact's tick, with the true radius. It must still be inside
        // then.
        const double speeds = (bw_length(at->velocity) + bw_length(at->surface)) * at->pace;
        double margin = at->flight->slack + 4.0 * BW_SECONDS_PER_TICK * speeds;
        if (at->type->triggered[BW_TRIGGER_HIT] != 0) {
            // A change goes on from the true path, and not from its chord.
            const bw_vec3 position = bw_bullet_position(pass->bullets, at->row, at->moment);
            margin += bw_length(bw_sub(bw_vec_from(bw_keep_finite_vec3(position)), at->center));
        }
        passage->margin = (float)bw_min(margin, BW_MAX_MAGNITUDE);
    }
    return passage != NULL;
}

/// Whether the hook's new velocity leads into the target.
static bool is_sent_inward(const bw_encounter *at) {
    return bw_dot(bw_sub(bw_vec_from(at->impact.velocity), at->surface), at->contact.normal) < 0.0;
}

/// Settles the outcome by the hook's answer. A bullet that would go on into the target dies instead
/// if there is no room to remember that.
static void commit_to_outcome(bw_encounter *at) {
    bw_hit_event *const hit = &at->impact.hit;
    bw_hit_set_damage(hit, at->impact.action == BW_IMPACT_PARRY ? 0.0f : hit->damage);
    if (at->impact.action == BW_IMPACT_PARRY) {
        hit->outcome = BW_OUTCOME_REDIRECTED;
    } else if (at->impact.action == BW_IMPACT_REDIRECT) {
        hit->outcome =
            !is_sent_inward(at) || enter(at, BW_FOREVER) ? BW_OUTCOME_REDIRECTED : BW_OUTCOME_DIED;
    } else if (at->impact.action != BW_IMPACT_ACCEPT ||
               (hit->outcome == BW_OUTCOME_PIERCED && !enter(at, at->type->def.pierce.delay))) {
        hit->outcome = BW_OUTCOME_DIED;
    }
}

/// Makes the bullet a shot of the target that it has hit.
static void parry(bw_encounter *at) {
    bw_contact_pass *const pass = at->pass;
    const bw_target_id target = at->impact.hit.target;
    const bw_ownership owner = {target.generation, pass->targets->items[target.index].team};
    at->row =
        bw_bullet_hand_over(pass->bullets, pass->targets, pass->events, at->row, owner, at->moment);
}

/// The velocity that the hook has asked for, or for a parry that names none, the reflection.
static bw_vec velocity_asked(const bw_encounter *at) {
    if (at->impact.action != BW_IMPACT_PARRY || !bw_vec3_is_zero(at->impact.velocity)) {
        return bw_vec_from(at->impact.velocity);
    }
    const bw_bounce mirror = {.keep = 1.0f};
    return bw_add(
        bw_bounce_velocity(&mirror, bw_sub(at->velocity, at->surface), at->contact.normal, 0, NULL),
        at->surface);
}

/// Sends a bullet that survives its hit on.
static bw_sequel go_on(bw_encounter *at) {
    const double keep = (double)at->type->def.pierce.keep;
    const bw_vec redirected = velocity_asked(at);
    switch (at->impact.hit.outcome) {
    case BW_OUTCOME_PIERCED:
        if (keep == 1.0) {
            return BW_SEQUEL_SAME_COURSE;
        }
        bw_change_course(at, at->center, bw_scale(at->velocity, keep), at->moment);
        break;
    case BW_OUTCOME_STUCK:
        bw_stick(at);
        break;
    case BW_OUTCOME_REDIRECTED:
        if (at->impact.action == BW_IMPACT_PARRY) {
            bw_change_course(at, at->center, redirected, at->moment);
            (void)bw_count_round(at->pass, at->row, at->moment); // Two may parry it to and fro.
            parry(at);
        } else if (is_sent_inward(at)) {
            bw_change_course(at, at->center, redirected, at->moment);
        } else {
            bw_leave_surface(at, redirected);
        }
        break;
    default:
        bw_bounce_off(at, at->impact.hit.outcome == BW_OUTCOME_LANDED);
        bw_record_put(&at->pass->bullets->rows.records[at->row], BW_MEETS_SHOOTER,
                      at->type->def.bounce.hurts_shooter != 0);
        if ((bw_piece_groups(at->pass->targets, at->contact.piece) &
             at->type->def.bounce.parried_by) != 0) {
            parry(at);
        }
    }
    return BW_SEQUEL_NEW_COURSE;
}

/// Deals the hit, sends the bullet on or ends it, and then fires its children.
static bw_sequel strike(bw_encounter *at, uint32_t groups) {
    bw_contact_pass *const pass = at->pass;
    const bw_hit_event *const hit = &at->impact.hit;
    const uint32_t slot = at->flight->progress.slot;
    const uint32_t target = hit->target.index;
    const bool dies = hit->outcome == BW_OUTCOME_DIED;
    pass->stats->contacts++;
    bw_hit_deal(pass->targets, pass->events, at->contact.piece, hit,
                (bw_span){at->moment, at->moment});
    if (at->type->chooses && (groups & at->type->def.hurts) != 0) {
        (void)bw_remember(pass, slot, target, BW_PASSAGE_RECENT);
    }
    if (!dies && pass->targets->items[target].graze_radius > 0.0f) {
        bw_passage *const passage = bw_remember(pass, slot, target, BW_PASSAGE_GRAZED);
        if (passage != NULL) {
            passage->flags &= ~(uint32_t)BW_PASSAGE_GRAZING;
        }
    }
    const bw_vec3 arriving = bw_vec3_from(at->velocity);
    bw_sequel sequel = dies ? BW_SEQUEL_NONE : go_on(at);
    const bool keeps_heading = dies || hit->outcome == BW_OUTCOME_STUCK;
    const bw_cause cause = {
        .moment = at->moment,
        .motion = {bw_vec3_from(at->center), keeps_heading ? arriving : bw_vec3_from(at->velocity)},
        .contact = &at->contact};
    bw_brood brood;
    brood.count = 0;
    bw_brood_add(pass, at->row, BW_TRIGGER_HIT, &cause, &brood);
    if (dies) {
        bw_bullet_die(pass, at->row, &cause, &brood);
    } else {
        sequel = bw_sequel_of_both(
            sequel, bw_live_on(pass, at->row, (bw_outcome)hit->outcome, &cause, &brood));
    }
    bw_brood_fire(pass, &brood);
    return sequel;
}

bw_sequel bw_impact_apply(bw_contact_pass *pass, const bw_flight *flight) {
    const uint32_t row = bw_flight_row(pass->bullets, flight);
    const bw_targets *const targets = pass->targets;
    const uint32_t groups = bw_piece_groups(targets, flight->contact.piece);
    bw_type_room room;
    bw_encounter at = {.pass = pass,
                       .flight = flight,
                       .type = bw_row_own_type(&pass->bullets->rows, row, &room),
                       .row = row,
                       .moment = flight->moment,
                       .contact = flight->contact,
                       .pace = 1.0,
                       .center = bw_flight_center(flight, flight->fraction),
                       .velocity =
                           bw_vec_from(bw_bullet_velocity(pass->bullets, row, flight->moment))};
    const bool stops = (groups & at.type->def.stopped_by) != 0;
    const bool may_turn = stops || pass->host->hooks->impact != NULL;
    if (stops) {
        bw_meet_surface(&at);
    }
    if (may_turn || at.type->def.pierce.keep != 1.0f || at.type->def.bounce.count > 0) {
        bw_feel_surroundings(&at);
    }
    // A wide bullet that goes straight on leaves its many passages for the end of the segment.
    const bool is_wide =
        4.0 * flight->sweep.radius > bw_length(bw_sub(flight->sweep.to, flight->sweep.from));
    const bool may_change = at.type->triggered[BW_TRIGGER_HIT] >> at.type->def.child_count != 0;
    if (may_turn || may_change || !is_wide || at.type->def.pierce.keep != 1.0f) {
        bw_flight_close_passages(pass, flight);
    }
    if (may_turn && bw_rounds_so_far(pass, row, at.moment) >=
                        bw_min_u32(pass->env->def.max_rounds, UINT16_MAX)) {
        bw_hold_back(&at);
        return BW_SEQUEL_NEW_COURSE;
    }
    decide(&at, groups);
    if (bw_is_pushed_along(&at)) {
        bw_hold_back(&at);
        return BW_SEQUEL_NEW_COURSE;
    }
    if (at.is_silent) {
        bw_settle(&at);
        return BW_SEQUEL_NEW_COURSE;
    }
    bw_host_review(pass->host, &at.impact);
    if (at.impact.action == BW_IMPACT_IGNORE && enter(&at, BW_FOREVER)) {
        return BW_SEQUEL_SAME_COURSE;
    }
    commit_to_outcome(&at);
    return strike(&at, groups);
}
