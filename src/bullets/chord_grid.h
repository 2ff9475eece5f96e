// Finds the bullets whose paths through a slice come near each other.
//
// A path is filed under the cell of its middle, in a hash table that cells of all sizes share. Each
// level has cells four times as wide as the last, and takes the paths that are too large for that.
// Most cells are empty, which a finer table of bits tells without leaving the cache.
#ifndef BW_BULLETS_CHORD_GRID_H
#define BW_BULLETS_CHORD_GRID_H

#include "base/bits.h"
#include "bullets/motion.h"

#define BW_GRID_LEVELS 16u
/// Cells are counted up to this far from the origin, where floats hardly tell them apart.
#define BW_LAST_CELL 1048575.0f
/// Adding this rounds a count of cells to a whole number, whose bits then number the cell.
#define BW_CELL_ROUNDER 12582912.0f
/// A bucket has this many bits in the sieve.
#define BW_SIEVE_BITS 8u
// A cell's hash is x + ((y * BW_HASH_Y + z * BW_HASH_Z + level * BW_HASH_LEVEL) >> shift). The top
// bits of multiples of the golden ratio spread evenly, so the cells of a flat game seldom share
// one.
#define BW_HASH_Y 0x9E3779B1u
#define BW_HASH_Z 0xC13FA9A9u
#define BW_HASH_LEVEL 0x846CA68Bu

/// A packed half has steps of 1/64 of the power of two below its longest axis times this...
#define BW_HALF_ROOM 1.01f
/// ...and an extent takes that axis times this, for the rounding to those.
#define BW_HALF_SLACK 1.023f

/// A sphere that holds a bullet while it moves evenly through the slice.
typedef struct bw_chord {
    bw_vec3 middle;
    float radius; ///< Negative if the bullet has no chord.
    bw_vec3 half; ///< From its middle to its end.
} bw_chord;

/// The cube about a chord, by which most pairs are ruled out.
typedef struct bw_chord_cube {
    bw_vec3 middle;
    float extent; ///< How far it reaches from that along any axis. Negative if there is no chord.
} bw_chord_cube;

/// The chords of all rows. A radius is what the longest axis of the half leaves of the extent.
typedef struct bw_chord_table {
    bw_chord_cube *cubes;
    uint32_t *halves; ///< A byte for each axis, of its steps plus 128, and one for their exponent.
    uint32_t *next;   ///< In its bucket.
} bw_chord_table;

typedef struct bw_grid_level {
    bw_vec3 low, high; ///< Of its chords' middles.
    float extent;      ///< Their greatest.
    float scale;       ///< Its cells in a unit of length.
} bw_grid_level;

typedef struct bw_chord_grid {
    bw_chord_table chords; ///< Grids may share them, if no row is filed in two.
    uint32_t *filed;       ///< A bit for each row.
    uint32_t *buckets;
    /// A bit for each hash, which is set if a chord has been filed under it. One more, which is
    /// always set, spares a search the wrap from the last to the first.
    uint32_t *sieve;
    uint32_t most_buckets, bucket_mask, hash_mask, shift;
    float fill; ///< A level takes the chords whose extent is up to this share of its cells' width.
    uint32_t used_levels; ///< As bits.
    bw_grid_level levels[BW_GRID_LEVELS];
} bw_chord_grid;

/// Is told, perhaps more than once, that the chord of `row` meets the one that has the number
/// `query`. The row may have died since it was filed.
typedef void bw_chord_fn(void *context, uint32_t query, uint32_t row);

void bw_chord_table_carve(bw_chord_table *table, bw_arena *arena, uint32_t granules);

void bw_chord_grid_carve(bw_chord_grid *grid, bw_arena *arena, const bw_chord_table *chords,
                         uint32_t granules, uint32_t max_bullets);

/// The greatest extents of ordinary chords, or 0 where there are none to go by.
typedef struct bw_grid_tuning {
    float filed, seeking;
} bw_grid_tuning;

/// Empties a grid, and tunes it for some `count` chords.
void bw_chord_grid_reset(bw_chord_grid *grid, uint32_t granules, uint32_t count,
                         bw_grid_tuning tuning);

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

typedef struct bw_extents {
    float sum, greatest;
} bw_extents;

/// Writes the chords of a block in whole vectors, from the row `first` on.
BW_KERNEL_DECLARE(bw_extents, bw_chords_keep,
                  (const bw_block_paths *paths, const bw_chord_table *chords, uint32_t first));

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

BW_INLINE float bw_longest_axis(bw_vec3 v) {
    const float x = fabsf(v.x);
    const float y = fabsf(v.y);
    const float z = fabsf(v.z);
    const float flat = x > y ? x : y;
    return flat > z ? flat : z;
}

/// A row's chord, which holds the one that was put there.
BW_INLINE bw_chord bw_chord_get(const bw_chord_table *table, uint32_t row) {
    const bw_chord_cube cube = table->cubes[row];
    const uint32_t word = table->halves[row];
    const uint32_t exponent = word >> 24 << 23;
    float step;
    memcpy(&step, &exponent, sizeof step);
    const bw_vec3 half = {((float)(word & 255u) - 128.0f) * step,
                          ((float)(word >> 8 & 255u) - 128.0f) * step,
                          ((float)(word >> 16 & 255u) - 128.0f) * step};
    return (bw_chord){cube.middle,
                      cube.extent >= 0.0f ? cube.extent - bw_longest_axis(half) : -1.0f, half};
}

void bw_chord_put(const bw_chord_table *table, uint32_t row, const bw_chord *chord);

/// The number of the cell of a coordinate, along its axis.
BW_INLINE uint32_t bw_cell_index(float coordinate, float scale) {
    const float cells = coordinate * scale;
    const float above = cells > -BW_LAST_CELL ? cells : -BW_LAST_CELL;
    const float rounded = (above < BW_LAST_CELL ? above : BW_LAST_CELL) + BW_CELL_ROUNDER;
    uint32_t index;
    memcpy(&index, &rounded, sizeof index);
    return index;
}

/// Puts a row first in the bucket of a hash.
BW_INLINE void bw_chord_grid_link(const bw_chord_grid *grid, uint32_t hash, uint32_t row) {
    uint32_t *const bucket = &grid->buckets[hash & grid->bucket_mask];
    bw_bit_set(grid->sieve, hash);
    grid->chords.next[row] = *bucket;
    *bucket = row;
}

#endif
