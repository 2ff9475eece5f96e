// Picks the rows that are in a mask, whose values lie side by side in a snapshot or a save.
#ifndef BW_WORLD_STORAGE_ROWS_SELECTION_H
#define BW_WORLD_STORAGE_ROWS_SELECTION_H

#include "bullets/rows.h"

BW_INLINE uint32_t bw_low_bits(uint32_t count) {
    return count < 32 ? (1u << count) - 1 : ~0u;
}

/// The rows of a block, or of a part of one, that are in a mask.
typedef struct bw_selection {
    uint32_t first, count;
    bool is_run;                     ///< They follow each other. If not...
    uint16_t offsets[BW_BLOCK_ROWS]; ///< ...they are these, from `first`.
} bw_selection;

static inline void bw_select_rows(bw_selection *picked, const uint32_t *mask, uint32_t from,
                                  uint32_t end) {
    picked->first = bw_bit_next(mask, from, end);
    const uint32_t gap = bw_bit_scan(mask, picked->first, end, ~0u);
    picked->count = gap - picked->first;
    picked->is_run = bw_bit_next(mask, gap, end) == end;
    if (picked->is_run) {
        return;
    }
    uint32_t count = 0;
    for (uint32_t row = picked->first; row < end; row = (row | 31u) + 1) {
        for (uint32_t bits = mask[row / 32] >> row % 32 & bw_low_bits(end - row); bits != 0;
             bits &= bits - 1) {
            picked->offsets[count++] = (uint16_t)(row - picked->first + bw_lowest_bit(bits));
        }
    }
    picked->count = count;
}

BW_INLINE uint32_t bw_picked_row(const bw_selection *picked, uint32_t index) {
    return picked->first + (picked->is_run ? index : picked->offsets[index]);
}

#endif
