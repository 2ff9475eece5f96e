// Rejects nearly every bullet before any sweep. It only ever errs toward a closer look, so the way
// in which it tunes itself changes no result.
//
// Ordinary targets mark the cells of a bit grid, grown by the reach of an ordinary bullet. The
// grid wraps round, so a distant target costs no more than a near one. Planes and huge targets are
// tested directly, and a bullet of more than ordinary reach goes straight to the hierarchy. What
// is left is sifted through the targets' hierarchy. A huge mesh or compound has a grid and a
// hierarchy of its own.
#ifndef BW_COLLISION_BROADPHASE_H
#define BW_COLLISION_BROADPHASE_H

#include "bullets/motion.h"
#include "collision/shapes/mesh.h"
#include "collision/targets.h"

/// A target that is tested directly: its box, and perhaps a slab that holds it too, or its own
/// hierarchy.
typedef struct bw_oversized {
    bw_box box;
    uint32_t place; ///< In the targets' hierarchy.
    uint32_t groups;
    bool has_slab;
    bw_vec3 normal;
    float low, high;   ///< Of dot(normal, p) in the slab.
    const bw_bvh *bvh; ///< Of its triangles or its parts, in its own frame; or null.
    const bw_bvh_node *nodes;
    bw_transform pose;            ///< Of that frame, half way through the step...
    float slack;                  ///< ...and how far from there it may be, rounding included.
    float shrink;                 ///< From the world's lengths to that frame's.
    const bw_triangle *triangles; ///< Of that hierarchy, if it is a mesh's.
    const bw_occupancy *grid;     ///< About its items; or null.
    const uint32_t *cells;
    bw_box hull; ///< In the world, of what its hierarchy leaves out.
} bw_oversized;

/// The bullets that a broadphase is tuned for.
typedef struct bw_traffic {
    float reach;     ///< Of an ordinary one, or 0 if that is not known.
    uint32_t groups; ///< That any of them meets.
} bw_traffic;

typedef struct bw_broadphase {
    uint32_t *cells;
    uint32_t most_bits; ///< The log2 of the cells that there is room for.
    uint32_t masks[3], shifts[3];
    float inverse_cell;
    float reach; ///< A bullet's radius and half its chord, on any axis, that the grid allows for.
    uint32_t wanted; ///< The groups whose huge targets the cells are made larger for.
    uint32_t grid_groups;
    uint8_t
        *gridded; ///< A bit for each lane of the targets' hierarchy that leads to one in the grid.
    uint32_t groups; ///< Of every target.
    bw_oversized *oversized;
    uint32_t oversized_count;
    uint32_t oversized_groups;
    uint32_t revision; ///< Of the targets that it was built from.
} bw_broadphase;

/// The chords of a block's bullets.
typedef struct bw_chords {
    bw_columns from, to;
    uint32_t count;
    float radius; ///< The largest.
    bw_lookahead *ahead;
} bw_chords;

/// What a block's chords are near.
typedef struct bw_nearby {
    uint32_t rows[BW_BLOCK_WORDS];
    /// For each of those, the place in the hierarchy of the one target that it is near, or BW_NONE.
    uint32_t only[BW_BLOCK_ROWS];
    bw_bvh_finds finds; ///< Among the targets in the grid. These are not in `rows` yet.
} bw_nearby;

BW_INLINE void bw_nearby_add(bw_nearby *nearby, uint32_t row, uint32_t place) {
    nearby->only[row] = bw_bit(nearby->rows, row) ? BW_NONE : place;
    bw_bit_set(nearby->rows, row);
}

/// A histogram of bullets' reaches, in half octaves.
typedef struct bw_reaches {
    uint32_t bins[128];
    uint32_t total;
} bw_reaches;

void bw_broadphase_carve(bw_broadphase *broadphase, bw_arena *arena, uint32_t max_targets);

/// Builds it again if the targets, which are refreshed, have changed, or if it does not suit the
/// traffic. Of the targets it changes only `sifted_at` and the grids of their parts.
void bw_broadphase_update(bw_broadphase *broadphase, bw_targets *targets, const bw_workers *workers,
                          bw_traffic traffic);

/// The reach of an ordinary bullet among the rows of `mask`, from a few of them; or 0.
float bw_chords_reach(const bw_chords *chords, const uint32_t *mask);

void bw_reaches_add(bw_reaches *reaches, float reach, uint32_t count);

/// The reach that covers nine bullets in ten, or 0 if there are none.
float bw_reaches_ordinary(const bw_reaches *reaches);

/// Marks the cells of a node's boxes, and returns their lanes. It leaves out those that are empty,
/// too large or too far away. If the grid `is_shared`, other threads may be marking it too.
BW_KERNEL_DECLARE(uint32_t, bw_grid_mark,
                  (bw_broadphase * broadphase, const bw_bvh_node *node, bool is_shared));

/// Finds the rows of `mask` whose chords may touch a target in `groups`. `nearby` has no finds yet.
BW_KERNEL_DECLARE(void, bw_broadphase_filter,
                  (const bw_broadphase *broadphase, const bw_targets *targets,
                   const bw_chords *chords, uint32_t groups, const uint32_t *mask,
                   bw_nearby *nearby));

/// Sets the words of `within` to the rows of `mask` whose chords may overlap a box.
BW_KERNEL_DECLARE(void, bw_chords_overlap,
                  (const bw_box *box, const bw_chords *chords, const uint32_t *mask,
                   uint32_t *within));

/// Sets the words of `inside` to the rows whose points are in a box. NaN is outside.
BW_KERNEL_DECLARE(void, bw_points_inside,
                  (bw_columns points, uint32_t count, const bw_box *box, uint32_t *inside));

/// What is wrong with a broadphase of valid targets, or null.
const char *bw_broadphase_validate(const bw_broadphase *broadphase, const bw_targets *targets);

#endif
