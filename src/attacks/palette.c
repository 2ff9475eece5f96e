// Picks or mixes the colour of a leaf.
#include "attacks/palette.h"

#include "bullets/owner.h"

/// The colour `part / whole` of the way from one to another, rounded in each channel.
static uint32_t mix(uint32_t from, uint32_t to, uint64_t part, uint64_t whole) {
    uint32_t color = 0;
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        const uint64_t sum =
            (from >> shift & 0xFFu) * (whole - part) + (to >> shift & 0xFFu) * part;
        color |= (uint32_t)((sum + whole / 2) / whole) << shift;
    }
    return color;
}

static uint32_t color_of(const bw_palette *palette, const uint32_t *colors, uint32_t child,
                         uint32_t children) {
    if (!palette->is_gradient || children == 1) {
        return colors[child % palette->count];
    }
    const uint64_t place = (uint64_t)child * (palette->count - 1u);
    const uint64_t index = place / (children - 1);
    const uint64_t part = place % (children - 1);
    return part == 0 ? colors[index] : mix(colors[index], colors[index + 1], part, children - 1);
}

uint32_t bw_leaf_color(const bw_pattern *pattern, uint32_t branch, const bw_stage *stages,
                       uint32_t leaf) {
    const bw_palette *const palette = bw_branch_palette(pattern, branch);
    uint32_t node = leaf;
    for (uint32_t i = pattern->branches[branch].stage_count - 1; i > palette->stage; i--) {
        node /= stages[i].count;
    }
    const uint32_t children = stages[palette->stage].count;
    return color_of(palette, bw_pattern_data(pattern, palette->colors), node % children, children);
}

void bw_leaf_paint(bw_rows *rows, uint32_t row, const bw_pattern *pattern, const bw_stage *stages) {
    const uint32_t number = bw_owner_branch(rows->owner[row]);
    const bw_branch *const branch = &pattern->branches[number];
    const bw_palette *const palette = bw_branch_palette(pattern, number);
    const bw_type *const type = bw_list_type(rows, bw_row_list(rows, row));
    if (palette->count == 0 && type->look.fade_in == 0.0f) {
        return;
    }
    bw_bit_set(rows->masks[BW_HAS_LOOK], row);
    rows->appears[row] = (float)bw_seconds_from(branch->active.start);
    rows->color[row] = palette->count > 0 ? bw_leaf_color(pattern, number, stages, rows->leaf[row])
                                          : type->def.color;
}
