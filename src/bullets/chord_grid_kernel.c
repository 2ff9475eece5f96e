// Writes, files and searches for eight chords at a time. One that is large for the cells is left to
// chord_grid.c.
#include "base/wide/wide.h"
#include "bullets/chord_grid.h"

/// The chords that a search looks up together: with two buckets each, they fill a mask.
#define GROUP 16u
#define MOST_LEADS 256u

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

BW_INLINE wide_chords load_chords(const bw_chord *chords, const uint32_t *slots) {
    wide v[BW_LANES] = {wide_load(&chords[slots[0]]), wide_load(&chords[slots[1]]),
                        wide_load(&chords[slots[2]]), wide_load(&chords[slots[3]]),
                        wide_load(&chords[slots[4]]), wide_load(&chords[slots[5]]),
                        wide_load(&chords[slots[6]]), wide_load(&chords[slots[7]])};
    wide_transpose(v);
    const wide3 half = {v[4], v[5], v[6]};
    return (wide_chords){{v[0], v[1], v[2]}, half, v[3], extent_of(half, v[3]), wide_to_bits(v[7])};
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
        const uint32_t lanes = bw_lanes_at(p.covered, i);
        const bw_record *const records = p.records + i;
        if (lanes == 0xFFu) {
            for (uint32_t lane = 0; lane < BW_LANES; lane++) {
                wide_store(&chords[records[lane].id.index], v[lane]);
            }
            continue;
        }
        for (uint32_t bits = lanes; bits != 0; bits &= bits - 1) {
            wide_store(&chords[records[bw_lowest_bit(bits)].id.index], v[bw_lowest_bit(bits)]);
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

BW_INLINE widei bucket_of(widei hash, widei x, uint32_t mask) {
    return widei_and(widei_add(widei_right(hash, BW_HASH_SHIFT), x), widei_set(mask));
}

/// Lowers a bound to the least of some lanes, or with a `sign` of -1 raises it to their greatest.
static void widen(float *bound, wide values, float sign) {
    float lanes[BW_LANES];
    wide_store(lanes, values);
    for (uint32_t i = 0; i < BW_LANES; i++) {
        *bound = sign * lanes[i] < sign * *bound ? lanes[i] : *bound;
    }
}

void BW_KERNEL(bw_chords_file)(bw_chord_grid *grid, const uint32_t *slots, uint32_t count) {
    bw_grid_level *const level = &grid->levels[0];
    bw_chord *const chords = grid->chords;
    uint32_t *const heads = grid->buckets;
    uint32_t *const filed = grid->filed;
    const wide scale = wide_set(level->scale);
    wide3 low = wide3_set(level->low);
    wide3 high = wide3_set(level->high);
    wide extent = wide_set(0.0f);
    uint32_t buckets[BW_BLOCK_ROWS];
    uint32_t small[BW_BLOCK_WORDS] = {0};
    for (uint32_t i = 0; i < count; i += BW_LANES) {
        const wide_chords c = load_chords(chords, slots + i);
        const uint32_t lanes =
            lanes_below(i, count) & widei_signs(wide_less_equal(wide_set(0.0f), c.radius));
        const uint32_t fit =
            lanes & widei_signs(wide_less_equal(wide_mul(c.extent, scale), wide_set(BW_CELL_FILL)));
        const widei fits = widei_from_byte(fit);
        low = wide3_select(fits,
                           (wide3){wide_min(low.x, c.middle.x), wide_min(low.y, c.middle.y),
                                   wide_min(low.z, c.middle.z)},
                           low);
        high = wide3_select(fits,
                            (wide3){wide_max(high.x, c.middle.x), wide_max(high.y, c.middle.y),
                                    wide_max(high.z, c.middle.z)},
                            high);
        extent = wide_select(fits, wide_max(extent, c.extent), extent);
        widei_store(buckets + i,
                    bucket_of(hash_of(index_of(c.middle.y, scale), index_of(c.middle.z, scale)),
                              index_of(c.middle.x, scale), grid->mask));
        small[i / 32] |= fit << i % 32;
        for (uint32_t bits = lanes & ~fit; bits != 0; bits &= bits - 1) {
            bw_chord_grid_file(grid, slots[i + bw_lowest_bit(bits)]);
        }
    }
    for (uint32_t word = 0; word * 32 < count; word++) {
        for (uint32_t bits = small[word]; bits != 0; bits &= bits - 1) {
            const uint32_t i = word * 32 + bw_lowest_bit(bits);
            chords[slots[i]].next = heads[buckets[i]];
            heads[buckets[i]] = slots[i];
            bw_bit_set(filed, slots[i]);
        }
        grid->used_levels |= small[word] != 0 ? 1u : 0u;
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
    uint32_t queries[MOST_LEADS + BW_LANES], slots[MOST_LEADS + BW_LANES];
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
        widei_store(s->slots + count, widei_set(s->slots[0]));
        for (uint32_t i = 0; i < count; i += BW_LANES) {
            const wide_chords own = load_chords(chords, s->queries + i);
            const wide_chords other = load_chords(chords, s->slots + i);
            for (uint32_t bits = meet(&own, &other) & lanes_below(i, count); bits != 0;
                 bits &= bits - 1) {
                s->visit(s->context, s->queries[i + bw_lowest_bit(bits)],
                         s->slots[i + bw_lowest_bit(bits)]);
            }
            widei_store(s->slots + i, other.next);
            goes_on[i / 32] |= (~widei_signs(other.next) & lanes_below(i, count)) << i % 32;
        }
        uint32_t kept = 0;
        for (uint32_t word = 0; word * 32 < count; word++) {
            for (uint32_t bits = goes_on[word]; bits != 0; bits &= bits - 1, kept++) {
                s->queries[kept] = s->queries[word * 32 + bw_lowest_bit(bits)];
                s->slots[kept] = s->slots[word * 32 + bw_lowest_bit(bits)];
            }
        }
        s->count = kept;
    }
}

/// The cells about a group of chords, on one level: up to two along each axis.
typedef struct neighbourhood {
    uint32_t buckets[4][GROUP]; ///< Of the first of each row of two cells.
    uint32_t rows[4];           ///< For each of those, a bit for each chord that needs it.
    uint32_t large;             ///< The chords that have more cells.
} neighbourhood;

BW_INLINE void look_about(const bw_chord_grid *grid, uint32_t index, const wide_chords *c,
                          uint32_t lanes, uint32_t at, neighbourhood *n) {
    const bw_grid_level *const level = &grid->levels[index];
    const wide scale = wide_set(level->scale);
    const wide reach = wide_add(c->extent, wide_set(level->extent));
    const wide3 low = {wide_max(wide_sub(c->middle.x, reach), wide_set(level->low.x)),
                       wide_max(wide_sub(c->middle.y, reach), wide_set(level->low.y)),
                       wide_max(wide_sub(c->middle.z, reach), wide_set(level->low.z))};
    const wide3 high = {wide_min(wide_add(c->middle.x, reach), wide_set(level->high.x)),
                        wide_min(wide_add(c->middle.y, reach), wide_set(level->high.y)),
                        wide_min(wide_add(c->middle.z, reach), wide_set(level->high.z))};
    lanes &= widei_signs(
        widei_and(widei_and(wide_less_equal(low.x, high.x), wide_less_equal(low.y, high.y)),
                  wide_less_equal(low.z, high.z)));
    const widei x = index_of(low.x, scale);
    const widei y = index_of(low.y, scale);
    const widei z = index_of(low.z, scale);
    // Each of these is -1 for one cell, and 0 for two.
    const widei more[] = {widei_add(index_of(high.x, scale), widei_not(x)),
                          widei_add(index_of(high.y, scale), widei_not(y)),
                          widei_add(index_of(high.z, scale), widei_not(z))};
    const widei minus = widei_set(~0u);
    uint32_t fit =
        lanes &
        widei_signs(widei_and(widei_and(widei_add(more[0], minus), widei_add(more[1], minus)),
                              widei_add(more[2], minus)));
    const widei hash = widei_add(hash_of(y, z), widei_set(index * BW_HASH_LEVEL));
    const uint32_t steps[] = {0, BW_HASH_Y, BW_HASH_Z, BW_HASH_Y + BW_HASH_Z};
    const uint32_t second_y = ~widei_signs(more[1]);
    const uint32_t second_z = ~widei_signs(more[2]);
    for (uint32_t row = 0; row < ((second_z & fit) != 0 ? 4 : 2); row++) {
        const widei buckets = bucket_of(widei_add(hash, widei_set(steps[row])), x, grid->mask);
        // The next one wraps round.
        fit &= ~widei_signs(widei_equal(buckets, widei_set(grid->mask)));
        widei_store(n->buckets[row] + at, buckets);
    }
    n->rows[0] |= fit << at;
    n->rows[1] |= (fit & second_y) << at;
    n->rows[2] |= (fit & second_z) << at;
    n->rows[3] |= (fit & second_y & second_z) << at;
    n->large |= (lanes & ~fit) << at;
}

/// Adds the leads of one row of cells for each of a group's chords in `needed`.
BW_INLINE void add_leads(search *s, const uint32_t *queries, const uint32_t *buckets,
                         uint32_t needed) {
    const uint32_t *const table = s->grid->buckets;
    uint32_t heads[2 * GROUP];
    for (size_t i = 0; i < GROUP; i++) {
        memcpy(heads + 2 * i, table + buckets[i], 2 * sizeof(uint32_t));
    }
    uint32_t empty = 0;
    for (uint32_t i = 0; i < 2 * GROUP; i += BW_LANES) {
        empty |= widei_signs(widei_load(heads + i)) << i;
    }
    // Each bit of `needed` becomes two.
    uint32_t both = (needed | needed << 8) & 0x00FF00FFu;
    both = (both | both << 4) & 0x0F0F0F0Fu;
    both = (both | both << 2) & 0x33333333u;
    both = (both | both << 1) & 0x55555555u;
    uint32_t count = s->count;
    for (uint32_t bits = 3 * both & ~empty; bits != 0; bits &= bits - 1, count++) {
        s->queries[count] = queries[bw_lowest_bit(bits) / 2];
        s->slots[count] = heads[bw_lowest_bit(bits)];
    }
    s->count = count;
}

void BW_KERNEL(bw_chords_search)(const bw_chord_grid *grid, const uint32_t *slots, uint32_t count,
                                 bw_chord_fn *visit, void *context) {
    search s;
    s.grid = grid;
    s.visit = visit;
    s.context = context;
    s.count = 0;
    neighbourhood n = {.large = 0};
    for (uint32_t levels = grid->used_levels; levels != 0; levels &= levels - 1) {
        for (uint32_t first = 0; first < count; first += GROUP) {
            n.rows[0] = n.rows[1] = n.rows[2] = n.rows[3] = n.large = 0;
            for (uint32_t i = first; i < first + GROUP && i < count; i += BW_LANES) {
                const wide_chords c = load_chords(grid->chords, slots + i);
                look_about(grid, bw_lowest_bit(levels), &c,
                           lanes_below(i, count) &
                               widei_signs(wide_less_equal(wide_set(0.0f), c.radius)),
                           i - first, &n);
            }
            for (uint32_t row = 0; row < 4; row++) {
                if (n.rows[row] != 0) {
                    add_leads(&s, slots + first, n.buckets[row], n.rows[row]);
                }
            }
            for (uint32_t bits = n.large; bits != 0; bits &= bits - 1) {
                const uint32_t slot = slots[first + bw_lowest_bit(bits)];
                bw_chord_grid_search(grid, &grid->chords[slot], slot, visit, context);
            }
            follow_leads(&s, MOST_LEADS - 8 * GROUP);
        }
    }
    follow_leads(&s, 0);
}
