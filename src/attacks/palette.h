// The colours of a pattern's layers, which its bullets are given as they are fired.
//
// They follow the rest of a pattern's data, as a bw_palette for each branch and then the colours
// themselves, since no digest of a definition covers looks.
#ifndef BW_ATTACKS_PALETTE_H
#define BW_ATTACKS_PALETTE_H

#include "attacks/pattern.h"
#include "bullets/rows.h"

/// Those of the innermost layer of a branch that has any.
typedef struct bw_palette {
    uint32_t colors; ///< An offset in its pattern.
    uint16_t count;  ///< May be 0.
    uint8_t stage;
    bool is_gradient;
} bw_palette;

BW_INLINE const bw_palette *bw_branch_palette(const bw_pattern *pattern, uint32_t branch) {
    return (const bw_palette *)bw_pattern_data(pattern, pattern->palettes) + branch;
}

/// Whether the leaves of a branch need a look of their own, which bw_leaf_paint gives.
BW_INLINE bool bw_branch_has_look(const bw_pattern *pattern, uint32_t branch) {
    return bw_branch_palette(pattern, branch)->count > 0 ||
           pattern->branches[branch].active.start > 0;
}

/// The colour of a leaf of a branch that has a palette. `stages` have been varied.
uint32_t bw_leaf_color(const bw_pattern *pattern, uint32_t branch, const bw_stage *stages,
                       uint32_t leaf);

/// Gives a new leaf its colour, and the age at which it appears. `stages` have been varied.
void bw_leaf_paint(bw_rows *rows, uint32_t row, const bw_pattern *pattern, const bw_stage *stages);

#endif
