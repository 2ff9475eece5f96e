// The rows of a list of bullets in a snapshot or a save: a bit for each row for each mask that is
// state, and then the values of each saved column, for the rows that have one.
#ifndef BW_WORLD_STORAGE_ROWS_COLUMNS_H
#define BW_WORLD_STORAGE_ROWS_COLUMNS_H

#include "base/storage/items.h"
#include "bullets/rows.h"

/// A line of BW_COLUMNS.
typedef struct bw_column {
    const char *name;
    uint32_t offset; ///< Of its pointer in bw_rows.
    uint32_t size;
    uint32_t used, saved; ///< Bits of bw_row_kind.
    bw_mask mask;
    bw_meaning meaning;
} bw_column;

#define BW_NUMBER_COLUMN(type, name, ...) BW_COLUMN_##name,
enum { BW_COLUMNS(BW_NUMBER_COLUMN) BW_COLUMN_COUNT };
#undef BW_NUMBER_COLUMN

extern const bw_column bw_column_table[BW_COLUMN_COUNT];

/// A mask that is state.
typedef struct bw_saved_mask {
    const char *name;
    bw_mask mask;
    bw_row_kind kinds; ///< Of the rows for which it is.
    bool is_look;      ///< Neither it nor its columns are hashed.
} bw_saved_mask;

extern const bw_saved_mask bw_saved_masks[];
extern const size_t bw_saved_mask_count;

/// What a save keeps of every bullet: its record and its birth.
typedef struct bw_saved_record {
    bw_bullet_id id;
    bw_ticks born;
    uint64_t user_data;
    uint32_t shooter;
    uint16_t team;
    uint8_t flags, depth;
} bw_saved_record;

_Static_assert(sizeof(bw_saved_record) == sizeof(bw_record) + sizeof(bw_ticks),
               "a save has every member of a record");

extern const bw_table bw_record_table, bw_cold_table;

// Cold data in a snapshot. These stand beside its table, so that they compile to plain moves.
size_t bw_cold_packed_size(void);
void bw_cold_pack(const bw_codec *codec, const bw_cold *cold, unsigned char *to);
/// Unpacks it, and says whether its members are in their ranges.
bool bw_cold_check(const bw_codec *codec, const unsigned char *from, bw_cold *cold);
void bw_cold_unpack(const bw_codec *codec, const unsigned char *from, bw_cold *cold);

BW_INLINE unsigned char *bw_column_at(const bw_rows *rows, const bw_column *column, uint32_t row) {
    unsigned char *values = NULL;
    memcpy(&values, (const unsigned char *)rows + column->offset, sizeof values);
    return values + (size_t)row * column->size;
}

/// Whether a kind of row has a section for a column.
BW_INLINE bool bw_column_is_stored(const bw_column *column, bw_row_kind kind, bw_purpose purpose) {
    return (column->saved & kind) != 0 &&
           (column->meaning != BW_MEANS_BIRTH || purpose != BW_FOR_SAVE);
}

/// The table of a column whose values are items, or null if they go as they lie in memory.
BW_INLINE const bw_table *bw_column_members(const bw_column *column, bw_purpose purpose) {
    if (column->meaning == BW_MEANS_RECORD) {
        return purpose == BW_FOR_SAVE ? &bw_record_table : NULL;
    }
    return column->meaning == BW_MEANS_COLD ? &bw_cold_table : NULL;
}

#endif
