// Fetches what the next block needs while a kernel computes on this one.
#ifndef BW_BULLETS_LOOKAHEAD_H
#define BW_BULLETS_LOOKAHEAD_H

#include "base/compiler.h"

#define BW_LOOKAHEAD_COLUMNS 8u

/// Columns with four bytes a row, from the first row of the next block. They may repeat.
typedef struct bw_lookahead {
    const float *columns[BW_LOOKAHEAD_COLUMNS];
    uint32_t row_count;
    uint32_t fetched; ///< Rows so far.
} bw_lookahead;

/// Fetches the next cache line of each column, which is about as many as a core can wait for. Two
/// kernels in turn that each call this for every 32 rows fetch the whole block, at no cost.
BW_INLINE void bw_look_ahead(bw_lookahead *ahead) {
    const size_t row = ahead->fetched;
    if (row < ahead->row_count) {
        for (size_t i = 0; i < BW_LOOKAHEAD_COLUMNS; i++) {
            bw_prefetch(ahead->columns[i] + row);
        }
        ahead->fetched += 16;
    }
}

#endif
