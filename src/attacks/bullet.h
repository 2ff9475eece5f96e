// One bullet, by its row, whether it is free or in a tree: where it is, and how it ends.
//
// A `moment` lies in the world's step.
#ifndef BW_ATTACKS_BULLET_H
#define BW_ATTACKS_BULLET_H

#include "attacks/fade.h"
#include "bullets/fields.h"
#include "bullets/own_type.h"
#include "collision/sweep.h"
#include "output/events.h"

/// Who is told when a bullet that heads a curved beam ends.
typedef struct bw_head_listener {
    void (*on_end)(void *context, bw_bullet_id head, bw_ticks moment, bw_vec3 position);
    void *context;
} bw_head_listener;

/// All of a world's bullets: their rows, and the attacks whose trees place some of them.
typedef struct bw_bullets {
    const bw_env *env;
    bw_rows rows;
    bw_attacks attacks;
    bw_passages passages;
    bw_fields fields;
    bw_fades fades;
    uint32_t ending_count; ///< Rows in BW_ENDING...
    bw_ticks first_ending; ///< ...none of which dies before this.
    void *commit_scratch;  ///< For bw_bullets_end_due.
    bw_head_listener head_listener;
    struct bw_observer *observer; ///< Set while a forecast runs.
} bw_bullets;

/// What a step holds for the bullets of one type in one branch of an attack.
typedef struct bw_window {
    bw_span active; ///< The part of the step in which they can hit, if they `sweep` at all.
    bw_ticks stop;  ///< The end of the step, or the moment at which they expire or are released.
    bool sweeps;
    bool shown; ///< They are active until `stop`.
    bool expires, releases;
} bw_window;

/// `expiry` is the attack's age at which their lifetime ends.
bw_window bw_window_of(const bw_attack *attack, const bw_branch *branch, bw_ticks expiry,
                       bw_span step);

/// Likewise for one leaf, in the slice.
bw_window bw_leaf_window(const bw_bullets *bullets, uint32_t row);

/// Opens and sets the frame of a bullet in a tree.
void bw_bullet_frame(const bw_bullets *bullets, uint32_t row, bw_ticks moment, bw_frame *frame);

bw_vec3 bw_bullet_position(const bw_bullets *bullets, uint32_t row, bw_ticks moment);

/// At rest it is a creep; see BW_CREEP.
bw_vec3 bw_bullet_velocity(const bw_bullets *bullets, uint32_t row, bw_ticks moment);

/// What a bullet homes on, or would once it is free.
bw_target_id bw_bullet_goal(const bw_bullets *bullets, uint32_t row);

/// Frees a bullet from its tree, with the velocity that it has, and returns its new row. It may
/// move any row.
uint32_t bw_bullet_release(bw_bullets *bullets, bw_event_log *events, uint32_t row,
                           bw_ticks moment);

/// The most leaves that are freed together.
#define BW_MOST_RELEASED 64u

/// Likewise for the bullets in some slots, which are ascending leaves of one branch of an attack.
void bw_leaves_release(bw_bullets *bullets, bw_event_log *events, const uint32_t *slots,
                       uint32_t count, bw_ticks moment);

/// Prunes a leaf's node, and ends its attack if that was the last.
void bw_leaf_prune(bw_bullets *bullets, bw_event_log *events, uint32_t attack, uint32_t node,
                   bw_ticks moment);

/// Reports a bullet's death and removes it. No other row moves, but its type may be freed.
void bw_bullet_end(bw_bullets *bullets, bw_event_log *events, uint32_t row, bw_death_cause cause,
                   bw_ticks moment, bw_vec3 position);

/// Removes a bullet that heads no beam, with no death event and no fade.
void bw_bullet_discard(bw_bullets *bullets, bw_event_log *events, uint32_t row, bw_ticks moment);

/// Has a bullet die with no effect at a moment of the step, for bw_bullets_end_due to remove. That
/// is quicker in the order of the rows than in that of time. Any thread may do it for its own
/// block.
BW_INLINE void bw_row_doom(bw_rows *rows, const bw_env *env, uint32_t row, bw_ticks moment,
                           bw_vec3 position) {
    if (env->def.when_full == BW_FULL_RECYCLE && !bw_list_is_tree(bw_row_list(rows, row))) {
        // It may yet be recycled on its way there, and has no other use for its cold data.
        bw_cold *const cold = bw_row_edit_cold(rows, row);
        cold->stopped_at = bw_row_anchor(rows, row);
        cold->origin = bw_row_position(rows, row);
        cold->offset = (bw_vec3){rows->vx[row], rows->vy[row], rows->vz[row]};
    }
    const uint32_t list = bw_row_list(rows, row);
    if (!bw_list_is_tree(list) && bw_list_type(rows, list)->look.fade_out > 0.0f) {
        // Its anchor is about to move, and it may fade out at this velocity.
        const bw_vec3 velocity = bw_motion_at(env, rows, row, moment).velocity;
        rows->vx[row] = velocity.x;
        rows->vy[row] = velocity.y;
        rows->vz[row] = velocity.z;
    }
    bw_row_end_pace(rows, row, moment);
    bw_row_set_position(rows, row, position);
    rows->anchor[row] = (double)moment;
    bw_bit_set(rows->masks[BW_ENDING], row);
}

/// Gives a doomed free bullet its course back, so that it can be recycled before its death.
BW_INLINE void bw_row_reprieve(bw_rows *rows, uint32_t row) {
    const bw_cold *const cold = &rows->cold[row];
    rows->anchor[row] = (double)cold->stopped_at;
    bw_row_set_position(rows, row, cold->origin);
    rows->vx[row] = cold->offset.x;
    rows->vy[row] = cold->offset.y;
    rows->vz[row] = cold->offset.z;
}

/// Counts rows that have been doomed, of which the first dies at `moment`.
BW_INLINE void bw_bullets_count_doomed(bw_bullets *bullets, uint32_t count, bw_ticks moment) {
    bullets->first_ending =
        bullets->ending_count > 0 ? bw_earlier(bullets->first_ending, moment) : moment;
    bullets->ending_count += count;
}

BW_INLINE const bw_type *bw_bullet_type(const bw_bullets *bullets, uint32_t row) {
    return bw_list_type(&bullets->rows, bw_row_list(&bullets->rows, row));
}

BW_INLINE bw_bullet_type_id bw_bullet_type_id_of(const bw_bullets *bullets, uint32_t row) {
    return bw_list_type_id(&bullets->rows, bw_row_list(&bullets->rows, row));
}

BW_INLINE bw_death_event bw_death_of(const bw_bullets *bullets, uint32_t row, bw_death_cause cause,
                                     bw_ticks moment, bw_vec3 position) {
    return (bw_death_event){.bullet = bullets->rows.records[row].id,
                            .type = bw_bullet_type_id_of(bullets, row),
                            .user_data = bullets->rows.records[row].user_data,
                            .position = bw_keep_finite_vec3(position),
                            .time = bw_event_time(bullets->env, moment),
                            .cause = (uint32_t)cause};
}

/// The attack in whose tree a bullet is, or BW_NONE.
BW_INLINE uint32_t bw_bullet_attack(const bw_bullets *bullets, uint32_t row) {
    return bw_list_is_tree(bw_row_list(&bullets->rows, row))
               ? bw_owner_attack(bullets->rows.owner[row])
               : BW_NONE;
}

BW_INLINE bw_ticks bw_bullet_age(const bw_bullets *bullets, uint32_t row, bw_ticks moment) {
    const uint32_t attack = bw_bullet_attack(bullets, row);
    if (attack == BW_NONE) {
        return bw_free_age(&bullets->rows, row, moment);
    }
    return bw_later(
        bw_attack_age(&bullets->attacks.items[attack], moment) - bullets->rows.born[row], 0);
}

/// The moment at which a bullet reaches an age, which may be before the step or BW_NEVER.
BW_INLINE bw_ticks bw_bullet_moment(const bw_bullets *bullets, uint32_t row, bw_ticks age) {
    const uint32_t attack = bw_bullet_attack(bullets, row);
    return attack != BW_NONE
               ? bw_attack_moment(&bullets->attacks.items[attack], bullets->rows.born[row] + age)
               : bw_free_moment(&bullets->rows, row, age);
}

BW_INLINE bw_ticks bw_bullet_lifetime(const bw_bullets *bullets, uint32_t row) {
    return bw_row_lifetime(&bullets->rows, bw_bullet_type(bullets, row), row);
}

/// The moment at which a bullet's lifetime ends, as bw_bullet_moment.
BW_INLINE bw_ticks bw_bullet_expiry(const bw_bullets *bullets, uint32_t row) {
    return bw_bullet_moment(bullets, row, bw_bullet_lifetime(bullets, row));
}

/// The branch of an owner, which may be worked out in `room`.
BW_INLINE const bw_branch *bw_owner_times(const bw_attacks *attacks, uint32_t owner,
                                          bw_varied_branch *room) {
    const uint32_t attack = bw_owner_attack(owner);
    bw_branch_vary(room, bw_attack_pattern(attacks, attack), bw_owner_branch(owner),
                   &attacks->extras[attack].arguments);
    return room->branch;
}

/// Whom a bullet meets, among the targets in `groups`.
BW_INLINE bw_target_filter bw_bullet_filter(const bw_bullets *bullets, uint32_t row,
                                            uint32_t groups) {
    const bw_record *const record = &bullets->rows.records[row];
    return (bw_target_filter){.groups = groups,
                              .shooter = record->shooter,
                              .team = record->team,
                              .meets_shooter = (record->flags & BW_MEETS_SHOOTER) != 0};
}

// Seeds of a bullet's own, which hand down from what the host fired to all that comes of it. What
// has none, which is 0, draws from the world's seed and from the order of firing.

/// The seed of number `value` among what comes of something with an own seed; or 0 if it has none.
BW_INLINE uint32_t bw_seed_for(uint32_t own, uint32_t value) {
    return own != 0 ? bw_max_u32(bw_mix(own, value), 1) : 0;
}

BW_INLINE uint32_t bw_bullet_own_seed(const bw_bullets *bullets, uint32_t row) {
    const bw_rows *const rows = &bullets->rows;
    const uint32_t attack = bw_bullet_attack(bullets, row);
    if (attack == BW_NONE) {
        return bw_row_get_cold(rows, row)->seed;
    }
    const bw_attack *const item = &bullets->attacks.items[attack];
    // Layers draw by their small ordinals, which these must not meet.
    const uint32_t place =
        bw_owner_branch(rows->owner[row]) * BW_MAX_ATTACK_BULLETS + rows->leaf[row];
    return bw_seed_for(item->has_own_seed ? item->seed : 0, ~place);
}

/// The seed of a bullet's draws.
BW_INLINE uint32_t bw_bullet_seed(const bw_bullets *bullets, uint32_t row) {
    const uint32_t own = bw_bullet_own_seed(bullets, row);
    const bw_bullet_id id = bullets->rows.records[row].id;
    return own != 0 ? own : bw_mix(bw_mix(bullets->env->seed, id.index), id.generation);
}

/// The own seed of a volley of a pattern that a bullet fires, after the contacts that it has had.
BW_INLINE uint32_t bw_child_seed(const bw_bullets *bullets, uint32_t row, bw_pattern_id pattern,
                                 uint32_t volley) {
    const uint32_t own = bw_bullet_own_seed(bullets, row);
    if (own == 0) {
        return 0;
    }
    const bw_cold *const cold = bw_row_get_cold(&bullets->rows, row);
    // The id of a pattern depends on the order of loading, and its key does not.
    const uint32_t key = (uint32_t)bw_registry_key(bullets->attacks.patterns, BW_HANDLE(pattern));
    return bw_seed_for(bw_seed_for(own, key),
                       bw_mix(volley, (uint32_t)cold->pierces << 16 | cold->bounces));
}

/// Ends the curved beams behind a bullet, which dies or jumps away at a moment and a position.
BW_INLINE void bw_bullet_drop_beams(bw_bullets *bullets, uint32_t row, bw_ticks moment,
                                    bw_vec3 position) {
    bw_record *const record = &bullets->rows.records[row];
    if ((record->flags & BW_HEADS_BEAM) != 0) {
        bullets->head_listener.on_end(bullets->head_listener.context, record->id, moment,
                                      bw_keep_finite_vec3(position));
        bw_record_put(record, BW_HEADS_BEAM, false);
    }
}

#endif
