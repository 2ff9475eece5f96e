// Sorts points into cells, and sifts the entries of cells, eight at a time.
#include "base/wide/wide.h"
#include "world/bullet_index.h"

BW_INLINE wide cells_along(const bw_cell_grid *grid, size_t axis, const float *coordinates) {
    const wide cell = wide_mul(wide_sub(wide_load(coordinates), wide_set(grid->low[axis])),
                               wide_set(grid->density));
    return wide_from_int(
        wide_to_int(wide_clamp(cell, wide_set(0.0f), wide_set((float)(grid->sides[axis] - 1)))));
}

void BW_KERNEL(bw_find_cells)(const bw_cell_grid *grid, bw_columns points, uint32_t count,
                              uint32_t *cells) {
    const bw_cell_grid own = *grid;
    // Floats count exactly as far as there are cells.
    for (uint32_t i = 0; i < count; i += BW_LANES) {
        const wide line =
            wide_add_scaled(cells_along(&own, 1, points.y + i), cells_along(&own, 2, points.z + i),
                            wide_set((float)own.sides[1]));
        widei_store(cells + i, wide_to_int(wide_add_scaled(cells_along(&own, 0, points.x + i), line,
                                                           wide_set((float)own.sides[0]))));
    }
}

/// Moves on to the next line of cells, and after the last to the tail. False after that.
BW_INLINE bool next_line(bw_index_scan *scan, const bw_bullet_index *index) {
    if (scan->z > scan->high[2]) {
        scan->at = index->sorted;
        scan->end = scan->z++ == scan->high[2] + 1 ? index->count : 0;
        return scan->at < scan->end;
    }
    const uint32_t *const line =
        index->starts + (size_t)(scan->z * index->grid.sides[1] + scan->y) * index->grid.sides[0];
    scan->at = line[scan->low[0]];
    scan->end = line[scan->high[0] + 1];
    if (scan->y++ == scan->high[1]) {
        scan->y = scan->low[1];
        scan->z++;
    }
    return true;
}

void BW_KERNEL(bw_index_scan_on)(bw_index_scan *restrict scan,
                                 const bw_bullet_index *restrict index) {
    const wide3 center = wide3_set(scan->center);
    uint32_t count = 0;
    while (count < BW_SCAN_BATCH && (scan->at < scan->end || next_line(scan, index))) {
        const uint32_t i = scan->at;
        const uint32_t left = bw_min_u32(scan->end - i, BW_LANES);
        wide words[4];
        wide_load_quads(index->spheres + i, words);
        const wide3 gap = wide3_sub((wide3){words[0], words[1], words[2]}, center);
        const wide square = wide3_dot(gap, gap);
        const wide reach = words[3];
        const wide outer =
            wide_add_scaled(wide_set(scan->outer), reach, wide_set(scan->outer_reach));
        const wide inner =
            wide_add_scaled(wide_set(scan->inner), reach, wide_set(scan->inner_reach));
        const uint32_t lanes =
            widei_signs(wide_less_equal(square, wide_mul(outer, outer))) & ((1u << left) - 1);
        uint32_t entries[BW_LANES];
        widei_store(entries, widei_or(widei_add(widei_set(i), widei_lanes()),
                                      widei_and(wide_less(square, wide_mul(inner, wide_abs(inner))),
                                                widei_set(BW_SCAN_INNER))));
        // Which lanes pass cannot be predicted, so this has no branch.
        for (uint32_t lane = 0; lane < BW_LANES; lane++) {
            scan->found[count] = entries[lane];
            count += lanes >> lane & 1u;
        }
        scan->at += left;
    }
    scan->count = count;
}
