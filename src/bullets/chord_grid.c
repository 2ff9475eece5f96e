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

void bw_chord_table_carve(bw_chord_table *table, bw_arena *arena, uint32_t granules) {
    const uint64_t rows = (uint64_t)granules * BW_GRANULE;
    table->cubes = bw_arena_take(arena, rows, sizeof(bw_chord_cube));
    table->halves = bw_arena_take(arena, rows, sizeof(uint32_t));
    table->next = bw_arena_take(arena, rows, sizeof(uint32_t));
}

void bw_chord_put(const bw_chord_table *table, uint32_t row, const bw_chord *chord) {
    if (chord->radius < 0.0f) {
        table->cubes[row] = (bw_chord_cube){.extent = -1.0f};
        table->halves[row] = 0;
        return;
    }
    const float longest = bw_longest_axis(chord->half);
    const float least_step = (BW_HALF_ROOM * longest + 1e-30f) / 64;
    uint32_t exponent;
    float step;
    memcpy(&exponent, &least_step, sizeof exponent);
    exponent &= 0x7F800000u;
    memcpy(&step, &exponent, sizeof step);
    table->cubes[row] =
        (bw_chord_cube){chord->middle, 1.000002f * chord->radius + BW_HALF_SLACK * longest};
    table->halves[row] = (uint32_t)(chord->half.x / step + 128.5f) |
                         (uint32_t)(chord->half.y / step + 128.5f) << 8 |
                         (uint32_t)(chord->half.z / step + 128.5f) << 16 | exponent << 1;
}

static uint32_t sieve_words(uint32_t buckets) {
    return buckets / (32 / BW_SIEVE_BITS);
}

void bw_chord_grid_carve(bw_chord_grid *grid, bw_arena *arena, const bw_chord_table *chords,
                         uint32_t granules, uint32_t max_bullets) {
    *grid = (bw_chord_grid){.chords = *chords, .most_buckets = 64};
    while (grid->most_buckets < (max_bullets < 1u << 17 ? max_bullets / 2 : max_bullets / 4)) {
        grid->most_buckets *= 2;
    }
    grid->filed = bw_arena_take(arena, granules, sizeof(uint32_t));
    grid->buckets = bw_arena_take(arena, grid->most_buckets, sizeof(uint32_t));
    grid->sieve = bw_arena_take(arena, sieve_words(grid->most_buckets) + 1, sizeof(uint32_t));
}

void bw_chord_grid_reset(bw_chord_grid *grid, uint32_t granules, uint32_t count,
                         bw_grid_tuning tuning) {
    uint32_t buckets = 64;
    while (buckets / 2 < count && buckets < grid->most_buckets) {
        buckets *= 2;
    }
    grid->bucket_mask = buckets - 1;
    grid->hash_mask = buckets * BW_SIEVE_BITS - 1;
    grid->shift = 32 - bw_lowest_bit(buckets * BW_SIEVE_BITS);
    grid->used_levels = 0;
    // An ordinary search then reaches into no more than two cells along an axis.
    const float seeking = tuning.seeking > 0.0f ? tuning.seeking : 0.25f;
    const float filed =
        tuning.filed > 0.0f ? most(1.001f * tuning.filed, 0.25f * seeking) : seeking;
    float scale = 0.499f / (filed + seeking);
    grid->fill = filed * scale;
    for (uint32_t i = 0; i < BW_GRID_LEVELS; i++) {
        grid->levels[i] = (bw_grid_level){
            {FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}, 0.0f, scale};
        scale *= 0.25f;
    }
    memset(grid->buckets, 0xFF, buckets * sizeof(uint32_t));
    memset(grid->sieve, 0, sieve_words(buckets) * sizeof(uint32_t));
    grid->sieve[sieve_words(buckets)] = 1;
    memset(grid->filed, 0, granules * sizeof(uint32_t));
}

BW_INLINE cell cell_of(bw_vec3 point, float scale) {
    return (cell){bw_cell_index(point.x, scale), bw_cell_index(point.y, scale),
                  bw_cell_index(point.z, scale)};
}

/// The hash of a cell, less its `x` and before the mask.
BW_INLINE uint32_t line_of(const bw_chord_grid *grid, uint32_t y, uint32_t z, uint32_t level) {
    return (y * BW_HASH_Y + z * BW_HASH_Z + level * BW_HASH_LEVEL) >> grid->shift;
}

BW_INLINE uint32_t level_of(const bw_chord_grid *grid, float extent) {
    uint32_t level = 0;
    while (extent * grid->levels[level].scale > grid->fill && level + 1 < BW_GRID_LEVELS) {
        level++;
    }
    return level;
}

BW_INLINE uint32_t hash_of(const bw_chord_grid *grid, bw_vec3 point, uint32_t level) {
    const cell at = cell_of(point, grid->levels[level].scale);
    return (line_of(grid, at.y, at.z, level) + at.x) & grid->hash_mask;
}

void bw_chord_grid_file(bw_chord_grid *grid, uint32_t row) {
    const bw_vec3 at = grid->chords.cubes[row].middle;
    const float extent = grid->chords.cubes[row].extent;
    const uint32_t index = level_of(grid, extent);
    bw_grid_level *const level = &grid->levels[index];
    level->low =
        (bw_vec3){least(level->low.x, at.x), least(level->low.y, at.y), least(level->low.z, at.z)};
    level->high =
        (bw_vec3){most(level->high.x, at.x), most(level->high.y, at.y), most(level->high.z, at.z)};
    level->extent = most(level->extent, extent);
    grid->used_levels |= 1u << index;
    bw_chord_grid_link(grid, hash_of(grid, at, index), row);
    bw_bit_set(grid->filed, row);
}

bool bw_chord_grid_drop(bw_chord_grid *grid, uint32_t row) {
    if (!bw_bit(grid->filed, row)) {
        return false;
    }
    const bw_chord_cube cube = grid->chords.cubes[row];
    const uint32_t hash = hash_of(grid, cube.middle, level_of(grid, cube.extent));
    uint32_t *link = &grid->buckets[hash & grid->bucket_mask];
    while (*link != row) {
        link = &grid->chords.next[*link];
    }
    *link = grid->chords.next[row];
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

BW_INLINE void search_bucket(const search *s, uint32_t bucket) {
    const bw_chord_table *const chords = &s->grid->chords;
    for (uint32_t row = s->grid->buckets[bucket]; row != BW_NONE; row = chords->next[row]) {
        const bw_chord other = bw_chord_get(chords, row);
        if (meet(s->chord, &other)) {
            s->visit(s->context, s->query, row);
        }
    }
}

BW_INLINE void search_line(const search *s, uint32_t first, uint32_t count) {
    const bw_chord_grid *const grid = s->grid;
    for (uint32_t i = 0; i < count; i++) {
        if (bw_bit(grid->sieve, (first + i) & grid->hash_mask)) {
            search_bucket(s, (first + i) & grid->bucket_mask);
        }
    }
}

static void search_level(const search *s, uint32_t index) {
    const bw_grid_level *const level = &s->grid->levels[index];
    const bw_vec3 at = s->chord->middle;
    const float reach = s->chord->radius + bw_longest_axis(s->chord->half) + level->extent;
    const bw_vec3 low = {most(at.x - reach, level->low.x), most(at.y - reach, level->low.y),
                         most(at.z - reach, level->low.z)};
    const bw_vec3 high = {least(at.x + reach, level->high.x), least(at.y + reach, level->high.y),
                          least(at.z + reach, level->high.z)};
    if (low.x > high.x || low.y > high.y || low.z > high.z) {
        return;
    }
    const cell first = cell_of(low, level->scale);
    const cell last = cell_of(high, level->scale);
    if ((last.x - first.x + 1.0) * (last.y - first.y + 1.0) * (last.z - first.z + 1.0) >
        s->grid->bucket_mask) {
        for (uint32_t bucket = 0; bucket <= s->grid->bucket_mask; bucket++) {
            search_bucket(s, bucket);
        }
        return;
    }
    for (uint32_t z = first.z; z <= last.z; z++) {
        for (uint32_t y = first.y; y <= last.y; y++) {
            search_line(s, line_of(s->grid, y, z, index) + first.x, last.x - first.x + 1);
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
