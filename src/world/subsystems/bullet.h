// What a snapshot holds of every bullet, free or in a tree: the masks that it is in, and then each
// saved column in which it has a value.
#ifndef BW_WORLD_SUBSYSTEMS_BULLET_H
#define BW_WORLD_SUBSYSTEMS_BULLET_H

#include "world/subsystems/subsystem.h"

/// The masks that are state, as bits.
BW_INLINE uint32_t bw_saved_masks(bw_row_kind kind) {
    const uint32_t shared = 1u << BW_ENTERED | 1u << BW_WATCHED | 1u << BW_PASSING |
                            1u << BW_HAS_COLD | 1u << BW_HAS_LOOK;
    return shared |
           (kind == BW_TREE_ROW ? 1u << BW_HIDDEN
                                : 1u << BW_FRESH | 1u << BW_HAS_PREVIOUS | 1u << BW_HAS_ARC);
}

/// Those of them that a row is in.
BW_INLINE uint16_t bw_row_saved_masks(const bw_rows *rows, uint32_t row, bw_row_kind kind) {
    uint32_t masks = 0;
    for (uint32_t mask = 0; mask < BW_TOUCHING; mask++) {
        if ((bw_saved_masks(kind) >> mask & 1u) != 0) {
            masks |= (rows->masks[mask][row / 32] >> row % 32 & 1u) << mask;
        }
    }
    return (uint16_t)masks;
}

/// Whether a row of a kind, which is in `masks`, has a column's value as part of its state.
BW_INLINE bool bw_is_saved(bw_row_kind kind, uint32_t masks, uint32_t saved, bw_mask mask) {
    return (kind & saved) != 0 && (mask == BW_LIVE || (masks >> mask & 1u) != 0);
}

/// One bullet as a check reads it.
typedef struct bw_saved_bullet {
#define BW_DECLARE(type, name, ...) type name;
    BW_COLUMNS(BW_DECLARE)
#undef BW_DECLARE
} bw_saved_bullet;

/// Whether the record and the cold data of a bullet of a kind, which is in `masks`, are sound.
bool bw_bullet_is_sound(bw_checker *checker, const bw_saved_bullet *bullet, bw_row_kind kind,
                        uint32_t masks);

/// Whether a column's value is within the range of what it means.
BW_INLINE bool bw_value_is_sound(const void *value, bw_meaning meaning, bw_ticks now) {
    const float *const number = value;
    if (meaning == BW_MEANS_TICKS) {
        const bw_ticks longest = BW_END_OF_TIME;
        return bw_is_between((double)*number, 0.0, (double)longest) && *number == floorf(*number);
    }
    if (meaning <= BW_MEANS_FLOAT) {
        return fabsf(*number) <= (meaning == BW_MEANS_FLOAT ? BW_MOST_SPEED : BW_MOST_POSITION);
    }
    const double *const moment = value;
    return meaning != BW_MEANS_MOMENT ||
           (bw_is_between(*moment, 0.0, (double)now) && *moment == floor(*moment));
}

BW_INLINE void bw_bullet_save(bw_writer *writer, const bw_rows *rows, uint32_t row,
                              bw_row_kind kind) {
    bw_writer own = *writer; // A copy stays in registers, where stores of bytes cannot reach it.
    const uint16_t masks = bw_row_saved_masks(rows, row, kind);
    bw_write(&own, &masks, sizeof masks);
#define BW_SAVE(type, name, storage, used, saved, mask, meaning)                                   \
    if (bw_is_saved(kind, masks, saved, mask)) {                                                   \
        bw_write(&own, &rows->name[row], sizeof(type));                                            \
    }
    BW_COLUMNS(BW_SAVE)
#undef BW_SAVE
    writer->used = own.used;
}

BW_INLINE bool bw_bullet_check(bw_checker *checker, bw_row_kind kind, bool is_steered) {
    bw_reader *const reader = &checker->reader;
    bw_saved_bullet bullet;
    uint16_t masks = 0;
    bool good = bw_read(reader, &masks, sizeof masks);
#define BW_CHECK(type, name, storage, used, saved, mask, meaning)                                  \
    if (good && bw_is_saved(kind, masks, saved, mask)) {                                           \
        good = bw_read(reader, &bullet.name, sizeof(type)) &&                                      \
               bw_expect(reader, bw_value_is_sound(&bullet.name, meaning, checker->now),           \
                         "a bullet's course");                                                     \
    }
    BW_COLUMNS(BW_CHECK)
#undef BW_CHECK
    return good && bw_expect(reader,
                             (masks >> BW_HAS_ARC & 1u) == is_steered &&
                                 bw_bullet_is_sound(checker, &bullet, kind, masks),
                             "a bullet");
}

/// Adds a bullet to a list that is about to get `expected` rows, and returns its row.
BW_INLINE uint32_t bw_bullet_load(bw_reader *reader, bw_rows *rows, uint32_t list,
                                  uint32_t expected) {
    const uint32_t row = bw_rows_append(rows, list, expected);
    bw_reader own = *reader;
    uint16_t masks = 0;
    bw_reread(&own, &masks, sizeof masks);
#define BW_LOAD(type, name, storage, used, saved, mask, meaning)                                   \
    if (bw_is_saved(bw_list_kind(list), masks, saved, mask)) {                                     \
        bw_reread(&own, &rows->name[row], sizeof(type));                                           \
    }
    BW_COLUMNS(BW_LOAD)
#undef BW_LOAD
    reader->at = own.at;
    for (uint32_t bits = masks; bits != 0; bits &= bits - 1) {
        bw_bit_set(rows->masks[bw_lowest_bit(bits)], row);
    }
    const uint32_t slot = rows->records[row].id.index;
    bw_index_set_add(&rows->ring.taken, slot);
    rows->ring.rows[slot] = row;
    return row;
}

#endif
