// Fetches what the next block needs while a kernel computes on this one.
#ifndef BW_BASE_LOOKAHEAD_H
#define BW_BASE_LOOKAHEAD_H

#include "base/compiler.h"

#define BW_LOOKAHEAD_COLUMNS 8u

/// Columns with four bytes a row, from the first row of the next block.
typedef struct bw_lookahead {
    const float *columns[BW_LOOKAHEAD_COLUMNS];
    uint32_t column_count;
    uint32_t row_count;
} bw_lookahead;

/// A kernel calls this for the first row of each vector. Spread out so, the fetches cost nothing.
BW_INLINE void bw_look_ahead(const bw_lookahead *ahead, uint32_t row) {
    // A cache line holds two vectors, so each takes every other column.
    if (row < ahead->row_count) {
        for (uint32_t i = row / 8 % 2; i < ahead->column_count; i += 2) {
            bw_prefetch(ahead->columns[i] + row);
        }
    }
}

#endif
