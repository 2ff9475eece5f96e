// A grid of the bullets' places between steps, for a host that makes many queries.
//
// It is built at most once a step, and only after several queries have done without it.
// It only proposes bullets, so no result depends on it. Its entries name bullets by id, so it
// outlasts deaths and new courses, and new bullets join a tail. Any other change ends it.
#ifndef BW_WORLD_BULLET_INDEX_H
#define BW_WORLD_BULLET_INDEX_H

#include "attacks/placement.h"

/// Equal cells, numbered along x first. Those at the rim hold all that lies beyond it.
typedef struct bw_cell_grid {
    float low[3];
    float density; ///< Cells in a unit of length.
    uint32_t sides[3];
} bw_cell_grid;

/// What holds an entry's hitbox. Entries are written in no order, so each keeps to one cache line.
typedef struct bw_index_sphere {
    bw_vec3 center;
    float reach;
} bw_index_sphere;

typedef enum bw_index_state {
    BW_INDEX_UNBUILT,
    BW_INDEX_READY,
    BW_INDEX_SPENT, ///< Until the next step.
} bw_index_state;

typedef struct bw_bullet_index {
    bw_index_state state;
    uint32_t walks; ///< The queries since the last step that have done without it.

    bw_cell_grid grid;
    uint32_t *starts; ///< The first entry of each cell, and then that of the tail.
    bw_index_sphere *spheres;
    bw_bullet_id *ids;
    uint32_t sorted, count, capacity; ///< Entries in cells, in all, and at most.
    bw_bullet_id next;                ///< Every entry was fired before this.
    float most_reach;
    bool has_scales, has_capsules;
    bool has_hidden;
    bool has_changed; ///< An entry may be of a dead bullet.

    uint32_t *places;       ///< Of each block in the sequence, if the sequence there agrees.
    uint64_t *keys, *spare; ///< For putting a query's bullets in order.
    uint32_t key_capacity;
} bw_bullet_index;

/// The bytes that an index needs. Only steps may use them too, since each step ends it.
uint64_t bw_bullet_index_size(uint32_t max_bullets, uint32_t blocks);

/// `memory` is aligned to 8 bytes, or null in a world that is only measured.
void bw_bullet_index_init(bw_bullet_index *index, void *memory, uint32_t max_bullets);

/// Gives up the index as a step begins, and allows for another after it.
BW_INLINE void bw_bullet_index_reset(bw_bullet_index *index) {
    index->state = BW_INDEX_UNBUILT;
    index->walks = 0;
}

/// Hears of a call that may have changed the world, and whether it left each survivor in its place.
BW_INLINE void bw_bullet_index_note(bw_bullet_index *index, bool keeps_places) {
    index->has_changed = true;
    if (index->state == BW_INDEX_READY && !keeps_places) {
        index->state = BW_INDEX_SPENT;
    }
}

/// Whether a query may use the index, which this builds or extends if that pays. The sequence of
/// blocks is up to date.
bool bw_bullet_index_prepare(bw_bullet_index *index, const bw_bullets *bullets);

/// A number that rises along the rows in the order of the sequence.
uint32_t bw_bullet_index_rank(bw_bullet_index *index, const bw_rows *rows, uint32_t row);

/// Entries that a scan hands over at once, give or take a vector.
#define BW_SCAN_BATCH 48u
/// Set in an entry that a scan has found within its `inner` radius.
#define BW_SCAN_INNER 0x80000000u

/// A pass over the entries near a point.
typedef struct bw_index_scan {
    bw_vec3 center;
    float outer; ///< No entry matters that is farther than this. It may shrink on the way.
    float inner;
    /// The shares of an entry's reach that are added to those two: 1 or 0.
    float outer_reach, inner_reach;
    uint32_t low[3], high[3]; ///< The cells that it covers.
    uint32_t y, z;            ///< The next line of those.
    uint32_t at, end;         ///< What is left of the line before.
    uint32_t count;
    uint32_t found[BW_SCAN_BATCH + BW_LANES];
} bw_index_scan;

/// Starts a scan whose centre and radii are set. Returns whether it covers every cell.
bool bw_index_scan_begin(bw_index_scan *scan, const bw_bullet_index *index);

/// Replaces a scan's `found` with its next entries. Their `count` is 0 at its end.
BW_KERNEL_DECLARE(void, bw_index_scan_on, (bw_index_scan * scan, const bw_bullet_index *index));

/// Writes the cells of `count` points, in whole vectors.
BW_KERNEL_DECLARE(void, bw_find_cells,
                  (const bw_cell_grid *grid, bw_columns points, uint32_t count, uint32_t *cells));

#endif
