// Steers bullets a batch at a time, and has each fire, become another type or end.
#include "step/changes/effects.h"
#include "attacks/become.h"
#include "attacks/homing.h"
#include "step/changes/timers.h"
#include "step/impacts/death.h"
#include "step/impacts/passing.h"
#include "step/impacts/stuck.h"

/// A type that a bullet has had for less than this, 0.1 ms, it has only passed through...
#define PASSING_AGE ((bw_ticks)70560)
/// ...and it passes through only so many in a row, or the step might not end.
#define MOST_FLIPS 16
/// Among no more targets than this it pays to look for the only one in some groups.
#define FEW_TARGETS 64

/// Takes a batch's leaves out of their trees, as many together as it can.
static void release_leaves(bw_contact_pass *pass, const bw_batch *batch) {
    const bw_rows *const rows = &pass->bullets->rows;
    for (uint32_t first = 0, end = 1; first < batch->count; first = end++) {
        uint32_t row = rows->ring.rows[batch->slots[first]];
        if (bw_bullet_attack(pass->bullets, row) == BW_NONE) {
            continue;
        }
        for (; end < batch->count && batch->moments[end] == batch->moments[first]; end++) {
            const uint32_t next = rows->ring.rows[batch->slots[end]];
            if (bw_bullet_attack(pass->bullets, next) == BW_NONE ||
                rows->owner[next] != rows->owner[row] || rows->leaf[next] <= rows->leaf[row]) {
                break;
            }
            row = next;
        }
        bw_leaves_release(pass->bullets, pass->events, batch->slots + first, end - first,
                          batch->moments[first]);
    }
}

/// The one target in some groups, or BW_NONE if there may be more or none.
static uint32_t only_target(const bw_targets *targets, uint32_t groups) {
    uint32_t only = BW_NONE;
    for (uint32_t i = targets->pool.taken.count <= FEW_TARGETS ? bw_pool_next(&targets->pool, 0)
                                                               : BW_NONE;
         i != BW_NONE; i = bw_pool_next(&targets->pool, i + 1)) {
        if ((targets->items[i].groups & groups) != 0) {
            if (only != BW_NONE) {
                return BW_NONE;
            }
            only = i;
        }
    }
    return only;
}

/// The target that a bullet aims at, or BW_NONE. After a hit it goes for no target that it has just
/// hit, but by a timer it does if there is no other.
static uint32_t choose(const bw_contact_pass *pass, bw_choice choice, bool is_timed,
                       bw_vec position, bw_ticks moment) {
    const double when = bw_env_when(pass->env, moment);
    const uint32_t target = bw_targets_nearest(pass->targets, &choice, position, when);
    if (target != BW_NONE || !is_timed ||
        bw_passages_first(choice.passages, choice.slot) == BW_NONE) {
        return target;
    }
    choice.passages = NULL;
    return bw_targets_nearest(pass->targets, &choice, position, when);
}

/// Writes the way from each bullet to the target that it aims at, where it has one.
static void aim(const bw_contact_pass *pass, uint32_t groups, const bw_batch *batch,
                const bw_vec3 *positions, bw_points *aims) {
    const bw_targets *const targets = pass->targets;
    const uint32_t only = batch->is_timed ? only_target(targets, groups) : BW_NONE;
    uint32_t known = BW_NONE; // Neighbours mostly share their target and their moment.
    bw_ticks known_at = 0;
    bw_vec center = {0.0, 0.0, 0.0};
    for (uint32_t i = 0; i < batch->count; i++) {
        const bw_ticks moment = batch->moments[i];
        bw_choice choice =
            bw_bullet_choice(pass->bullets, pass->bullets->rows.ring.rows[batch->slots[i]], groups);
        choice.filter.broken_since =
            batch->is_timed && pass->env->is_stepping ? bw_noticed_by(pass->env, moment) : 0;
        const uint32_t target = !bw_is_reachable(positions[i]) ? BW_NONE
                                : only == BW_NONE ? choose(pass, choice, batch->is_timed,
                                                           bw_vec_from(positions[i]), moment)
                                : bw_filter_chooses(targets, choice.filter, only) ? only
                                                                                  : BW_NONE;
        if (target == BW_NONE) {
            continue;
        }
        if (target != known || moment != known_at) {
            known = target;
            known_at = moment;
            center = bw_target_center(targets, target, bw_env_when(pass->env, moment));
        }
        bw_points_put(aims, i, bw_vec3_from(bw_sub(center, bw_vec_from(positions[i]))));
    }
}

/// Starts the changes that take time, and calls off those that the effects replace.
static void ease(bw_rows *rows, uint32_t row, const bw_effects *effects, bw_ticks moment) {
    const bool was_easing = bw_row_is(rows, row, BW_EASING);
    const bw_ticks over = bw_ticks_from((double)effects->over);
    if (over == 0 && !was_easing) {
        return;
    }
    bw_cold *const cold = bw_row_edit_cold(rows, row);
    const bw_ticks until = bw_free_age(rows, row, moment) + over;
    cold->speed_until = was_easing ? cold->speed_until : 0;
    cold->turn_until = was_easing && effects->aim == 0 ? cold->turn_until : 0;
    if (effects->speed >= 0.0f) {
        cold->speed_until = until;
        cold->final_speed = effects->speed;
    }
    if (effects->turn != 0.0f && over > 0) {
        cold->turn_until = until;
        cold->turn_rate = (float)bw_clamp((double)effects->turn / bw_seconds_from(over),
                                          -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE);
    }
    bw_bit_set(rows->masks[BW_EASING], row);
}

static bw_redirection redirection_of(const bw_env *env, const bw_effects *effects) {
    const bool is_sudden = bw_ticks_from((double)effects->over) == 0;
    const bw_sincos turn = is_sudden && effects->turn != 0.0f ? bw_sincos_of((double)effects->turn)
                                                              : (bw_sincos){0.0, 1.0};
    return (bw_redirection){bw_vec3_from(env->axes.forward), bw_vec3_from(env->axes.up),
                            (float)turn.sin, (float)turn.cos,
                            is_sudden ? effects->speed : BW_KEEP_SPEED};
}

void bw_effects_steer_batch(bw_contact_pass *pass, const bw_effects *effects,
                            const bw_batch *batch) {
    const bw_env *const env = pass->env;
    bw_rows *const rows = &pass->bullets->rows;
    const uint32_t end = (batch->count + BW_LANES - 1) / BW_LANES * BW_LANES;
    bw_vec3 positions[BW_BATCH_SIZE];
    bw_points velocities;
    bw_points aims;
    release_leaves(pass, batch);
    bw_points_clear(&velocities, 0, end);
    bw_points_clear(&aims, 0, end);
    for (uint32_t i = 0; i < batch->count; i++) {
        const bw_motion motion =
            bw_motion_at(env, rows, rows->ring.rows[batch->slots[i]], batch->moments[i]);
        positions[i] = motion.position;
        bw_points_put(&velocities, i, motion.velocity);
    }
    if (effects->aim != 0) {
        aim(pass, effects->aim, batch, positions, &aims);
    }
    const bw_redirection how = redirection_of(env, effects);
    BW_KERNEL_FOR(env->simd, bw_redirect)(&how, batch->count, &aims, &velocities);

    for (uint32_t i = 0; i < batch->count; i++) {
        const uint32_t row = rows->ring.rows[batch->slots[i]];
        const bw_vec3 previous = bw_position_within(env, rows, row, env->step.start);
        if ((rows->records[row].flags & BW_LANDED) != 0) {
            bw_bullet_lift(pass->bullets, row, batch->moments[i], bw_points_get(&velocities, i));
        }
        if (bw_passages_first(&pass->bullets->passages, batch->slots[i]) != BW_NONE) {
            bw_bullet_swing(pass->bullets, row,
                            bw_vec_from(bw_motion_at(env, rows, row, batch->moments[i]).velocity),
                            bw_vec_from(bw_points_get(&velocities, i)));
        }
        ease(rows, row, effects, batch->moments[i]);
        bw_motion_anchor(rows, row, (bw_motion){positions[i], bw_points_get(&velocities, i)},
                         batch->moments[i]);
        bw_row_set_previous(rows, row, previous);
        rows->records[row].flags &= (uint8_t) ~(BW_STUCK | BW_ROLLED);
    }
}

bool bw_effects_become(bw_contact_pass *pass, const bw_effects *effects, uint32_t slot,
                       bw_ticks moment) {
    bw_rows *const rows = &pass->bullets->rows;
    const uint32_t row = rows->ring.rows[slot];
    // A type that has been removed is no mistake of the host's: the bullet just stays as it is.
    const uint32_t version = bw_registry_current(rows->types, BW_HANDLE(effects->become));
    if (version == BW_NONE) {
        return false;
    }
    const bool is_flip = pass->env->is_stepping && !pass->env->is_interrupted &&
                         bw_bullet_age(pass->bullets, row, moment) < PASSING_AGE;
    if (is_flip && bw_row_get_cold(rows, row)->flips >= MOST_FLIPS) {
        bw_refuse(pass->errors, BW_ERROR_CAPACITY,
                  "a bullet stays of the type \"%s\", since it has become %d types in no time",
                  bw_registry_name(rows->types, bw_list_version(bw_row_list(rows, row))),
                  MOST_FLIPS);
        return false;
    }
    if (is_flip || bw_row_is(rows, row, BW_HAS_COLD)) {
        bw_cold *const cold = bw_row_edit_cold(rows, row);
        cold->flips = is_flip ? (uint16_t)(cold->flips + 1) : 0;
    }
    const bool regroups = bw_passages_first(&pass->bullets->passages, slot) != BW_NONE &&
                          !bw_bullet_type(pass->bullets, row)->def.pierce.by_part !=
                              !bw_type_at(rows->types, version)->def.pierce.by_part;
    bw_stuck_keep_pace(pass->bullets, bw_bullet_become(pass->bullets, row, version, moment));
    if (regroups) {
        bw_regroup_passages(pass, rows->ring.rows[slot], moment);
    }
    return true;
}

static bw_cause cause_of(const bw_bullets *bullets, const bw_occasion *when) {
    const uint32_t row = bullets->rows.ring.rows[when->slot];
    return (bw_cause){.moment = when->moment,
                      .motion = {bw_bullet_position(bullets, row, when->moment),
                                 bw_bullet_velocity(bullets, row, when->moment)},
                      .contact = when->contact};
}

/// Ends a bullet as its lifetime would. Only a slice can set off an explosion, so before that one
/// that has a fuse is left for the next.
static void end(bw_contact_pass *pass, const bw_occasion *when, bw_brood *brood) {
    bw_bullets *const bullets = pass->bullets;
    bw_rows *const rows = &bullets->rows;
    uint32_t row = rows->ring.rows[when->slot];
    bw_type_room room;
    const bw_explosion *const explosion = &bw_row_own_type(rows, row, &room)->def.explosion;
    const bool is_in_slice =
        pass->env->is_stepping && pass->env->slice.end > pass->env->slice.start;
    if (!pass->is_catching_up &&
        (is_in_slice || explosion->radius == 0.0f || !explosion->on_lifetime)) {
        bw_cause cause = cause_of(bullets, when);
        cause.contact = NULL;
        bw_bullet_die(pass, row, &cause, brood);
        return;
    }
    if (bw_bullet_attack(bullets, row) != BW_NONE) {
        row = bw_bullet_release(bullets, pass->events, row, when->moment);
    }
    bw_bit_set(rows->masks[BW_FINISHED], row);
    bw_bit_set(rows->masks[BW_WATCHED], row);
}

bw_sequel bw_effects_finish(bw_contact_pass *pass, const bw_effects *effects,
                            const bw_occasion *when, uint32_t volley, bw_brood *brood) {
    if (effects->fire.generation != 0) {
        const bw_cause cause = cause_of(pass->bullets, when);
        bw_brood_add_one(pass, pass->bullets->rows.ring.rows[when->slot], effects, volley, &cause,
                         brood);
    }
    const bool has_become = effects->become.generation != 0 &&
                            bw_effects_become(pass, effects, when->slot, when->moment);
    if (effects->end) {
        end(pass, when, brood);
        return BW_SEQUEL_NONE;
    }
    return has_become ? BW_SEQUEL_NEW_TYPE : BW_SEQUEL_SAME_COURSE;
}

bw_sequel bw_effects_apply(bw_contact_pass *pass, const bw_effects *effects,
                           const bw_occasion *when, uint32_t volley, bw_brood *brood) {
    const bw_rows *const rows = &pass->bullets->rows;
    // Steered off the surface that it has just stuck in, it would hit that again at once.
    const bool has_stuck =
        when->contact != NULL && (rows->records[rows->ring.rows[when->slot]].flags & BW_STUCK) != 0;
    if (!bw_effects_steer(effects) || has_stuck) {
        return bw_effects_finish(pass, effects, when, volley, brood);
    }
    bw_batch one;
    one.count = 1;
    one.is_timed = when->ages != NULL;
    one.slots[0] = when->slot;
    one.moments[0] = when->moment;
    bw_effects_steer_batch(pass, effects, &one);
    return bw_sequel_of_both(BW_SEQUEL_NEW_COURSE,
                             bw_effects_finish(pass, effects, when, volley, brood));
}

bw_sequel bw_changes_apply(bw_contact_pass *pass, const bw_occasion *when, bw_brood *brood) {
    bw_rows *const rows = &pass->bullets->rows;
    const uint32_t version = bw_list_version(bw_row_list(rows, rows->ring.rows[when->slot]));
    bw_type_room room;
    const bw_type *const type = bw_row_own_type(rows, rows->ring.rows[when->slot], &room);
    bw_sequel sequel = BW_SEQUEL_SAME_COURSE;
    bw_registry_hold(rows->types, version); // This may be its last bullet.
    for (uint32_t bits = when->changes; bits != 0 && sequel != BW_SEQUEL_NONE; bits &= bits - 1) {
        const bw_change *const change = &type->changes[bw_lowest_bit(bits)];
        const bw_beats timer =
            when->ages != NULL ? bw_beats_within(change, *when->ages) : (bw_beats){0};
        sequel = bw_sequel_of_both(
            sequel, bw_effects_apply(pass, &change->effects, when, (uint32_t)timer.first, brood));
    }
    bw_registry_release(rows->types, version);
    return sequel;
}

bw_sequel bw_changes_run(bw_contact_pass *pass, const bw_occasion *when) {
    bw_brood brood;
    brood.count = 0;
    const bw_sequel sequel =
        when->changes != 0 ? bw_changes_apply(pass, when, &brood) : BW_SEQUEL_SAME_COURSE;
    bw_brood_fire(pass, &brood);
    return sequel;
}

bw_sequel bw_live_on(bw_contact_pass *pass, uint32_t row, bw_outcome outcome, const bw_cause *cause,
                     bw_brood *brood) {
    bw_rows *const rows = &pass->bullets->rows;
    const bw_type *const type = bw_bullet_type(pass->bullets, row);
    // The children of a hit have been fired, whatever its outcome.
    uint32_t changes = type->triggered[BW_TRIGGER_HIT] >> type->def.child_count
                                                              << type->def.child_count;
    if (outcome == BW_OUTCOME_PIERCED) {
        bw_row_edit_cold(rows, row)->pierces++;
    } else if (outcome == BW_OUTCOME_BOUNCED || outcome == BW_OUTCOME_LANDED) {
        bw_row_edit_cold(rows, row)->bounces++;
        changes |= type->triggered[BW_TRIGGER_BOUNCE];
    }
    const bw_occasion hit = {rows->records[row].id.index, changes, cause->moment, cause->contact,
                             NULL};
    const double reach = bw_bullet_reach(pass->bullets, row);
    const bw_sequel sequel =
        changes != 0 ? bw_changes_apply(pass, &hit, brood) : BW_SEQUEL_SAME_COURSE;
    if (sequel == BW_SEQUEL_NEW_TYPE && outcome == BW_OUTCOME_BOUNCED) {
        // A larger type would find itself inside the surface that it has just left.
        row = rows->ring.rows[hit.slot];
        const double growth = bw_max(bw_bullet_reach(pass->bullets, row) - reach, 0.0);
        bw_row_set_position(rows, row,
                            bw_vec3_from(bw_add_scaled(bw_vec_from(bw_row_position(rows, row)),
                                                       cause->contact->normal, growth)));
    }
    return sequel;
}
