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

BW_INLINE widei pack_half(wide3 half, wide extent) {
    const wide steps = wide_div(wide_set(BW_HALF_STEPS), extent);
    const wide zero = wide_set(512.5f);
    return widei_or(wide_to_int(wide_add_scaled(zero, half.x, steps)),
                    widei_or(widei_left(wide_to_int(wide_add_scaled(zero, half.y, steps)), 10),
                             widei_left(wide_to_int(wide_add_scaled(zero, half.z, steps)), 20)));
}

BW_INLINE wide unpack_axis(widei halves, uint32_t shift, wide step) {
    const wide steps = wide_from_int(widei_and(widei_right(halves, shift), widei_set(1023)));
    return wide_mul(wide_sub(steps, wide_set(512.0f)), step);
}

bw_extents BW_KERNEL(bw_chords_keep)(const bw_block_paths *paths, const bw_chord_table *chords,
                                     uint32_t first) {
    const wide zero = wide_set(0.0f);
    const bw_block_paths p = *paths;
    const bw_chord_table out = *chords;
    wide sum = zero;
    wide greatest = zero;
    for (uint32_t i = 0; i < p.count; i += BW_LANES) {
        const wide3 from = wide3_load(p.from.x + i, p.from.y + i, p.from.z + i);
        wide3 half = wide3_scale(wide3_sub(wide3_load(p.to.x + i, p.to.y + i, p.to.z + i), from),
                                 wide_set(0.5f));
        const wide3 middle = wide3_add(from, half);
        const wide length = wide3_sum_of_sizes(half);
        const wide size = wide_add_scaled(wide3_sum_of_sizes(from), length, wide_set(8.0f));
        wide radius =
            wide_add_scaled(wide_set(1.000002f * p.radius + 4e-6f), size, wide_set(2e-6f));
        if (bw_lanes_at(p.uneven, i) != 0) {
            const widei is_uneven = widei_from_byte(bw_lanes_at(p.uneven, i));
            radius = wide_select(is_uneven, wide_add(radius, length), radius);
            half = wide3_select(is_uneven, (wide3){zero, zero, zero}, half);
        }
        const widei is_sound =
            widei_and(widei_from_byte(bw_lanes_at(p.swept, i)),
                      wide_less(wide_add(size, radius), wide_set(32.0f * BW_FARTHEST)));
        const wide whole = wide_mul(wide_add(radius, wide3_largest(half)), wide_set(BW_HALF_SLACK));
        const wide extent = wide_select(is_sound, whole, wide_set(-1.0f));
        sum = wide_add(sum, wide_max(extent, zero));
        greatest = wide_max(greatest, extent);
        const wide words[] = {middle.x, middle.y, middle.z, extent};
        const size_t row = (size_t)first + i;
        wide_store_quads(out.cubes + row, sizeof(bw_chord_cube), words);
        widei_store(out.halves + row, widei_and(is_sound, pack_half(half, whole)));
    }
    float sums[BW_LANES];
    wide_store(sums, sum);
    return (bw_extents){((sums[0] + sums[1]) + (sums[2] + sums[3])) +
                            ((sums[4] + sums[5]) + (sums[6] + sums[7])),
                        wide_greatest(greatest)};
}

/// bw_cell_index for eight.
BW_INLINE widei index_of(wide coordinate, wide scale) {
    const wide last = wide_set(BW_LAST_CELL);
    return wide_to_int(wide_add(wide_clamp(wide_mul(coordinate, scale), wide_negate(last), last),
                                wide_set(BW_ORIGIN_CELL)));
}

/// What the lines of cells at some points add to their hashes, before the shift.
BW_INLINE widei line_of(wide3 point, wide scale) {
    return widei_add(widei_mul(index_of(point.y, scale), widei_set(BW_HASH_Y)),
                     widei_mul(index_of(point.z, scale), widei_set(BW_HASH_Z)));
}

BW_INLINE widei hash_of(widei line, widei x, const bw_chord_grid *grid) {
    return widei_and(widei_add(widei_right(line, grid->shift), x), widei_set(grid->hash_mask));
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

void BW_KERNEL(bw_chords_file)(bw_chord_grid *grid, const bw_chord_rows *rows) {
    bw_grid_level *const level = &grid->levels[0];
    const bw_chord_grid copy = *grid; // The compiler knows that no link changes this.
    const wide scale = wide_set(level->scale);
    wide3 low = wide3_set(level->low);
    wide3 high = wide3_set(level->high);
    wide extent = wide_set(0.0f);
    uint32_t large[BW_BLOCK_WORDS] = {0};
    for (uint32_t word = 0; word < rows->words; word++) {
        const uint32_t first = (rows->block + word) * BW_GRANULE;
        const uint32_t mask = rows->mask[word];
        uint32_t hashes[32];
        uint32_t small = 0;
        uint32_t chords = 0;
        for (uint32_t i = 0; i < 32 && mask >> i != 0; i += BW_LANES) {
            const wide_cubes c = load_cubes(copy.chords.cubes + first + i);
            const widei is_chord =
                widei_and(widei_from_byte(mask >> i), wide_less_equal(wide_set(0.0f), c.extent));
            const widei fits = widei_and(
                is_chord, wide_less_equal(wide_mul(c.extent, scale), wide_set(copy.fill)));
            const wide3 own = nan_unless(fits, c.middle);
            low = (wide3){wide_min(own.x, low.x), wide_min(own.y, low.y), wide_min(own.z, low.z)};
            high =
                (wide3){wide_max(own.x, high.x), wide_max(own.y, high.y), wide_max(own.z, high.z)};
            extent = wide_max(extent, wide_where(fits, c.extent));
            widei_store(hashes + i,
                        hash_of(line_of(c.middle, scale), index_of(c.middle.x, scale), &copy));
            small |= widei_signs(fits) << i;
            chords |= widei_signs(is_chord) << i;
        }
        large[word] = chords & ~small;
        grid->filed[rows->block + word] |= small;
        grid->used_levels |= small != 0 ? 1u : 0u;
        for (; small != 0; small &= small - 1) {
            bw_chord_grid_link(&copy, hashes[bw_lowest_bit(small)], first + bw_lowest_bit(small));
        }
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

BW_INLINE wide3 gather_halves(const bw_chord_table *chords, const uint32_t *rows, wide extent) {
    const widei halves = wide_to_bits(wide_gather(chords->halves, widei_load(rows)));
    const wide step = wide_mul(extent, wide_set(1.0f / BW_HALF_STEPS));
    return (wide3){unpack_axis(halves, 0, step), unpack_axis(halves, 10, step),
                   unpack_axis(halves, 20, step)};
}

/// The lanes in which the chords of two vectors of rows meet.
BW_INLINE uint32_t meet(const bw_chord_table *chords, const uint32_t *a, const uint32_t *b) {
    const wide_cubes cubes[] = {gather_cubes(chords->cubes, a), gather_cubes(chords->cubes, b)};
    const wide3 halves[] = {gather_halves(chords, a, cubes[0].extent),
                            gather_halves(chords, b, cubes[1].extent)};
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
    wide3 low, high;
    wide extent, scale;
    /// What is added to the line of a search's first cell for each line that it looks along: up to
    /// two along Y and Z, or one if the level is flat that way.
    uint32_t lines[4];
    uint32_t line_count;
} level_view;

BW_INLINE level_view view_of(const bw_grid_level *level, uint32_t index) {
    level_view view = {wide3_set(level->low),  wide3_set(level->high),  wide_set(level->extent),
                       wide_set(level->scale), {index * BW_HASH_LEVEL}, 1};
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

/// The cells about the chords of a granule, on one level: two along X, in each of its lines.
typedef struct neighbourhood {
    uint32_t hashes[4][BW_GRANULE]; ///< Of the first of the two.
    uint64_t
        taken[4];   ///< A bit for each chord whose first is in the sieve, and then each's second.
    uint32_t large; ///< The chords that reach into more cells.
} neighbourhood;

BW_INLINE void look_about(const bw_chord_grid *grid, const level_view *level, wide_cubes c,
                          uint32_t lanes, uint32_t at, neighbourhood *n) {
    const wide reach = wide_add(c.extent, level->extent);
    const wide3 corner = {wide_max(wide_sub(c.middle.x, reach), level->low.x),
                          wide_max(wide_sub(c.middle.y, reach), level->low.y),
                          wide_max(wide_sub(c.middle.z, reach), level->low.z)};
    const wide3 below = wide3_sub(level->low, c.middle);
    const wide3 above = wide3_sub(c.middle, level->high);
    const wide outside = wide_max(wide_max(wide_max(below.x, above.x), wide_max(below.y, above.y)),
                                  wide_max(below.z, above.z));
    lanes &= widei_signs(
        widei_and(wide_less_equal(wide_set(0.0f), c.extent), wide_less_equal(outside, reach)));
    const uint32_t fit =
        lanes & widei_signs(wide_less_equal(wide_mul(reach, level->scale), wide_set(0.4995f)));
    n->large |= (lanes & ~fit) << at;
    if (fit == 0) {
        return;
    }
    const widei line = line_of(corner, level->scale);
    const widei x = index_of(corner.x, level->scale);
    for (uint32_t i = 0; i < level->line_count; i++) {
        const widei hash = hash_of(widei_add(line, widei_set(level->lines[i])), x, grid);
        widei_store(n->hashes[i] + at, hash);
        n->taken[i] |= (wide_test_bit_pairs(grid->sieve, hash) & ((uint64_t)fit << 32 | fit)) << at;
    }
}

/// Searches one level for some chords of a granule, which starts at the row `first`.
BW_INLINE void search_granule(search *s, const level_view *level, uint32_t first, uint32_t mask) {
    const bw_chord_grid *const grid = s->grid;
    const uint32_t *const buckets = grid->buckets;
    const uint32_t bucket_mask = grid->bucket_mask;
    neighbourhood n;
    memset(n.taken, 0, sizeof n.taken);
    n.large = 0;
    for (uint32_t i = 0; i < BW_GRANULE && mask >> i != 0; i += BW_LANES) {
        look_about(grid, level, load_cubes(grid->chords.cubes + first + i), mask >> i, i, &n);
    }
    uint32_t count = s->leads.count;
    for (uint32_t line = 0; line < level->line_count; line++) {
        for (uint64_t bits = n.taken[line]; bits != 0; bits &= bits - 1) {
            const uint32_t bit = bw_lowest_bit_64(bits);
            const uint32_t head = buckets[(n.hashes[line][bit % 32] + bit / 32) & bucket_mask];
            if (head == BW_NONE) { // Seldom, so a branch lets the loads overlap.
                continue;
            }
            s->leads.queries[count] = first + bit % 32;
            s->leads.rows[count++] = head;
        }
    }
    s->leads.count = count;
    for (; n.large != 0; n.large &= n.large - 1) {
        const uint32_t row = first + bw_lowest_bit(n.large);
        const bw_chord chord = bw_chord_get(&grid->chords, row);
        bw_chord_grid_search(grid, &chord, row, s->visit, s->context);
    }
}

void BW_KERNEL(bw_chords_search)(const bw_chord_grid *grid, const bw_chord_rows *rows,
                                 bw_chord_fn *visit, void *context) {
    search s;
    s.grid = grid;
    s.visit = visit;
    s.context = context;
    s.leads.count = s.close.count = 0;
    for (uint32_t levels = grid->used_levels; levels != 0; levels &= levels - 1) {
        const level_view level =
            view_of(&grid->levels[bw_lowest_bit(levels)], bw_lowest_bit(levels));
        for (uint32_t word = 0; word < rows->words; word++) {
            search_granule(&s, &level, (rows->block + word) * BW_GRANULE, rows->mask[word]);
            if (s.leads.count > MOST_LEADS - 8 * BW_GRANULE) {
                follow_leads(&s, MOST_LEADS - 8 * BW_GRANULE);
            }
        }
    }
    follow_leads(&s, 0);
    test_close(&s);
}
