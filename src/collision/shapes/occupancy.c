// Chooses the cells of an occupancy grid, and marks them.
#include "collision/shapes/occupancy.h"
#include "base/bits.h"

/// The reach that suits a cell, as a share of its side.
#define SUITED_REACH 0.6
/// With no more cells along an axis, a float's error in finding one is far below SPARE.
#define MOST_ACROSS 8192.0
/// Boxes are grown by this share of a cell besides the reach.
#define SPARE 0.01
/// The words that may be written, for each box and each word of the grid.
#define MOST_WORK 24.0

static double count_cells(const bw_box *bounds, double cell, double reach, bw_occupancy *grid) {
    const double margin = (reach > 0.0 ? reach : SUITED_REACH * cell) + (1.0 + 2.0 * SPARE) * cell;
    double total = 1.0;
    for (int axis = 0; axis < 3; axis++) {
        const double low = (double)bounds->low[axis] - margin;
        grid->origin[axis] = (float)(low - 1e-6 * fabs(low));
        const double size = (double)bounds->high[axis] + margin - (double)grid->origin[axis];
        grid->counts[axis] = (float)(floor(size / cell) + 1.0);
        total *= (double)grid->counts[axis];
    }
    return total;
}

static bw_occupancy lay_out(const bw_box *bounds, double reach, uint32_t words) {
    bw_occupancy grid;
    const double farthest =
        bw_max(fabs((double)bounds->low[0]),
               bw_max(fabs((double)bounds->low[1]), fabs((double)bounds->low[2])));
    double cell =
        bw_max(((double)bw_box_size(bounds) + 1e-6 * farthest) / MOST_ACROSS, bw_max(reach, 1e-20));
    while (count_cells(bounds, cell, reach, &grid) > 32.0 * words) {
        cell *= 1.05;
    }
    grid.inverse_cell = (float)(1.0 / cell);
    grid.reach = (float)(reach > 0.0 ? reach : SUITED_REACH * cell);
    return grid;
}

/// Returns about how many words that took.
static double mark_box(const bw_occupancy *grid, const bw_box *box, uint32_t *cells) {
    const double scale = (double)grid->inverse_cell;
    const double margin = (double)grid->reach * scale + SPARE;
    uint32_t first[3];
    uint32_t end[3];
    for (int axis = 0; axis < 3; axis++) {
        const double origin = (double)grid->origin[axis];
        const double last = (double)grid->counts[axis] - 1.0;
        first[axis] =
            (uint32_t)bw_clamp(((double)box->low[axis] - origin) * scale - margin, 0.0, last);
        end[axis] =
            (uint32_t)bw_clamp(((double)box->high[axis] - origin) * scale + margin, 0.0, last) + 1;
    }
    for (uint32_t z = first[2]; z < end[2]; z++) {
        for (uint32_t y = first[1]; y < end[1]; y++) {
            const uint32_t row = (z * (uint32_t)grid->counts[1] + y) * (uint32_t)grid->counts[0];
            bw_bits_put(cells, row + first[0], row + end[0], true);
        }
    }
    const uint32_t across = (end[0] - first[0]) / 32 + 1;
    return (double)(end[2] - first[2]) * (end[1] - first[1]) * across;
}

bw_occupancy bw_occupancy_mark(const bw_bvh *bvh, const bw_bvh_node *nodes, float reach,
                               uint32_t *cells, uint32_t words) {
    const bw_box bounds = bw_bvh_node_box(&nodes[bvh->first[bvh->level_count - 1]]);
    bw_occupancy grid = lay_out(&bounds, (double)reach, words);
    double allowance = MOST_WORK * ((double)bvh->item_count + words);
    memset(cells, 0, words * sizeof *cells);
    for (uint32_t i = 0; i < bvh->item_count && allowance >= 0.0; i++) {
        const bw_box box = bw_bvh_get(nodes, i);
        allowance -= mark_box(&grid, &box, cells);
    }
    grid.reach = allowance >= 0.0 ? grid.reach : 0.0f;
    return grid;
}
