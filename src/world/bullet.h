// One bullet, by its row, whether it is free or in a tree: where it is, and how it ends.
//
// A `moment` lies in the world's step.
#ifndef BW_WORLD_BULLET_H
#define BW_WORLD_BULLET_H

#include "attacks/frame.h"
#include "collision/sweep.h"
#include "world/world.h"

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
void bw_bullet_frame(const bw_world *world, uint32_t row, bw_ticks moment, bw_frame *frame);

bw_vec3 bw_bullet_position(const bw_world *world, uint32_t row, bw_ticks moment);

bw_vec3 bw_bullet_velocity(const bw_world *world, uint32_t row, bw_ticks moment);

/// What a bullet homes on, or would once it is free.
bw_target_id bw_bullet_goal(const bw_world *world, uint32_t row);

/// A free bullet's motion after `seconds` of its type's steering, drag and acceleration, with the
/// targets at the fraction `when` of the step.
bw_motion bw_bullet_advance(const bw_world *world, uint32_t row, const bw_type *type,
                            bw_motion motion, double seconds, double when);

/// Frees a bullet from its tree, with the velocity that it has, and returns its new row. It may
/// move any row.
uint32_t bw_bullet_release(bw_world *world, uint32_t row, bw_ticks moment);

/// Takes a bullet off the target that it is stuck to, if any.
void bw_bullet_unstick(const bw_rows *rows, uint32_t row);

/// Reports a bullet's death and removes it. No other row moves, but its type may be freed.
void bw_bullet_end(bw_world *world, uint32_t row, bw_death_cause cause, bw_ticks moment,
                   bw_vec3 position);

BW_INLINE const bw_type *bw_bullet_type(const bw_world *world, uint32_t row) {
    return bw_list_type(&world->rows, bw_row_list(&world->rows, row));
}

BW_INLINE bw_bullet_type_id bw_bullet_type_id_of(const bw_world *world, uint32_t row) {
    return bw_list_type_id(&world->rows, bw_row_list(&world->rows, row));
}

/// The attack in whose tree a bullet is, or BW_NONE.
BW_INLINE uint32_t bw_bullet_attack(const bw_world *world, uint32_t row) {
    return bw_list_is_tree(bw_row_list(&world->rows, row)) ? bw_owner_attack(world->rows.owner[row])
                                                           : BW_NONE;
}

BW_INLINE bw_ticks bw_bullet_age(const bw_world *world, uint32_t row, bw_ticks moment) {
    const uint32_t attack = bw_bullet_attack(world, row);
    return attack != BW_NONE ? bw_attack_age(&world->attacks.items[attack], moment)
                             : bw_later(moment - world->rows.records[row].born, 0);
}

/// The moment at which a bullet reaches an age, which may be before the step or BW_NEVER.
BW_INLINE bw_ticks bw_bullet_moment(const bw_world *world, uint32_t row, bw_ticks age) {
    const uint32_t attack = bw_bullet_attack(world, row);
    return attack != BW_NONE ? bw_attack_moment(&world->attacks.items[attack], age)
                             : world->rows.records[row].born + age;
}

/// The branch of an owner, before any variation, which changes none of its times.
BW_INLINE const bw_branch *bw_owner_times(const bw_attacks *attacks, uint32_t owner) {
    return &bw_attack_pattern(attacks, bw_owner_attack(owner))->branches[bw_owner_branch(owner)];
}

/// Whom a bullet meets, among the targets in `groups`.
BW_INLINE bw_side bw_bullet_side(const bw_world *world, uint32_t row, uint32_t groups) {
    return (bw_side){groups, world->rows.records[row].shooter, world->rows.records[row].team};
}

#endif
