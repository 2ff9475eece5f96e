// Finds the rows of a list of bullets in a snapshot or a save that is being read.
#ifndef BW_WORLD_STORAGE_ROWS_STORED_H
#define BW_WORLD_STORAGE_ROWS_STORED_H

#include "world/storage/rows/columns.h"

/// Where the rows of a list lie in what is being read.
typedef struct bw_stored_rows {
    uint32_t count;
    bw_row_kind kind;
    bool has_read_cold;                        ///< Of a snapshot.
    const unsigned char *masks[BW_MASK_COUNT]; ///< Null for one that no row is in.

    bw_reader columns[BW_COLUMN_COUNT]; ///< Empty for one that no row has.
} bw_stored_rows;

/// Finds the masks and the columns of rows whose count and kind are set, or refuses them.
bool bw_stored_rows_open(bw_loader *loader, bw_stored_rows *stored);

/// The bits of a mask for up to 32 rows from `first` on.
uint32_t bw_stored_bits(const bw_stored_rows *stored, bw_mask mask, uint32_t first);

/// Some records and their births, at any alignment.
typedef struct bw_stored_records {
    const unsigned char *records, *born;
} bw_stored_records;

/// The next `count` of them, or nulls if they are refused. Those of a save are read into `records`
/// and `born`.
bw_stored_records bw_stored_next(const bw_loader *loader, bw_stored_rows *stored, uint32_t count,
                                 bw_record *records, bw_ticks *born);

#endif
