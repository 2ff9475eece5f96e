// The rows of a list of bullets in a snapshot or a save: a bit for each row for each mask that is
// state, and then the values of each saved column, for the rows that have one.
#ifndef BW_WORLD_STORAGE_COLUMNS_H
#define BW_WORLD_STORAGE_COLUMNS_H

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

extern const bw_table bw_record_table, bw_cold_table;

BW_INLINE unsigned char *bw_column_at(const bw_rows *rows, const bw_column *column, uint32_t row) {
    unsigned char *values = NULL;
    memcpy(&values, (const unsigned char *)rows + column->offset, sizeof values);
    return values + (size_t)row * column->size;
}

/// Copies one member of the record at `index` among some at any alignment.
#define BW_READ_RECORD(to, records, index, member)                                                 \
    memcpy(&(to), (records) + (index) * sizeof(bw_record) + offsetof(bw_record, member), sizeof(to))

/// Flips the bit of each of `count` slots that lie `stride` bytes apart. False if one is not below
/// `limit`. It takes one from each quarter at a time: neighbours share a word, and would wait for
/// each other. In many virtual machines a load also waits for the address of each store before it.
BW_INLINE bool bw_flip_slots(uint32_t *bits, uint32_t limit, const unsigned char *slots,
                             size_t stride, size_t count) {
    const size_t quarter = count / 4;
    for (size_t i = 0; i < quarter; i++) {
        uint32_t four[4];
        BW_UNROLLED
        for (size_t k = 0; k < 4; k++) {
            four[k] = bw_word_at(slots + (i + k * quarter) * stride, 0);
        }
        if (bw_max_u32(bw_max_u32(four[0], four[1]), bw_max_u32(four[2], four[3])) >= limit) {
            return false;
        }
        BW_UNROLLED
        for (size_t k = 0; k < 4; k++) {
            bits[four[k] / 32] ^= 1u << four[k] % 32;
        }
    }
    for (size_t i = 4 * quarter; i < count; i++) {
        const uint32_t slot = bw_word_at(slots + i * stride, 0);
        if (slot >= limit) {
            return false;
        }
        bits[slot / 32] ^= 1u << slot % 32;
    }
    return true;
}

/// The table of a column whose values are items, or null if they go as they lie in memory.
BW_INLINE const bw_table *bw_column_members(const bw_column *column, bw_purpose purpose) {
    if (column->meaning == BW_MEANS_RECORD) {
        return purpose == BW_FOR_SAVE ? &bw_record_table : NULL;
    }
    return column->meaning == BW_MEANS_COLD ? &bw_cold_table : NULL;
}

void bw_list_save(bw_saver *saver, const bw_rows *rows, uint32_t list);

/// Where the rows of a list lie in what is being read.
typedef struct bw_stored_rows {
    uint32_t count;
    bw_row_kind kind;
    bool has_read_cold;
    const unsigned char *masks[BW_MASK_COUNT]; ///< Null for one that no row is in.

    bw_reader columns[BW_COLUMN_COUNT]; ///< Empty for one that no row has.
} bw_stored_rows;

/// Finds the masks and the columns of rows whose count and kind are set, or refuses them.
bool bw_stored_rows_open(bw_loader *loader, bw_stored_rows *stored);

/// The bits of a mask for up to 32 rows from `first` on.
uint32_t bw_stored_bits(const bw_stored_rows *stored, bw_mask mask, uint32_t first);

/// The next `count` records, of at most BW_BLOCK_ROWS, at any alignment; or null if refused. Those
/// of a save are read into `room`.
const unsigned char *bw_stored_records(const bw_loader *loader, bw_stored_rows *stored,
                                       uint32_t count, bw_record *room);

/// Reads and checks the next cold data. Unless `cold` `is_new`, it holds the last that was read.
bool bw_stored_cold(const bw_loader *loader, bw_stored_rows *stored, bw_cold *cold, bool is_new);

/// Skips the next `count` cold data if all are the very same as the last that was read.
bool bw_stored_cold_repeats(const bw_loader *loader, bw_stored_rows *stored, uint32_t count);

/// Adds checked rows to the end of a list. Their slots are not taken yet.
void bw_list_load(const bw_loader *loader, bw_stored_rows *stored, bw_rows *rows, uint32_t list);

#endif
