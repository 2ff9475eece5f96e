// Writes, files and searches for eight chords at a time. One that is large for the cells is left to
// chord_grid.c.
#include "base/wide/wide.h"
#include "bullets/chord_grid.h"

#define MOST_LEADS 512u

typedef struct wide_cubes {
    wide3 middle;
    wide extent;
} wide_cubes;

_Static_assert(sizeof(bw_chord_cube) == sizeof(float[4]), "a cube is one quad");

BW_INLINE wide_cubes gather_cubes(const bw_chord_cube *cubes, const uint32_t rows[BW_LANES]) {
    wide words[4];
    wide_gather_quads(cubes, rows, words);
    return (wide_cubes){{words[0], words[1], words[2]}, words[3]};
}

BW_INLINE wide_cubes load_cubes(const bw_chord_cube *from) {
    wide words[4];
    wide_load_quads(from, words);
    return (wide_cubes){{words[0], words[1], words[2]}, words[3]};
}

/// The lanes of a vector at `first` that are below `count`.
BW_INLINE uint32_t lanes_below(uint32_t first, uint32_t count) {
    return count - first >= BW_LANES ? 0xFFu : (1u << (count - first)) - 1;
}

BW_INLINE widei pack_axis(wide half, wide rounder) {
    return widei_and(wide_to_bits(wide_add(half, rounder)), widei_set(255));
}

BW_INLINE widei pack_half(wide3 half, wide longest) {
    const wide least_step = wide_add_scaled(wide_set(1e-32f), longest, wide_set(BW_HALF_ROOM / 64));
    const widei exponent = widei_and(wide_to_bits(least_step), widei_set(0x7F800000u));
    // The last bit of this is a step, and it has 128 of them in its last byte.
    const wide rounder = wide_from_bits(widei_add(exponent, widei_set(23u << 23 | 1u << 22 | 128)));
    return widei_or(widei_or(pack_axis(half.x, rounder), widei_left(pack_axis(half.y, rounder), 8)),
                    widei_or(widei_left(pack_axis(half.z, rounder), 16), widei_left(exponent, 1)));
}

BW_INLINE wide unpack_axis(widei halves, uint32_t shift, wide step) {
    const wide steps = wide_from_int(widei_and(widei_right(halves, shift), widei_set(255)));
    return wide_mul(wide_sub(steps, wide_set(128.0f)), step);
}

bw_extents BW_KERNEL(bw_chords_keep)(const bw_block_paths *paths, const bw_chord_table *chords,
                                     uint32_t first) {
    const wide zero = wide_set(0.0f);
    const bw_block_paths p = *paths;
    bw_chord_cube *const cubes = chords->cubes + first;
    uint32_t *const halves = chords->halves + first;
    // A long loop keeps the processor waiting for its last results. Two short ones do not.
    float spreads[BW_BLOCK_ROWS];
    for (uint32_t i = 0; i < p.count; i += BW_LANES) {
        wide3 half = wide3_scale(wide3_sub(wide3_load(p.to.x + i, p.to.y + i, p.to.z + i),
                                           wide3_load(p.from.x + i, p.from.y + i, p.from.z + i)),
                                 wide_set(0.5f));
        wide spread = wide3_largest(half);
        if (bw_lanes_at(p.uneven, i) != 0) {
            const widei is_uneven = widei_from_byte(bw_lanes_at(p.uneven, i));
            spread = wide_select(is_uneven, wide3_sum_of_sizes(half), spread);
            half = wide3_select(is_uneven, (wide3){zero, zero, zero}, half);
        }
        wide_store(spreads + i, spread);
        widei_store(halves + i, pack_half(half, spread));
        bw_prefetch(cubes + i);
        bw_prefetch(cubes + i + 4);
    }
    const wide radius = wide_set(1.000004f * p.radius + 4e-6f);
    wide sum = zero;
    wide greatest = zero;
    for (uint32_t i = 0; i < p.count; i += BW_LANES) {
        const wide3 middle =
            wide3_scale(wide3_add(wide3_load(p.to.x + i, p.to.y + i, p.to.z + i),
                                  wide3_load(p.from.x + i, p.from.y + i, p.from.z + i)),
                        wide_set(0.5f));
        const wide size = wide3_sum_of_sizes(middle);
        const wide whole = wide_add_scaled(
            wide_add_scaled(radius, wide_load(spreads + i), wide_set(BW_HALF_SLACK)), size,
            wide_set(2e-6f));
        const widei is_sound =
            widei_and(widei_from_byte(bw_lanes_at(p.swept, i)),
                      wide_less(wide_add(size, whole), wide_set(32.0f * BW_FARTHEST)));
        const wide extent = wide_where(is_sound, whole);
        sum = wide_add(sum, extent);
        greatest = wide_max(greatest, extent);
        const wide words[] = {middle.x, middle.y, middle.z,
                              wide_select(is_sound, whole, wide_set(-1.0f))};
        wide_store_quads(cubes + i, sizeof(bw_chord_cube), words);
    }
    float sums[BW_LANES];
    wide_store(sums, sum);
    return (bw_extents){((sums[0] + sums[1]) + (sums[2] + sums[3])) +
                            ((sums[4] + sums[5]) + (sums[6] + sums[7])),
                        wide_greatest(greatest)};
}

/// bw_cell_index for eight. A chord that fits a cell is never beyond the last, since its extent
/// grows with its distance from the origin.
BW_INLINE widei index_of(wide coordinate, wide scale) {
    return wide_to_bits(wide_add_scaled(wide_set(BW_CELL_ROUNDER), coordinate, scale));
}

/// What the lines of cells at some points add to their hashes, before the shift.
BW_INLINE widei line_of(wide3 point, wide scale) {
    return widei_add(widei_mul(index_of(point.y, scale), widei_set(BW_HASH_Y)),
                     widei_mul(index_of(point.z, scale), widei_set(BW_HASH_Z)));
}

/// What turns cells into a grid's hashes.
typedef struct hasher {
    widei mask;
    uint32_t shift;
} hasher;

BW_INLINE hasher hasher_of(const bw_chord_grid *grid) {
    return (hasher){widei_set(grid->hash_mask), grid->shift};
}

BW_INLINE widei hash_of(widei line, widei x, hasher hash) {
    return widei_and(widei_add(widei_right(line, hash.shift), x), hash.mask);
}

/// NaN outside a mask, which wide_min and wide_max pass over as their first operand.
BW_INLINE wide3 nan_unless(widei mask, wide3 v) {
    const widei nan = widei_not(mask);
    return (wide3){wide_from_bits(widei_or(wide_to_bits(v.x), nan)),
                   wide_from_bits(widei_or(wide_to_bits(v.y), nan)),
                   wide_from_bits(widei_or(wide_to_bits(v.z), nan))};
}

/// Lowers a bound to the least of some lanes, or with a `sign` of -1 raises it to their greatest.
static void widen(float *bound, wide values, float sign) {
    float lanes[BW_LANES];
    wide_store(lanes, values);
    for (uint32_t i = 0; i < BW_LANES; i++) {
        *bound = sign * lanes[i] < sign * *bound ? lanes[i] : *bound;
    }
}

/// Puts some rows of a granule first in the buckets of their hashes.
BW_INLINE void link_granule(const bw_chord_grid *grid, uint32_t granule, uint32_t mask,
                            const uint32_t *hashes) {
    grid->filed[granule] |= mask;
    for (; mask != 0; mask &= mask - 1) {
        bw_chord_grid_link(grid, hashes[bw_lowest_bit(mask)],
                           granule * BW_GRANULE + bw_lowest_bit(mask));
    }
}

void BW_KERNEL(bw_chords_file)(bw_chord_grid *grid, const bw_chord_rows *rows) {
    bw_grid_level *const level = &grid->levels[0];
    const bw_chord_cube *const cubes = grid->chords.cubes + (size_t)rows->block * BW_GRANULE;
    const hasher hash = hasher_of(grid);
    const wide scale = wide_set(level->scale);
    const wide fill = wide_set(grid->fill);
    wide3 low = wide3_set(level->low);
    wide3 high = wide3_set(level->high);
    wide extent = wide_set(0.0f);
    uint32_t hashes[BW_BLOCK_ROWS];
    uint32_t small[BW_BLOCK_WORDS] = {0};
    uint32_t large[BW_BLOCK_WORDS] = {0};
    for (uint32_t word = 0; word < rows->words; word++) {
        const uint32_t mask = rows->mask[word];
        uint32_t fitting = 0;
        uint32_t chords = 0;
        for (uint32_t i = 0; i < 32 && mask >> i != 0; i += BW_LANES) {
            const size_t at = (size_t)word * BW_GRANULE + i;
            const wide_cubes c = load_cubes(cubes + at);
            const widei is_chord =
                widei_and(widei_from_byte(mask >> i), wide_less_equal(wide_set(0.0f), c.extent));
            const widei fits =
                widei_and(is_chord, wide_less_equal(wide_mul(c.extent, scale), fill));
            const wide3 own = nan_unless(fits, c.middle);
            low = (wide3){wide_min(own.x, low.x), wide_min(own.y, low.y), wide_min(own.z, low.z)};
            high =
                (wide3){wide_max(own.x, high.x), wide_max(own.y, high.y), wide_max(own.z, high.z)};
            extent = wide_max(extent, wide_where(fits, c.extent));
            widei_store(hashes + at,
                        hash_of(line_of(c.middle, scale), index_of(c.middle.x, scale), hash));
            fitting |= widei_signs(fits) << i;
            chords |= widei_signs(is_chord) << i;
        }
        small[word] = fitting;
        large[word] = chords & ~fitting;
        grid->used_levels |= fitting != 0 ? 1u : 0u;
    }
    const bw_chord_grid copy = *grid; // The compiler knows that no link changes this.
    for (uint32_t word = 0; word < rows->words; word++) {
        link_granule(&copy, rows->block + word, small[word], hashes + (size_t)word * BW_GRANULE);
    }
    for (uint32_t i = bw_bit_next(large, 0, BW_BLOCK_ROWS); i < BW_BLOCK_ROWS;
         i = bw_bit_next(large, i + 1, BW_BLOCK_ROWS)) {
        bw_chord_grid_file(grid, rows->block * BW_GRANULE + i);
    }
    widen(&level->low.x, low.x, 1.0f);
    widen(&level->low.y, low.y, 1.0f);
    widen(&level->low.z, low.z, 1.0f);
    widen(&level->high.x, high.x, -1.0f);
    widen(&level->high.y, high.y, -1.0f);
    widen(&level->high.z, high.z, -1.0f);
    widen(&level->extent, extent, -1.0f);
}

/// Pairs of rows: one that seeks, and one that is filed.
typedef struct pairs {
    uint32_t count;
    uint32_t queries[MOST_LEADS + BW_LANES], rows[MOST_LEADS + BW_LANES];
} pairs;

/// A search under way.
typedef struct search {
    const bw_chord_grid *grid;
    bw_chord_fn *visit;
    void *context;
    pairs leads; ///< Still to be tested, with the chords after them in their buckets.
    pairs close; ///< Their cubes overlap.
} search;

/// Fills the last vector of some pairs with the first.
BW_INLINE void pad(pairs *p) {
    widei_store(p->queries + p->count, widei_set(p->queries[0]));
    widei_store(p->rows + p->count, widei_set(p->rows[0]));
}

BW_INLINE wide3 gather_halves(const bw_chord_table *chords, const uint32_t *rows) {
    const widei halves = wide_to_bits(wide_gather(chords->halves, widei_load(rows)));
    const wide step = wide_from_bits(widei_left(widei_right(halves, 24), 23));
    return (wide3){unpack_axis(halves, 0, step), unpack_axis(halves, 8, step),
                   unpack_axis(halves, 16, step)};
}

/// The lanes in which the chords of two vectors of rows meet.
BW_INLINE uint32_t meet(const bw_chord_table *chords, const uint32_t *a, const uint32_t *b) {
    const wide_cubes cubes[] = {gather_cubes(chords->cubes, a), gather_cubes(chords->cubes, b)};
    const wide3 halves[] = {gather_halves(chords, a), gather_halves(chords, b)};
    const wide3 gap = wide3_sub(cubes[0].middle, cubes[1].middle);
    const wide3 move = wide3_sub(halves[1], halves[0]);
    const wide along =
        wide_div(wide3_dot(gap, move), wide_add(wide3_dot(move, move), wide_set(1e-30f)));
    const wide3 nearest =
        wide3_sub(gap, wide3_scale(move, wide_clamp(along, wide_set(-1.0f), wide_set(1.0f))));
    const wide reach = wide_add(wide_sub(cubes[0].extent, wide3_largest(halves[0])),
                                wide_sub(cubes[1].extent, wide3_largest(halves[1])));
    return widei_signs(wide_less_equal(wide3_dot(nearest, nearest), wide_mul(reach, reach)));
}

static void test_close(search *s) {
    pairs *const close = &s->close;
    if (close->count > 0) {
        pad(close);
    }
    for (uint32_t i = 0; i < close->count; i += BW_LANES) {
        for (uint32_t bits = meet(&s->grid->chords, close->queries + i, close->rows + i) &
                             lanes_below(i, close->count);
             bits != 0; bits &= bits - 1) {
            s->visit(s->context, close->queries[i + bw_lowest_bit(bits)],
                     close->rows[i + bw_lowest_bit(bits)]);
        }
    }
    close->count = 0;
}

/// Appends the pairs of a mask, which has a bit for each of `count`. `to` may be where they are.
BW_INLINE void take(pairs *to, const uint32_t *queries, const uint32_t *rows, const uint64_t *mask,
                    uint32_t count) {
    uint32_t taken = to->count;
    for (uint32_t first = 0; first < count; first += 64) {
        for (uint64_t bits = mask[first / 64]; bits != 0; bits &= bits - 1, taken++) {
            to->queries[taken] = queries[first + bw_lowest_bit_64(bits)];
            to->rows[taken] = rows[first + bw_lowest_bit_64(bits)];
        }
    }
    to->count = taken;
}

/// Tests each lead, and moves it on to the next chord of its bucket, until at most `left` remain.
static void follow_leads(search *s, uint32_t left) {
    const bw_chord_table chords = s->grid->chords;
    pairs *const leads = &s->leads;
    while (leads->count > left) {
        const uint32_t count = leads->count;
        uint64_t overlap[MOST_LEADS / 64] = {0};
        uint64_t goes_on[MOST_LEADS / 64] = {0};
        uint32_t next[MOST_LEADS];
        pad(leads);
        for (uint32_t i = 0; i < count; i += BW_LANES) {
            const wide_cubes own = gather_cubes(chords.cubes, leads->queries + i);
            const wide_cubes other = gather_cubes(chords.cubes, leads->rows + i);
            const widei overlaps =
                wide_less_equal(wide3_largest(wide3_sub(own.middle, other.middle)),
                                wide_add(own.extent, other.extent));
            const widei after = wide_to_bits(wide_gather(chords.next, widei_load(leads->rows + i)));
            widei_store(next + i, after);
            overlap[i / 64] |= (uint64_t)(widei_signs(overlaps) & lanes_below(i, count)) << i % 64;
            goes_on[i / 64] |= (uint64_t)(~widei_signs(after) & lanes_below(i, count)) << i % 64;
        }
        if (s->close.count + count > MOST_LEADS) {
            test_close(s);
        }
        take(&s->close, leads->queries, leads->rows, overlap, count);
        leads->count = 0;
        take(leads, leads->queries, next, goes_on, count);
    }
}

/// A level, as a search sees it.
typedef struct level_view {
    wide3 low;
    wide extent, scale;
    /// What is added to the line of a search's first cell for each line that it looks along: up to
    /// two along Y and Z, or one if the level is flat that way.
    uint32_t lines[4];
    uint32_t line_count;
} level_view;

BW_INLINE level_view view_of(const bw_grid_level *level, uint32_t index) {
    level_view view = {wide3_set(level->low),
                       wide_set(level->extent),
                       wide_set(level->scale),
                       {index * BW_HASH_LEVEL},
                       1};
    if (bw_cell_index(level->low.y, level->scale) != bw_cell_index(level->high.y, level->scale)) {
        view.lines[view.line_count++] = view.lines[0] + BW_HASH_Y;
    }
    if (bw_cell_index(level->low.z, level->scale) != bw_cell_index(level->high.z, level->scale)) {
        for (uint32_t i = 0; i < view.line_count; i++) {
            view.lines[view.line_count + i] = view.lines[i] + BW_HASH_Z;
        }
        view.line_count *= 2;
    }
    return view;
}

/// The cells about the chords of a block, on one level: two along X, in each of some lines.
typedef struct neighbourhood {
    uint32_t xs[BW_BLOCK_ROWS], lines[BW_BLOCK_ROWS]; ///< Of the first cell.
    uint32_t small[BW_BLOCK_WORDS];                   ///< The chords that those cells suffice for.
    uint32_t large[BW_BLOCK_WORDS];
} neighbourhood;

static void look_about(const bw_chord_cube *cubes, const bw_chord_rows *rows,
                       const level_view *level, neighbourhood *n) {
    const level_view own = *level;
    for (uint32_t word = 0; word < rows->words; word++) {
        const uint32_t mask = rows->mask[word];
        uint32_t lacking = 0;
        uint32_t fitting = 0;
        for (uint32_t i = 0; i < 32 && mask >> i != 0; i += BW_LANES) {
            const size_t at = (size_t)word * BW_GRANULE + i;
            const wide_cubes c = load_cubes(cubes + at);
            const wide reach = wide_add(c.extent, own.extent);
            const wide3 corner = {wide_sub(c.middle.x, reach),
                                  wide_max(wide_sub(c.middle.y, reach), own.low.y),
                                  wide_max(wide_sub(c.middle.z, reach), own.low.z)};
            widei_store(n->xs + at, index_of(corner.x, own.scale));
            widei_store(n->lines + at, line_of(corner, own.scale));
            lacking |= widei_signs(wide_to_bits(c.extent)) << i;
            fitting |= widei_signs(wide_less_equal(wide_mul(reach, own.scale), wide_set(0.4995f)))
                       << i;
        }
        n->small[word] = mask & ~lacking & fitting;
        n->large[word] = mask & ~lacking & ~fitting;
    }
}

/// Adds the leads in one line of each chord's cells, which is `offset` from its first.
static void search_line(search *s, const bw_chord_rows *rows, const neighbourhood *n,
                        uint32_t offset) {
    const uint32_t *const sieve = s->grid->sieve;
    const uint32_t *const buckets = s->grid->buckets;
    const uint32_t bucket_mask = s->grid->bucket_mask;
    const hasher hash = hasher_of(s->grid);
    uint32_t hashes[BW_BLOCK_ROWS];
    // A bit for each chord whose first cell is in the sieve, and then for each one's second.
    uint64_t taken[BW_BLOCK_WORDS];
    for (uint32_t word = 0; word < rows->words; word++) {
        const uint32_t mask = n->small[word];
        uint64_t bits = 0;
        for (uint32_t i = 0; i < 32 && mask >> i != 0; i += BW_LANES) {
            const size_t at = (size_t)word * BW_GRANULE + i;
            const widei own = hash_of(widei_add(widei_load(n->lines + at), widei_set(offset)),
                                      widei_load(n->xs + at), hash);
            widei_store(hashes + at, own);
            bits |= wide_test_bit_pairs(sieve, own) << i;
        }
        taken[word] = bits & ((uint64_t)mask << 32 | mask);
    }
    uint32_t count = s->leads.count;
    for (uint32_t word = 0; word < rows->words; word++) {
        if (count > MOST_LEADS - 2 * BW_GRANULE) {
            s->leads.count = count;
            follow_leads(s, MOST_LEADS / 2);
            count = s->leads.count;
        }
        for (uint64_t bits = taken[word]; bits != 0; bits &= bits - 1) {
            const uint32_t bit = bw_lowest_bit_64(bits);
            const uint32_t at = word * BW_GRANULE + bit % 32;
            const uint32_t head = buckets[(hashes[at] + bit / 32) & bucket_mask];
            if (head == BW_NONE) { // Seldom, so a branch lets the loads overlap.
                continue;
            }
            s->leads.queries[count] = rows->block * BW_GRANULE + at;
            s->leads.rows[count++] = head;
        }
    }
    s->leads.count = count;
}

void BW_KERNEL(bw_chords_search)(const bw_chord_grid *grid, const bw_chord_rows *rows,
                                 bw_chord_fn *visit, void *context) {
    const uint32_t first = rows->block * BW_GRANULE;
    const uint32_t end = rows->words * BW_GRANULE;
    search s;
    s.grid = grid;
    s.visit = visit;
    s.context = context;
    s.leads.count = s.close.count = 0;
    for (uint32_t levels = grid->used_levels; levels != 0; levels &= levels - 1) {
        const level_view level =
            view_of(&grid->levels[bw_lowest_bit(levels)], bw_lowest_bit(levels));
        neighbourhood n;
        look_about(grid->chords.cubes + first, rows, &level, &n);
        for (uint32_t line = 0; line < level.line_count; line++) {
            search_line(&s, rows, &n, level.lines[line]);
        }
        for (uint32_t i = bw_bit_next(n.large, 0, end); i < end;
             i = bw_bit_next(n.large, i + 1, end)) {
            const bw_chord chord = bw_chord_get(&grid->chords, first + i);
            bw_chord_grid_search(grid, &chord, first + i, visit, context);
        }
    }
    follow_leads(&s, 0);
    test_close(&s);
}
