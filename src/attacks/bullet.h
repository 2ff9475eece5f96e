// One bullet, by its row, whether it is free or in a tree: where it is, and how it ends.
//
// A `moment` lies in the world's step.
#ifndef BW_ATTACKS_BULLET_H
#define BW_ATTACKS_BULLET_H

#include "attacks/frame.h"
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
    bw_head_listener head_listener;
} bw_bullets;

/// What a step holds for the bullets of one type in one branch of an attack.
typedef struct bw_window {
    bw_span active; ///< The part of the step in which they can hit, if they `sweep` at all.
    bw_ticks stop;  ///< The end of the step, or the moment at which they expire or are released.
    bool sweeps;
    bool shown; ///< They are active until `stop`.
    bool expires, releases;
} bw_window;

bw_window bw_window_of(const bw_attack *attack, const bw_branch *branch, const bw_type *type,
                       bw_span step);

/// Opens and sets the frame of a bullet in a tree.
void bw_bullet_frame(const bw_bullets *bullets, uint32_t row, bw_ticks moment, bw_frame *frame);

bw_vec3 bw_bullet_position(const bw_bullets *bullets, uint32_t row, bw_ticks moment);

bw_vec3 bw_bullet_velocity(const bw_bullets *bullets, uint32_t row, bw_ticks moment);

/// What a bullet homes on, or would once it is free.
bw_target_id bw_bullet_goal(const bw_bullets *bullets, uint32_t row);

/// Frees a bullet from its tree, with the velocity that it has, and returns its new row. It may
/// move any row.
uint32_t bw_bullet_release(bw_bullets *bullets, bw_event_log *events, uint32_t row,
                           bw_ticks moment);

/// Takes a bullet off the target that it is stuck to, if any.
void bw_bullet_unstick(bw_rows *rows, uint32_t row);

/// Reports a bullet's death and removes it. No other row moves, but its type may be freed.
void bw_bullet_end(bw_bullets *bullets, bw_event_log *events, uint32_t row, bw_death_cause cause,
                   bw_ticks moment, bw_vec3 position);

BW_INLINE const bw_type *bw_bullet_type(const bw_bullets *bullets, uint32_t row) {
    return bw_list_type(&bullets->rows, bw_row_list(&bullets->rows, row));
}

BW_INLINE bw_bullet_type_id bw_bullet_type_id_of(const bw_bullets *bullets, uint32_t row) {
    return bw_list_type_id(&bullets->rows, bw_row_list(&bullets->rows, row));
}

/// The attack in whose tree a bullet is, or BW_NONE.
BW_INLINE uint32_t bw_bullet_attack(const bw_bullets *bullets, uint32_t row) {
    return bw_list_is_tree(bw_row_list(&bullets->rows, row))
               ? bw_owner_attack(bullets->rows.owner[row])
               : BW_NONE;
}

BW_INLINE bw_ticks bw_bullet_age(const bw_bullets *bullets, uint32_t row, bw_ticks moment) {
    const uint32_t attack = bw_bullet_attack(bullets, row);
    return attack != BW_NONE ? bw_attack_age(&bullets->attacks.items[attack], moment)
                             : bw_later(moment - bullets->rows.records[row].born, 0);
}

/// The moment at which a bullet reaches an age, which may be before the step or BW_NEVER.
BW_INLINE bw_ticks bw_bullet_moment(const bw_bullets *bullets, uint32_t row, bw_ticks age) {
    const uint32_t attack = bw_bullet_attack(bullets, row);
    return attack != BW_NONE ? bw_attack_moment(&bullets->attacks.items[attack], age)
                             : bullets->rows.records[row].born + age;
}

/// The branch of an owner, before any variation, which changes none of its times.
BW_INLINE const bw_branch *bw_owner_times(const bw_attacks *attacks, uint32_t owner) {
    return &bw_attack_pattern(attacks, bw_owner_attack(owner))->branches[bw_owner_branch(owner)];
}

/// Whom a bullet meets, among the targets in `groups`.
BW_INLINE bw_target_filter bw_bullet_filter(const bw_bullets *bullets, uint32_t row,
                                            uint32_t groups) {
    return (bw_target_filter){groups, bullets->rows.records[row].shooter,
                              bullets->rows.records[row].team};
}

/// A free bullet's motion after `seconds` of its type's steering, drag and acceleration, with the
/// targets at the fraction `when` of the step.
bw_motion bw_bullet_advance(const bw_bullets *bullets, const bw_targets *targets, uint32_t row,
                            const bw_type *type, bw_motion motion, double seconds, double when);

#endif
