// Which bullets can hit which.
#ifndef BW_STEP_PAIRS_SIDES_H
#define BW_STEP_PAIRS_SIDES_H

#include "world/scratch.h"

/// The side of a type's bullets, where the shootable ones are in `groups`.
BW_INLINE bw_pair_side bw_side_of(const bw_type *type, uint32_t groups) {
    return type->traits.shootable.group != 0 ? BW_VICTIMS
           : (type->def.hurts & groups) != 0 ? BW_SHOOTERS
                                             : BW_NO_SIDE;
}

/// Whether a type's bullets may pierce so many that they leave the search to them. One that
/// searched again after each hit would take quadratic time.
BW_INLINE bool bw_type_mows(const bw_type *type) {
    return type->def.pierce.count > 4 && type->traits.shootable.group == 0;
}

/// Whether a row holds a bullet that can meet another.
BW_INLINE bool bw_is_in_play(const bw_bullets *bullets, uint32_t row) {
    const bw_rows *const rows = &bullets->rows;
    return bw_row_is(rows, row, BW_LIVE) && !bw_row_is(rows, row, BW_ENDING) &&
           (rows->records[row].flags & BW_STUCK) == 0 && !bw_row_is(rows, row, BW_FINISHED);
}

/// The row of the bullet in a slot, or BW_NONE if there is none that can meet another.
BW_INLINE uint32_t bw_row_in_play(const bw_bullets *bullets, uint32_t slot) {
    const bw_ring *const ring = &bullets->rows.ring;
    return bw_index_set_has(&ring->taken, slot) && bw_is_in_play(bullets, ring->rows[slot])
               ? ring->rows[slot]
               : BW_NONE;
}

/// Whether the bullet in one row hits that in another if they touch.
BW_INLINE bool bw_can_shoot(const bw_bullets *bullets, uint32_t row, uint32_t victim) {
    const bw_record *const own = &bullets->rows.records[row];
    const bw_record *const other = &bullets->rows.records[victim];
    return (bw_bullet_type(bullets, row)->def.hurts &
            bw_bullet_type(bullets, victim)->traits.shootable.group) != 0 &&
           (own->team == 0 || own->team != other->team) &&
           (own->shooter == 0 || own->shooter != other->shooter) &&
           bw_bullet_type_id_of(bullets, row).index != bw_bullet_type_id_of(bullets, victim).index;
}

/// The moment from which it does, or BW_NEVER.
BW_INLINE bw_ticks bw_shot_due(const bw_bullets *bullets, uint32_t row, uint32_t victim) {
    const bw_record *const records = bullets->rows.records;
    return !bw_can_shoot(bullets, row, victim) ? BW_NEVER
           : bullets->passages.shots == 0
               ? 0
               : bw_passages_shot_due(&bullets->passages, records[victim].id.index,
                                      records[row].id);
}

#endif
