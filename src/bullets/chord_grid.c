// Files chords, and searches for them, one at a time.
#include "bullets/chord_grid.h"

#include <float.h>
#include <string.h>

typedef struct cell {
    uint32_t x, y, z;
} cell;

BW_INLINE float least(float a, float b) {
    return a < b ? a : b;
}

BW_INLINE float most(float a, float b) {
    return a > b ? a : b;
}

void bw_chord_grid_carve(bw_chord_grid *grid, bw_arena *arena, bw_chord *chords, uint32_t granules,
                         uint32_t max_bullets) {
    *grid = (bw_chord_grid){.chords = chords, .most_buckets = 64};
    while (grid->most_buckets < (max_bullets < 1u << 17 ? max_bullets : max_bullets / 4)) {
        grid->most_buckets *= 2;
    }
    grid->filed = bw_arena_take(arena, granules, sizeof(uint32_t));
    grid->buckets = bw_arena_take(arena, grid->most_buckets, sizeof(uint32_t));
}

void bw_chord_grid_reset(bw_chord_grid *grid, uint32_t granules, uint32_t count, float cell_width) {
    grid->mask = 63;
    grid->shift = 26;
    while (grid->mask / 4 < count && grid->mask + 1 < grid->most_buckets) {
        grid->mask = 2 * grid->mask + 1;
        grid->shift--;
    }
    grid->used_levels = 0;
    float scale = 1.0f / most(cell_width, 1e-6f);
    for (uint32_t i = 0; i < BW_GRID_LEVELS; i++) {
        grid->levels[i] = (bw_grid_level){
            {FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}, 0.0f, scale};
        scale *= 0.25f;
    }
    memset(grid->buckets, 0xFF, ((size_t)grid->mask + 1) * sizeof(uint32_t));
    memset(grid->filed, 0, granules * sizeof(uint32_t));
}

BW_INLINE uint32_t index_of(float coordinate, float scale) {
    return (uint32_t)(least(most(coordinate * scale, -BW_LAST_CELL), BW_LAST_CELL) + BW_LAST_CELL);
}

BW_INLINE cell cell_of(float x, float y, float z, float scale) {
    return (cell){index_of(x, scale), index_of(y, scale), index_of(z, scale)};
}

/// The bucket of a cell, less its `x` and before the mask.
BW_INLINE uint32_t line_of(const bw_chord_grid *grid, uint32_t y, uint32_t z, uint32_t level) {
    return (y * BW_HASH_Y + z * BW_HASH_Z + level * BW_HASH_LEVEL) >> grid->shift;
}

BW_INLINE uint32_t level_of(const bw_chord_grid *grid, float extent) {
    uint32_t level = 0;
    while (extent * grid->levels[level].scale > BW_CELL_FILL && level + 1 < BW_GRID_LEVELS) {
        level++;
    }
    return level;
}

BW_INLINE uint32_t *bucket_of(bw_chord_grid *grid, bw_vec3 point, uint32_t level) {
    const cell at = cell_of(point.x, point.y, point.z, grid->levels[level].scale);
    return &grid->buckets[(line_of(grid, at.y, at.z, level) + at.x) & grid->mask];
}

void bw_chord_grid_file(bw_chord_grid *grid, uint32_t row) {
    bw_chord *const chord = &grid->chords[row];
    const bw_vec3 at = chord->middle;
    const float extent = bw_chord_extent(chord);
    const uint32_t index = level_of(grid, extent);
    bw_grid_level *const level = &grid->levels[index];
    uint32_t *const bucket = bucket_of(grid, at, index);
    level->low =
        (bw_vec3){least(level->low.x, at.x), least(level->low.y, at.y), least(level->low.z, at.z)};
    level->high =
        (bw_vec3){most(level->high.x, at.x), most(level->high.y, at.y), most(level->high.z, at.z)};
    level->extent = most(level->extent, extent);
    grid->used_levels |= 1u << index;
    chord->next = *bucket;
    *bucket = row;
    bw_bit_set(grid->filed, row);
}

bool bw_chord_grid_drop(bw_chord_grid *grid, uint32_t row) {
    if (!bw_bit(grid->filed, row)) {
        return false;
    }
    const bw_chord *const chord = &grid->chords[row];
    uint32_t *link = bucket_of(grid, chord->middle, level_of(grid, bw_chord_extent(chord)));
    while (*link != row) {
        link = &grid->chords[*link].next;
    }
    *link = chord->next;
    bw_bit_clear(grid->filed, row);
    return true;
}

BW_INLINE bool meet(const bw_chord *a, const bw_chord *b) {
    const bw_vec3 gap = {a->middle.x - b->middle.x, a->middle.y - b->middle.y,
                         a->middle.z - b->middle.z};
    const bw_vec3 move = {a->half.x - b->half.x, a->half.y - b->half.y, a->half.z - b->half.z};
    const float along = -(gap.x * move.x + gap.y * move.y + gap.z * move.z) /
                        (move.x * move.x + move.y * move.y + move.z * move.z + 1e-30f);
    const float u = least(most(along, -1.0f), 1.0f);
    const bw_vec3 nearest = {gap.x + u * move.x, gap.y + u * move.y, gap.z + u * move.z};
    const float reach = a->radius + b->radius;
    return nearest.x * nearest.x + nearest.y * nearest.y + nearest.z * nearest.z <= reach * reach;
}

/// A search under way.
typedef struct search {
    const bw_chord_grid *grid;
    const bw_chord *chord;
    uint32_t query;
    bw_chord_fn *visit;
    void *context;
} search;

BW_INLINE void search_buckets(const search *s, uint32_t first, uint32_t count) {
    const bw_chord_grid *const grid = s->grid;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t row = grid->buckets[(first + i) & grid->mask]; row != BW_NONE;
             row = grid->chords[row].next) {
            if (meet(s->chord, &grid->chords[row])) {
                s->visit(s->context, s->query, row);
            }
        }
    }
}

static void search_level(const search *s, uint32_t index) {
    const bw_grid_level *const level = &s->grid->levels[index];
    const bw_vec3 at = s->chord->middle;
    const float reach = bw_chord_extent(s->chord) + level->extent;
    const bw_vec3 low = {most(at.x - reach, level->low.x), most(at.y - reach, level->low.y),
                         most(at.z - reach, level->low.z)};
    const bw_vec3 high = {least(at.x + reach, level->high.x), least(at.y + reach, level->high.y),
                          least(at.z + reach, level->high.z)};
    if (low.x > high.x || low.y > high.y || low.z > high.z) {
        return;
    }
    const cell first = cell_of(low.x, low.y, low.z, level->scale);
    const cell last = cell_of(high.x, high.y, high.z, level->scale);
    if ((last.x - first.x + 1.0) * (last.y - first.y + 1.0) * (last.z - first.z + 1.0) >
        s->grid->mask) {
        search_buckets(s, 0, s->grid->mask + 1);
        return;
    }
    for (uint32_t z = first.z; z <= last.z; z++) {
        for (uint32_t y = first.y; y <= last.y; y++) {
            search_buckets(s, line_of(s->grid, y, z, index) + first.x, last.x - first.x + 1);
        }
    }
}

void bw_chord_grid_search(const bw_chord_grid *grid, const bw_chord *chord, uint32_t query,
                          bw_chord_fn *visit, void *context) {
    const search s = {grid, chord, query, visit, context};
    for (uint32_t levels = grid->used_levels; levels != 0; levels &= levels - 1) {
        search_level(&s, bw_lowest_bit(levels));
    }
}
