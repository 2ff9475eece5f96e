// Looks at single bullets, frees them from their trees and ends them.
#include "attacks/bullet.h"

bw_window bw_window_of(const bw_attack *attack, const bw_branch *branch, bw_ticks expiry,
                       bw_span step) {
    const bw_ticks start = bw_later(step.start, attack->since);
    const bw_ticks death = bw_later(bw_attack_moment(attack, expiry), start);
    const bw_ticks release = bw_later(bw_attack_moment(attack, branch->release), start);
    bw_window window = {.stop = bw_earlier(step.end, bw_earlier(death, release))};
    window.expires = death == window.stop;
    window.releases = release == window.stop && !window.expires;
    window.active =
        (bw_span){bw_later(start, bw_attack_moment(attack, branch->active.start)),
                  bw_earlier(window.stop, bw_attack_moment(attack, branch->active.end))};
    window.sweeps =
        window.active.start <= window.active.end &&
        bw_attack_age(attack, window.active.start) < bw_earlier(branch->active.end, expiry);
    const bw_ticks last_age = bw_earlier(bw_attack_age(attack, window.stop), expiry - 1);
    window.shown = bw_branch_is_active(branch, bw_later(last_age, 0));
    window.releases = window.releases && window.shown;
    return window;
}

bw_window bw_leaf_window(const bw_bullets *bullets, uint32_t row) {
    const uint32_t owner = bullets->rows.owner[row];
    bw_varied_branch varied;
    return bw_window_of(&bullets->attacks.items[bw_owner_attack(owner)],
                        bw_owner_times(&bullets->attacks, owner, &varied),
                        bullets->rows.born[row] + bw_bullet_lifetime(bullets, row),
                        bullets->env->slice);
}

void bw_bullet_frame(const bw_bullets *bullets, uint32_t row, bw_ticks moment, bw_frame *frame) {
    const uint32_t owner = bullets->rows.owner[row];
    bw_frame_open(frame, &bullets->attacks, owner);
    bw_frame_set(frame, &bullets->attacks, bw_owner_attack(owner), bullets->env->step, moment);
}

bw_vec3 bw_bullet_position(const bw_bullets *bullets, uint32_t row, bw_ticks moment) {
    const bw_rows *const rows = &bullets->rows;
    if (bw_bullet_attack(bullets, row) == BW_NONE) {
        return bw_position_within(bullets->env, rows, row, moment);
    }
    if (!bullets->env->is_stepping && moment == bullets->env->step.end &&
        !bw_row_is(rows, row, BW_FRESH) && !bw_row_is(rows, row, BW_UNPLACED) &&
        !bw_row_is(rows, row, BW_HIDDEN)) {
        return bw_row_position(rows, row);
    }
    bw_frame frame;
    bw_bullet_frame(bullets, row, moment, &frame);
    return bw_keep_finite_vec3(bw_frame_position(&frame, bullets->env->simd, rows->leaf[row]));
}

bw_vec3 bw_bullet_velocity(const bw_bullets *bullets, uint32_t row, bw_ticks moment) {
    const bw_rows *const rows = &bullets->rows;
    const uint32_t attack = bw_bullet_attack(bullets, row);
    if (attack == BW_NONE) {
        return bw_motion_at(bullets->env, rows, row, moment).velocity;
    }
    bw_frame frame;
    bw_frame_open(&frame, &bullets->attacks, rows->owner[row]);
    return bw_keep_finite_vec3(bw_frame_velocity(&frame, &bullets->attacks, bullets->env->simd,
                                                 attack, rows->leaf[row], bullets->env->step,
                                                 moment));
}

bw_target_id bw_bullet_goal(const bw_bullets *bullets, uint32_t row) {
    const uint32_t attack = bw_bullet_attack(bullets, row);
    const bw_target_id own = bw_row_get_cold(&bullets->rows, row)->goal;
    return attack != BW_NONE && (own.index | own.generation) == 0
               ? bullets->attacks.extras[attack].goal
               : own;
}

void bw_leaf_prune(bw_bullets *bullets, bw_event_log *events, uint32_t attack, uint32_t node,
                   bw_ticks moment) {
    bw_attacks *const attacks = &bullets->attacks;
    bw_attack_extra *const extra = &attacks->extras[attack];
    extra->bullets--;
    extra->pruned_at = bw_later(extra->pruned_at, moment);
    if (!bw_tree_prune(&attacks->nodes, node)) {
        return;
    }
    // What it lost before a late firing's moment in the past is no part of a snapshot.
    const bw_ticks last = bullets->env->lateness > 0 ? moment : extra->pruned_at;
    const bw_attack_end_event event = {
        .attack = bw_attack_id_of(attacks, attack),
        .pattern = bw_pattern_id_of(attacks->patterns, attacks->items[attack].pattern),
        .user_data = extra->user_data,
        .time = bw_event_time(bullets->env, last)};
    bw_event_log_write(events, BW_EVENT_ATTACK_END, &event, sizeof event);
    bw_attack_free(attacks, attack);
}

/// What the leaves of one branch take with them as they leave their tree.
typedef struct parting {
    bw_ticks moment, age; ///< The latter is their attack's.
    float scale;
} parting;

/// Makes a leaf a free bullet, which has yet to be given its course, and returns its new row.
static uint32_t detach(bw_bullets *bullets, bw_event_log *events, uint32_t row,
                       const parting *from) {
    bw_rows *const rows = &bullets->rows;
    const uint32_t seed = bw_bullet_own_seed(bullets, row);
    const bw_target_id goal = bw_bullet_goal(bullets, row);
    if (from->scale != 1.0f || goal.generation != 0 || seed != 0) {
        bw_cold *const cold = bw_row_edit_cold(rows, row);
        cold->scale = bw_scales_joined(cold->scale, from->scale);
        cold->goal = goal;
        cold->seed = seed;
    }
    rows->born[row] = from->moment - bw_later(from->age - rows->born[row], 0);
    bw_bit_clear(rows->masks[BW_HIDDEN], row);
    bw_leaf_prune(bullets, events, bw_owner_attack(rows->owner[row]), rows->node[row],
                  from->moment);
    // Kernels read the owner and the number of a dead leaf, so no velocity may overwrite those.
    const uint32_t loose =
        bw_rows_transfer(rows, row, bw_list_for(bw_list_version(bw_row_list(rows, row)), false));
    // A restore makes every leaf fresh, which must not carry over.
    bw_bit_put(rows->masks[BW_FRESH], loose, !bullets->env->is_stepping);
    return loose;
}

void bw_leaves_release(bw_bullets *bullets, bw_event_log *events, const uint32_t *slots,
                       uint32_t count, bw_ticks moment) {
    const bw_env *const env = bullets->env;
    bw_rows *const rows = &bullets->rows;
    const uint32_t owner = rows->owner[rows->ring.rows[slots[0]]];
    const uint32_t attack = bw_owner_attack(owner);
    const bw_attack *const item = &bullets->attacks.items[attack];
    uint32_t numbers[BW_MOST_RELEASED + BW_LANES];
    for (uint32_t i = 0; i < count + BW_LANES; i++) {
        numbers[i] = i < count ? rows->leaf[rows->ring.rows[slots[i]]] : 0;
    }
    bw_points places[2]; // As the step began, and now.
    bw_points velocities;
    bw_frame frame;
    bw_frame_open(&frame, &bullets->attacks, owner);
    for (size_t i = 0; i < 2; i++) {
        bw_frame_set(&frame, &bullets->attacks, attack, env->step,
                     i == 0 ? bw_later(env->step.start, item->since) : moment);
        BW_KERNEL_FOR(env->simd, bw_place_leaves)(&frame, numbers, count, &places[i], 0, NULL);
    }
    const parting from = {moment, bw_attack_age(item, moment), frame.radius_scale};
    bw_frame_velocities(&frame, &bullets->attacks, env->simd, &(bw_leaves){attack, count, numbers},
                        env->step, moment, &velocities, 0, false);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = detach(bullets, events, rows->ring.rows[slots[i]], &from);
        bw_motion_anchor(rows, row,
                         (bw_motion){bw_keep_finite_vec3(bw_points_get(&places[1], i)),
                                     bw_keep_finite_vec3(bw_points_get(&velocities, i))},
                         moment);
        bw_row_set_previous(rows, row, bw_keep_finite_vec3(bw_points_get(&places[0], i)));
    }
}

uint32_t bw_bullet_release(bw_bullets *bullets, bw_event_log *events, uint32_t row,
                           bw_ticks moment) {
    const uint32_t slot = bullets->rows.records[row].id.index;
    bw_leaves_release(bullets, events, &slot, 1, moment);
    return bullets->rows.ring.rows[slot];
}

void bw_bullet_discard(bw_bullets *bullets, bw_event_log *events, uint32_t row, bw_ticks moment) {
    bw_rows *const rows = &bullets->rows;
    if (bw_list_is_tree(bw_row_list(rows, row))) {
        bw_leaf_prune(bullets, events, bw_owner_attack(rows->owner[row]), rows->node[row], moment);
    }
    if (bullets->passages.count > 0) {
        bw_passages_forget(&bullets->passages, rows->records[row].id.index);
    }
    bullets->ending_count -= bw_row_is(rows, row, BW_ENDING) ? 1 : 0;
    bw_rows_remove(rows, row);
}

void bw_bullet_end(bw_bullets *bullets, bw_event_log *events, uint32_t row, bw_death_cause cause,
                   bw_ticks moment, bw_vec3 position) {
    bw_rows *const rows = &bullets->rows;
    const uint32_t list = bw_row_list(rows, row);
    bw_death_event *const event = bw_event_log_add(events, BW_EVENT_DEATH, sizeof *event);
    if (event != NULL) {
        *event = bw_death_of(bullets, row, cause, moment, position);
    }
    bw_bullet_drop_beams(bullets, row, moment, position);
    if (bw_list_type(rows, list)->look.fade_out > 0.0f) {
        bw_fade_begin(&bullets->fades, &(bw_dying){bullets->env, rows, &bullets->attacks, row,
                                                   moment, position, cause != BW_DEATH_HIT});
    }
    bw_bullet_discard(bullets, events, row, moment);
}
