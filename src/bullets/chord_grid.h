// Finds the bullets whose paths through a slice come near each other.
//
// A path is filed under the cell of its middle, in a hash table that cells of all sizes share. Each
// level has cells four times as wide as the last, and takes the paths that are too large for that.
#ifndef BW_BULLETS_CHORD_GRID_H
#define BW_BULLETS_CHORD_GRID_H

#include "base/bits.h"
#include "base/maths.h"

#define BW_GRID_LEVELS 16u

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
    bw_chord *chords; ///< By slot. Grids may share them, if no slot is filed in two.
    uint32_t *filed;  ///< A bit for each slot.
    uint32_t *buckets;
    uint32_t slots, most_buckets, mask;
    uint32_t used_levels; ///< As bits.
    bw_grid_level levels[BW_GRID_LEVELS];
} bw_chord_grid;

/// Is told, perhaps more than once, that the chord in `slot` meets the number `query`.
typedef void bw_chord_fn(void *context, uint32_t query, uint32_t slot);

void bw_chord_grid_carve(bw_chord_grid *grid, bw_arena *arena, bw_chord *chords, uint32_t slots);

/// Empties a grid, and tunes it for some `count` chords and cells of a width.
void bw_chord_grid_reset(bw_chord_grid *grid, uint32_t count, float cell_width);

/// Files the chord of a slot, which must not change until it is dropped.
void bw_chord_grid_file(bw_chord_grid *grid, uint32_t slot);

/// Takes a slot out, if it is filed.
void bw_chord_grid_drop(bw_chord_grid *grid, uint32_t slot);

/// Visits the filed chords that meet some others, in an order that is not simulation state.
void bw_chord_grid_search(const bw_chord_grid *grid, const bw_chord *queries, uint32_t count,
                          bw_chord_fn *visit, void *context);

/// How far a chord reaches from its middle along any axis.
BW_INLINE float bw_chord_extent(const bw_chord *chord) {
    const float x = fabsf(chord->half.x);
    const float y = fabsf(chord->half.y);
    const float z = fabsf(chord->half.z);
    const float flat = x > y ? x : y;
    return chord->radius + (flat > z ? flat : z);
}

#endif
