// Builds and extends the index of bullets.
#include "world/bullet_index.h"
#include "attacks/hitbox.h"

/// Building takes about twice as long as this many walks over every bullet.
#define WALKS_BEFORE_BUILDING 4u
/// With fewer bullets, a walk is as quick as a scan.
#define FEWEST_BULLETS 64u
#define BULLETS_A_CELL 4u
/// The grid spans a sample of the bullets, but for those few that lie farthest out.
#define SAMPLES 48u
#define OUTLIERS 2u
/// Entries are written all over the index, so a large one fetches them this many rows ahead.
#define FETCHED_AHEAD 24u

static uint32_t entries_for(uint32_t max_bullets) {
    return (max_bullets + 2 * BW_LANES) / BW_LANES * BW_LANES;
}

static uint32_t cells_for(uint32_t bullets) {
    return bullets / BULLETS_A_CELL + 1;
}

/// A query that picks more bullets than this might as well walk over all.
static uint32_t keys_for(uint32_t max_bullets) {
    return max_bullets / 16 + 64;
}

uint64_t bw_bullet_index_size(uint32_t max_bullets, uint32_t blocks) {
    return (uint64_t)keys_for(max_bullets) * 2 * sizeof(uint64_t) +
           (uint64_t)entries_for(max_bullets) * (sizeof(bw_bullet_id) + sizeof(bw_index_sphere)) +
           ((uint64_t)cells_for(max_bullets) + 2 + blocks) * sizeof(uint32_t);
}

void bw_bullet_index_init(bw_bullet_index *index, void *memory, uint32_t max_bullets) {
    const uint32_t entries = entries_for(max_bullets);
    *index = (bw_bullet_index){.capacity = max_bullets, .key_capacity = keys_for(max_bullets)};
    if (memory != NULL) {
        index->keys = memory;
        index->spare = index->keys + index->key_capacity;
        index->ids = (void *)(index->spare + index->key_capacity);
        index->spheres = (void *)(index->ids + entries);
        index->starts = (void *)(index->spheres + entries);
        index->places = index->starts + cells_for(max_bullets) + 2;
    }
}

/// Writes the coordinates of bullets from all over the sequence, in ascending order on each axis.
static void take_samples(const bw_bullets *bullets, float samples[3][SAMPLES]) {
    const bw_rows *const rows = &bullets->rows;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const uint32_t block = rows->sequence[i * rows->block_count / SAMPLES];
        const uint32_t from = block * BW_GRANULE + i * 1009 % rows->blocks[block].used;
        const uint32_t row = bw_block_next(rows, block, BW_LIVE, from);
        const bw_vec3 point = bw_keep_finite_vec3(
            bw_bullet_position(bullets, row != BW_NONE ? row : bw_block_first(rows, block, BW_LIVE),
                               bullets->env->step.end));
        const float coordinates[3] = {point.x, point.y, point.z};
        for (size_t axis = 0; axis < 3; axis++) {
            uint32_t k = i;
            for (; k > 0 && samples[axis][k - 1] > coordinates[axis]; k--) {
                samples[axis][k] = samples[axis][k - 1];
            }
            samples[axis][k] = coordinates[axis];
        }
    }
}

/// The finest grid over most of the bullets that has no more than `most` cells.
static bw_cell_grid grid_for(const bw_bullets *bullets, uint32_t most) {
    float samples[3][SAMPLES];
    take_samples(bullets, samples);
    bw_cell_grid grid = {.density = 1.0f, .sides = {1, 1, 1}};
    double spans[3];
    double longest = 1e-6;
    for (size_t axis = 0; axis < 3; axis++) {
        const double low = (double)samples[axis][OUTLIERS];
        const double span = (double)samples[axis][SAMPLES - 1 - OUTLIERS] - low;
        grid.low[axis] = (float)(low - 0.0625 * span);
        spans[axis] = 1.125 * span;
        longest = bw_max(longest, spans[axis]);
    }
    for (uint32_t along = 1; along <= most; along += along / 8 + 1) {
        const double density = along / longest;
        double sides[3];
        for (size_t axis = 0; axis < 3; axis++) {
            sides[axis] = bw_max(ceil(spans[axis] * density), 1.0);
        }
        if (sides[0] * sides[1] * sides[2] > most) {
            break;
        }
        grid.density = (float)density;
        for (size_t axis = 0; axis < 3; axis++) {
            grid.sides[axis] = (uint32_t)sides[axis];
        }
    }
    return grid;
}

static void set_entry(bw_bullet_index *index, uint32_t entry, bw_vec3 position, float reach,
                      bw_bullet_id id) {
    index->spheres[entry] = (bw_index_sphere){position, reach};
    index->ids[entry] = id;
}

/// Makes the vector after the last entry fit for a kernel to read.
static void pad(bw_bullet_index *index) {
    for (uint32_t i = 0; i < BW_LANES; i++) {
        set_entry(index, index->count + i, (bw_vec3){0.0f, 0.0f, 0.0f}, 0.0f, (bw_bullet_id){0, 0});
    }
}

/// A counting sort. Each cell is counted two places on, so that filling leaves its start in place.
static void count_block(uint32_t *starts, const bw_placement *at, const uint32_t *cells) {
    for (uint32_t word = 0; word * 32 < at->count; word++) {
        for (uint32_t bits = at->mask[word]; bits != 0; bits &= bits - 1) {
            starts[cells[word * 32 + bw_lowest_bit(bits)] + 2]++;
        }
    }
}

static void enter_block(bw_bullet_index *index, const bw_rows *rows, uint32_t block,
                        const bw_placement *at, const uint32_t *cells) {
    bw_bullet_index own = *index; // A copy, which the stores cannot alias.
    const bw_placed placed = at->placed;
    const bw_type *const type = bw_list_type(rows, rows->blocks[block].list);
    const float reach = type->reach;
    const uint32_t fetching =
        bw_rows_are_many(rows) && at->count > FETCHED_AHEAD ? at->count - FETCHED_AHEAD : 0;
    for (uint32_t word = 0; word * 32 < at->count; word++) {
        own.has_hidden |= rows->masks[BW_HIDDEN][block + word] != 0;
        for (uint32_t bits = at->mask[word]; bits != 0; bits &= bits - 1) {
            const uint32_t i = word * 32 + bw_lowest_bit(bits);
            const float scaled = placed.scale != NULL ? reach * placed.scale[i] : reach;
            if (i < fetching) {
                const uint32_t entry = own.starts[cells[i + FETCHED_AHEAD] + 1];
                bw_prefetch(&own.spheres[entry]);
                bw_prefetch(&own.ids[entry]);
            }
            own.most_reach = scaled > own.most_reach ? scaled : own.most_reach;
            set_entry(&own, own.starts[cells[i] + 1]++, bw_columns_get(placed.position, i), scaled,
                      placed.records[i].id);
        }
    }
    own.has_capsules |= type->def.hitbox_length > 0.0f;
    own.has_scales |= placed.scale != NULL;
    *index = own;
}

/// It places the bullets twice, which is quicker than keeping their places in between.
static void build(bw_bullet_index *index, const bw_bullets *bullets) {
    const bw_rows *const rows = &bullets->rows;
    index->sorted = index->count = rows->ring.taken.count;
    index->grid = grid_for(bullets, cells_for(index->count) - 1);
    index->next = (bw_bullet_id){rows->ring.cursor, rows->ring.lap};
    index->most_reach = 0.0f;
    index->has_scales = index->has_capsules = index->has_hidden = index->has_changed = false;
    const uint32_t cell_count = index->grid.sides[0] * index->grid.sides[1] * index->grid.sides[2];
    memset(index->starts, 0, (cell_count + 2) * sizeof(uint32_t));
    bw_placement at;
    bw_placement_begin(&at);
    uint32_t cells[BW_BLOCK_ROWS];
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t place = 0; place < rows->block_count; place++) {
            const uint32_t block = rows->sequence[place];
            bw_place_block(bullets, block, bullets->env->step.end, BW_WANT_HIDDEN, &at);
            BW_KERNEL_FOR(bullets->env->simd, bw_find_cells)
            (&index->grid, at.placed.position, at.count, cells);
            if (pass == 0) {
                count_block(index->starts, &at, cells);
            } else {
                enter_block(index, rows, block, &at, cells);
            }
            index->places[block] = place;
        }
        for (uint32_t i = 2; pass == 0 && i < cell_count + 2; i++) {
            index->starts[i] += index->starts[i - 1];
        }
    }
    pad(index);
}

/// Adds the bullets that are new to the tail. False if that grows too long to scan for each query.
static bool extend(bw_bullet_index *index, const bw_bullets *bullets) {
    const bw_rows *const rows = &bullets->rows;
    const bw_ticks now = bullets->env->step.end;
    const uint32_t most = bw_min_u32(index->sorted + index->sorted / 2, index->capacity);
    const bool has_lapped = rows->ring.lap != index->next.generation;
    const uint32_t end = has_lapped ? BW_NONE : rows->ring.cursor;
    for (uint32_t slot = bw_index_set_next(&rows->ring.taken, has_lapped ? 0 : index->next.index);
         slot < end; slot = bw_index_set_next(&rows->ring.taken, slot + 1)) {
        const uint32_t row = rows->ring.rows[slot];
        if (bw_fired_before(rows->records[row].id, index->next)) {
            continue;
        }
        if (index->count == most) {
            return false;
        }
        const float scale = bw_bullet_scale(bullets, row, now);
        const float reach = bw_bullet_type(bullets, row)->reach * scale;
        index->has_capsules |= bw_bullet_type(bullets, row)->def.hitbox_length > 0.0f;
        index->has_scales |= scale != 1.0f;
        index->most_reach = reach > index->most_reach ? reach : index->most_reach;
        set_entry(index, index->count++, bw_bullet_position(bullets, row, now), reach,
                  rows->records[row].id);
    }
    index->next = (bw_bullet_id){rows->ring.cursor, rows->ring.lap};
    pad(index);
    return true;
}

bool bw_bullet_index_prepare(bw_bullet_index *index, const bw_bullets *bullets) {
    const bw_ring *const ring = &bullets->rows.ring;
    if (bullets->env->is_stepping) {
        return false;
    }
    if (index->state == BW_INDEX_UNBUILT && ring->taken.count >= FEWEST_BULLETS &&
        index->walks++ == WALKS_BEFORE_BUILDING) {
        build(index, bullets);
        index->state = BW_INDEX_READY;
    }
    if (index->state == BW_INDEX_READY &&
        (ring->cursor != index->next.index || ring->lap != index->next.generation) &&
        !extend(index, bullets)) {
        index->state = BW_INDEX_SPENT;
    }
    return index->state == BW_INDEX_READY;
}

uint32_t bw_bullet_index_rank(bw_bullet_index *index, const bw_rows *rows, uint32_t row) {
    const uint32_t block = rows->block_of[row / BW_GRANULE];
    if (index->places[block] >= rows->block_count ||
        rows->sequence[index->places[block]] != block) {
        for (uint32_t place = 0; place < rows->block_count; place++) {
            index->places[rows->sequence[place]] = place;
        }
    }
    return index->places[block] * BW_BLOCK_ROWS + (row - block * BW_GRANULE);
}

/// As bw_find_cells has it, which never gives a larger coordinate a lower cell.
static uint32_t cell_along(const bw_cell_grid *grid, size_t axis, float coordinate) {
    const float cell = (coordinate - grid->low[axis]) * grid->density;
    const float last = (float)(grid->sides[axis] - 1);
    return (uint32_t)(cell > 0.0f ? (cell < last ? cell : last) : 0.0f);
}

bool bw_index_scan_begin(bw_index_scan *scan, const bw_bullet_index *index) {
    const float center[3] = {scan->center.x, scan->center.y, scan->center.z};
    const float half = scan->outer_reach > 0.0f ? scan->outer + index->most_reach : scan->outer;
    bool covers_all = true;
    for (size_t axis = 0; axis < 3; axis++) {
        scan->low[axis] = cell_along(&index->grid, axis, center[axis] - half);
        scan->high[axis] = cell_along(&index->grid, axis, center[axis] + half);
        covers_all &= scan->high[axis] - scan->low[axis] == index->grid.sides[axis] - 1;
    }
    scan->y = scan->low[1];
    scan->z = scan->low[2];
    scan->at = scan->end = scan->count = 0;
    return covers_all;
}
