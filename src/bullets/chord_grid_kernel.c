// Writes, files and searches for eight chords at a time. One that is large for the cells is left to
// chord_grid.c.
#include "base/wide/wide.h"
#include "bullets/chord_grid.h"

#define MOST_LEADS 512u

typedef struct wide_chords {
    wide3 middle, half;
    wide radius, extent;
    widei next;
} wide_chords;

_Static_assert(sizeof(bw_chord) == sizeof(wide), "a chord is one vector");

BW_INLINE wide extent_of(wide3 half, wide radius) {
    return wide_add(radius,
                    wide_max(wide_max(wide_abs(half.x), wide_abs(half.y)), wide_abs(half.z)));
}

BW_INLINE wide_chords chords_from(wide v[BW_LANES]) {
    wide_transpose(v);
    const wide3 half = {v[4], v[5], v[6]};
    return (wide_chords){{v[0], v[1], v[2]}, half, v[3], extent_of(half, v[3]), wide_to_bits(v[7])};
}

BW_INLINE wide_chords gather_chords(const bw_chord *chords, const uint32_t *rows) {
    wide v[BW_LANES];
    for (size_t lane = 0; lane < BW_LANES; lane++) {
        v[lane] = wide_load(&chords[rows[lane]]);
    }
    return chords_from(v);
}

BW_INLINE wide_chords load_chords(const bw_chord *from) {
    wide v[BW_LANES];
    for (size_t lane = 0; lane < BW_LANES; lane++) {
        v[lane] = wide_load(from + lane);
    }
    return chords_from(v);
}

/// The lanes of a vector at `first` that are below `count`.
BW_INLINE uint32_t lanes_below(uint32_t first, uint32_t count) {
    return count - first >= BW_LANES ? 0xFFu : (1u << (count - first)) - 1;
}

float BW_KERNEL(bw_chords_keep)(const bw_block_paths *paths, bw_chord *chords) {
    const wide zero = wide_set(0.0f);
    const bw_block_paths p = *paths;
    wide extents = zero;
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
        extents = wide_add(extents, wide_select(is_sound, extent_of(half, radius), zero));
        wide v[BW_LANES] = {
            middle.x, middle.y, middle.z, wide_select(is_sound, radius, wide_set(-1.0f)),
            half.x,   half.y,   half.z,   zero};
        wide_transpose(v);
        for (uint32_t lane = 0; lane < BW_LANES; lane++) {
            wide_store(&chords[i + lane], v[lane]);
        }
    }
    float sums[BW_LANES];
    wide_store(sums, extents);
    return ((sums[0] + sums[1]) + (sums[2] + sums[3])) +
           ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

BW_INLINE widei index_of(wide coordinate, wide scale) {
    const wide last = wide_set(BW_LAST_CELL);
    return wide_to_int(
        wide_add(wide_clamp(wide_mul(coordinate, scale), wide_negate(last), last), last));
}

BW_INLINE widei hash_of(widei y, widei z) {
    return widei_add(widei_mul(y, widei_set(BW_HASH_Y)), widei_mul(z, widei_set(BW_HASH_Z)));
}

BW_INLINE widei bucket_of(widei hash, widei x, const bw_chord_grid *grid) {
    return widei_and(widei_add(widei_right(hash, grid->shift), x), widei_set(grid->mask));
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
    bw_chord *const chords = grid->chords;
    uint32_t *const heads = grid->buckets;
    const wide scale = wide_set(level->scale);
    wide3 low = wide3_set(level->low);
    wide3 high = wide3_set(level->high);
    wide extent = wide_set(0.0f);
    for (uint32_t word = 0; word < rows->words; word++) {
        const uint32_t first = (rows->block + word) * BW_GRANULE;
        const uint32_t mask = rows->mask[word];
        uint32_t buckets[32];
        uint32_t small = 0;
        uint32_t large = 0;
        for (uint32_t i = 0; i < 32 && mask >> i != 0; i += BW_LANES) {
            const wide_chords c = load_chords(chords + first + i);
            const widei is_chord =
                widei_and(widei_from_byte(mask >> i), wide_less_equal(wide_set(0.0f), c.radius));
            const widei fits = widei_and(
                is_chord, wide_less_equal(wide_mul(c.extent, scale), wide_set(BW_CELL_FILL)));
            const wide3 lower = wide3_select(fits, c.middle, low);
            const wide3 higher = wide3_select(fits, c.middle, high);
            low = (wide3){wide_min(low.x, lower.x), wide_min(low.y, lower.y),
                          wide_min(low.z, lower.z)};
            high = (wide3){wide_max(high.x, higher.x), wide_max(high.y, higher.y),
                           wide_max(high.z, higher.z)};
            extent = wide_max(extent, wide_where(fits, c.extent));
            widei_store(buckets + i,
                        bucket_of(hash_of(index_of(c.middle.y, scale), index_of(c.middle.z, scale)),
                                  index_of(c.middle.x, scale), grid));
            small |= widei_signs(fits) << i;
            large |= (widei_signs(is_chord) & ~widei_signs(fits)) << i;
        }
        grid->filed[rows->block + word] |= small;
        grid->used_levels |= small != 0 ? 1u : 0u;
        for (; small != 0; small &= small - 1) {
            const uint32_t i = bw_lowest_bit(small);
            chords[first + i].next = heads[buckets[i]];
            heads[buckets[i]] = first + i;
        }
        for (; large != 0; large &= large - 1) {
            bw_chord_grid_file(grid, first + bw_lowest_bit(large));
        }
    }
    widen(&level->low.x, low.x, 1.0f);
    widen(&level->low.y, low.y, 1.0f);
    widen(&level->low.z, low.z, 1.0f);
    widen(&level->high.x, high.x, -1.0f);
    widen(&level->high.y, high.y, -1.0f);
    widen(&level->high.z, high.z, -1.0f);
    widen(&level->extent, extent, -1.0f);
}

/// A search under way. Its leads are chords that are still to be tested, with those after them.
typedef struct search {
    const bw_chord_grid *grid;
    bw_chord_fn *visit;
    void *context;
    uint32_t count;
    uint32_t queries[MOST_LEADS + BW_LANES], rows[MOST_LEADS + BW_LANES];
} search;

BW_INLINE uint32_t meet(const wide_chords *a, const wide_chords *b) {
    const wide3 gap = wide3_sub(a->middle, b->middle);
    const wide3 move = wide3_sub(b->half, a->half);
    const wide along =
        wide_div(wide3_dot(gap, move), wide_add(wide3_dot(move, move), wide_set(1e-30f)));
    const wide3 nearest =
        wide3_sub(gap, wide3_scale(move, wide_clamp(along, wide_set(-1.0f), wide_set(1.0f))));
    const wide reach = wide_add(a->radius, b->radius);
    return widei_signs(wide_less_equal(wide3_dot(nearest, nearest), wide_mul(reach, reach)));
}

/// Tests each lead, and moves it on to the next chord of its bucket, until at most `left` remain.
static void follow_leads(search *s, uint32_t left) {
    const bw_chord *const chords = s->grid->chords;
    while (s->count > left) {
        const uint32_t count = s->count;
        uint32_t goes_on[MOST_LEADS / 32] = {0};
        widei_store(s->queries + count, widei_set(s->queries[0]));
        widei_store(s->rows + count, widei_set(s->rows[0]));
        for (uint32_t i = 0; i < count; i += BW_LANES) {
            const wide_chords own = gather_chords(chords, s->queries + i);
            const wide_chords other = gather_chords(chords, s->rows + i);
            for (uint32_t bits = meet(&own, &other) & lanes_below(i, count); bits != 0;
                 bits &= bits - 1) {
                s->visit(s->context, s->queries[i + bw_lowest_bit(bits)],
                         s->rows[i + bw_lowest_bit(bits)]);
            }
            widei_store(s->rows + i, other.next);
            goes_on[i / 32] |= (~widei_signs(other.next) & lanes_below(i, count)) << i % 32;
        }
        uint32_t kept = 0;
        for (uint32_t word = 0; word * 32 < count; word++) {
            for (uint32_t bits = goes_on[word]; bits != 0; bits &= bits - 1, kept++) {
                s->queries[kept] = s->queries[word * 32 + bw_lowest_bit(bits)];
                s->rows[kept] = s->rows[word * 32 + bw_lowest_bit(bits)];
            }
        }
        s->count = kept;
    }
}

/// The cells about the chords of a granule, on one level: up to two along each axis. The bits of a
/// cell's number say along which it is the second.
typedef struct neighbourhood {
    uint32_t heads[8][BW_GRANULE]; ///< The first chord that is filed in each.
    uint32_t taken[8]; ///< A bit for each chord that needs the cell, and finds one there.
    uint32_t large;    ///< The chords that have more cells.
} neighbourhood;

/// The cells that eight chords reach into along one axis.
typedef struct wide_cells {
    widei first;
    uint32_t one, two; ///< The lanes that have so many.
    uint32_t some;
} wide_cells;

BW_INLINE wide_cells cells_along(wide middle, wide reach, float least, float most, wide scale) {
    const wide low = wide_max(wide_sub(middle, reach), wide_set(least));
    const wide high = wide_min(wide_add(middle, reach), wide_set(most));
    const widei first = index_of(low, scale);
    const widei last = index_of(high, scale);
    return (wide_cells){first, widei_signs(widei_equal(first, last)),
                        widei_signs(widei_equal(widei_add(first, widei_set(1)), last)),
                        widei_signs(wide_less_equal(low, high))};
}

/// Looks up the cell of a number and the next along X, for some `lanes` of the chords at `at`.
BW_INLINE void look_along(const bw_chord_grid *grid, widei hash, const wide_cells *x,
                          uint32_t lanes, uint32_t at, uint32_t cell, neighbourhood *n) {
    const widei first = bucket_of(hash, x->first, grid);
    const widei buckets[] = {first,
                             widei_and(widei_add(first, widei_set(1)), widei_set(grid->mask))};
    for (uint32_t i = 0; i < 2; i++) {
        const widei heads = wide_to_bits(wide_gather(grid->buckets, buckets[i]));
        widei_store(n->heads[cell + i] + at, heads);
        n->taken[cell + i] |= (lanes & (i == 0 ? ~0u : x->two) & ~widei_signs(heads)) << at;
    }
}

BW_INLINE void look_about(const bw_chord_grid *grid, uint32_t index, const wide_chords *c,
                          uint32_t lanes, uint32_t at, neighbourhood *n) {
    const bw_grid_level *const level = &grid->levels[index];
    const wide scale = wide_set(level->scale);
    const wide reach = wide_add(c->extent, wide_set(level->extent));
    const wide_cells x = cells_along(c->middle.x, reach, level->low.x, level->high.x, scale);
    const wide_cells y = cells_along(c->middle.y, reach, level->low.y, level->high.y, scale);
    const wide_cells z = cells_along(c->middle.z, reach, level->low.z, level->high.z, scale);
    lanes &= widei_signs(wide_less_equal(wide_set(0.0f), c->radius)) & x.some & y.some & z.some;
    const uint32_t fit = lanes & (x.one | x.two) & (y.one | y.two) & (z.one | z.two);
    const widei hash = widei_add(hash_of(y.first, z.first), widei_set(index * BW_HASH_LEVEL));
    n->large |= (lanes & ~fit) << at;
    look_along(grid, hash, &x, fit, at, 0, n);
    look_along(grid, widei_add(hash, widei_set(BW_HASH_Y)), &x, fit & y.two, at, 2, n);
    if ((fit & z.two) != 0) {
        const widei above = widei_add(hash, widei_set(BW_HASH_Z));
        look_along(grid, above, &x, fit & z.two, at, 4, n);
        look_along(grid, widei_add(above, widei_set(BW_HASH_Y)), &x, fit & y.two & z.two, at, 6, n);
    }
}

/// Searches one level for some chords of a granule, which starts at the row `first`.
BW_INLINE void search_granule(search *s, uint32_t level, uint32_t first, uint32_t mask) {
    const bw_chord_grid *const grid = s->grid;
    const bw_chord *const chords = grid->chords;
    neighbourhood n;
    memset(n.taken, 0, sizeof n.taken);
    n.large = 0;
    for (uint32_t i = 0; i < BW_GRANULE && mask >> i != 0; i += BW_LANES) {
        const wide_chords c = load_chords(chords + first + i);
        look_about(grid, level, &c, mask >> i, i, &n);
    }
    uint32_t count = s->count;
    for (uint32_t cell = 0; cell < 8; cell++) {
        for (uint32_t bits = n.taken[cell]; bits != 0; bits &= bits - 1, count++) {
            s->queries[count] = first + bw_lowest_bit(bits);
            s->rows[count] = n.heads[cell][bw_lowest_bit(bits)];
        }
    }
    s->count = count;
    for (; n.large != 0; n.large &= n.large - 1) {
        const uint32_t row = first + bw_lowest_bit(n.large);
        bw_chord_grid_search(grid, &chords[row], row, s->visit, s->context);
    }
}

void BW_KERNEL(bw_chords_search)(const bw_chord_grid *grid, const bw_chord_rows *rows,
                                 bw_chord_fn *visit, void *context) {
    search s;
    s.grid = grid;
    s.visit = visit;
    s.context = context;
    s.count = 0;
    for (uint32_t levels = grid->used_levels; levels != 0; levels &= levels - 1) {
        for (uint32_t word = 0; word < rows->words; word++) {
            search_granule(&s, bw_lowest_bit(levels), (rows->block + word) * BW_GRANULE,
                           rows->mask[word]);
            follow_leads(&s, MOST_LEADS - 8 * BW_GRANULE);
        }
    }
    follow_leads(&s, 0);
}
