// Finds the bullets whose paths through a slice come near each other.
//
// A path is filed under the cell of its middle, in a hash table that cells of all sizes share. Each
// level has cells four times as wide as the last, and takes the paths that are too large for that.
#ifndef BW_BULLETS_CHORD_GRID_H
#define BW_BULLETS_CHORD_GRID_H

#include "base/bits.h"
#include "bullets/motion.h"

#define BW_GRID_LEVELS 16u
/// Cells are counted up to this far from the origin, where floats hardly tell them apart.
#define BW_LAST_CELL 4194304.0f
/// A level takes the chords whose extent is up to this share of its cells' width.
#define BW_CELL_FILL 0.75f
// A cell's bucket is x + ((y * BW_HASH_Y + z * BW_HASH_Z + level * BW_HASH_LEVEL) >> shift). The
// top bits of multiples of the golden ratio spread evenly, so the cells of a flat game seldom share
// one.
#define BW_HASH_Y 0x9E3779B1u
#define BW_HASH_Z 0xC13FA9A9u
#define BW_HASH_LEVEL 0x846CA68Bu

/// A sphere that holds a bullet while it moves evenly through the slice.
typedef struct bw_chord {
    bw_vec3 middle;
    float radius;  ///< Negative if the bullet has no chord.
    bw_vec3 half;  ///< From its middle to its end.
    uint32_t next; ///< In its bucket.
} bw_chord;

typedef struct bw_grid_level {
    bw_vec3 low, high; ///< Of its chords' middles.
    float extent;      ///< Their greatest.
    float scale;       ///< Its cells in a unit of length.
} bw_grid_level;

typedef struct bw_chord_grid {
    bw_chord *chords; ///< By row. Grids may share them, if no row is filed in two.
    uint32_t *filed;  ///< A bit for each row.
    uint32_t *buckets;
    uint32_t most_buckets, mask, shift;
    uint32_t used_levels; ///< As bits.
    bw_grid_level levels[BW_GRID_LEVELS];
} bw_chord_grid;

/// Is told, perhaps more than once, that the chord of `row` meets the one that has the number
/// `query`. The row may have died since it was filed.
typedef void bw_chord_fn(void *context, uint32_t query, uint32_t row);

void bw_chord_grid_carve(bw_chord_grid *grid, bw_arena *arena, bw_chord *chords, uint32_t granules,
                         uint32_t max_bullets);

/// Empties a grid, and tunes it for some `count` chords and cells of a width.
void bw_chord_grid_reset(bw_chord_grid *grid, uint32_t granules, uint32_t count, float cell_width);

/// Files the chord of a row, which must not change until it is dropped.
void bw_chord_grid_file(bw_chord_grid *grid, uint32_t row);

/// Takes a row out, and returns whether it was filed.
bool bw_chord_grid_drop(bw_chord_grid *grid, uint32_t row);

/// Visits the filed chords that meet another, in an order that is not simulation state.
void bw_chord_grid_search(const bw_chord_grid *grid, const bw_chord *chord, uint32_t query,
                          bw_chord_fn *visit, void *context);

/// The paths of a block's rows, which stray from even motion by no more than `radius` holds.
typedef struct bw_block_paths {
    bw_columns from, to;
    uint32_t count;
    float radius;
    const uint32_t *swept; ///< The rows that have a path.
    const uint32_t
        *uneven; ///< Those whose pace is unknown. Each gets a sphere about all of its path.
} bw_block_paths;

/// Writes the chords of a block in whole vectors, and returns the sum of their extents.
BW_KERNEL_DECLARE(float, bw_chords_keep, (const bw_block_paths *paths, bw_chord *chords));

/// Some rows of a block, whose chords have been written.
typedef struct bw_chord_rows {
    uint32_t block, words;
    uint32_t mask[BW_BLOCK_WORDS];
} bw_chord_rows;

/// Files those that have a chord.
BW_KERNEL_DECLARE(void, bw_chords_file, (bw_chord_grid * grid, const bw_chord_rows *rows));

/// Searches for them, each with its row as its number.
BW_KERNEL_DECLARE(void, bw_chords_search,
                  (const bw_chord_grid *grid, const bw_chord_rows *rows, bw_chord_fn *visit,
                   void *context));

/// How far a chord reaches from its middle along any axis.
BW_INLINE float bw_chord_extent(const bw_chord *chord) {
    const float x = fabsf(chord->half.x);
    const float y = fabsf(chord->half.y);
    const float z = fabsf(chord->half.z);
    const float flat = x > y ? x : y;
    return chord->radius + (flat > z ? flat : z);
}

#endif
