// Finds room at the end of a list for more rows.
#include "bullets/rows.h"

#include <assert.h>
#include <string.h>

/// The gaps that are tried in the search for one as long as a block wants.
#define GAPS_TRIED 24

static bool comes_before(const bw_registry *types, uint32_t list, uint32_t other) {
    const uint32_t a = bw_list_version(list);
    const uint32_t b = bw_list_version(other);
    if (a == b) {
        return list < other;
    }
    if (types->revisions[a].id.index != types->revisions[b].id.index) {
        return types->revisions[a].id.index < types->revisions[b].id.index;
    }
    return bw_registry_age_rank(types, a) < bw_registry_age_rank(types, b);
}

static void open_list(bw_rows *rows, uint32_t list) {
    uint32_t place = rows->list_count++;
    for (; place > 0 && comes_before(rows->types, list, rows->order[place - 1]); place--) {
        rows->order[place] = rows->order[place - 1];
    }
    rows->order[place] = list;
    bw_registry_hold(rows->types, bw_list_version(list));
}

/// Finds up to `wanted` free granules in a row, and returns how many.
static uint32_t find_gap(const bw_index_set *granules, uint32_t wanted, uint32_t *first) {
    uint32_t best = 0;
    uint32_t start = bw_index_set_next_gap(granules, 0);
    for (int tries = 0; start != BW_NONE && best < wanted && tries < GAPS_TRIED; tries++) {
        const uint32_t limit = bw_min_u32(start + wanted, granules->capacity);
        const uint32_t end = bw_bit_next(granules->words, start, limit);
        if (end - start > best) {
            best = end - start;
            *first = start;
        }
        start = bw_index_set_next_gap(granules, end);
    }
    return best;
}

/// Zeroes the numbers of a new block. Kernels compute on the lanes of dead rows too, where leftover
/// bits could be slow denormals. The first `filled` rows need only what not every row has.
static void clear_columns(bw_rows *rows, uint32_t first, uint32_t count, uint32_t filled,
                          bw_row_kind kind, bool is_steered) {
#define CLEAR(type, name, storage, used, saved, mask, meaning)                                     \
    if ((kind & (used)) != 0 && ((mask) == BW_LIVE || is_steered) &&                               \
        (meaning) < BW_MEANS_RECORD) {                                                             \
        const uint32_t skipped = (mask) == BW_LIVE ? bw_min_u32(filled, count) : 0;                \
        memset(rows->name + first + skipped, 0, (count - skipped) * sizeof(type));                 \
    }
    BW_COLUMNS(CLEAR)
}

/// If it `fills`, the expected rows are about to be written.
static void add_block(bw_rows *rows, uint32_t list, uint32_t expected, bool fills) {
    bw_list *const into = &rows->lists[list];
    // A list's blocks grow with it, so that many types with few bullets take little room.
    const uint32_t wanted = bw_min_u32((into->live + expected) / BW_GRANULE + 1, BW_BLOCK_WORDS);
    if (rows->granules.count == rows->granules.capacity) {
        bw_rows_pack(rows);
    }
    uint32_t block = 0;
    const uint32_t granules = find_gap(&rows->granules, wanted, &block);
    assert(granules > 0);
    for (uint32_t granule = block; granule < block + granules; granule++) {
        bw_index_set_add(&rows->granules, granule);
        rows->block_of[granule] = block;
    }
    for (int mask = 0; mask < BW_MASK_COUNT; mask++) {
        memset(rows->masks[mask] + block, 0, granules * sizeof(uint32_t));
    }
    const bool is_steered = !bw_list_is_tree(list) &&
                            (bw_list_type(rows, list)->is_steered || rows->fields->taken.count > 0);
    // A leaf's position is not written with it, but any row that was there has left a harmless one.
    const uint32_t filled = fills && block + granules <= rows->cleared ? expected : 0;
    rows->cleared = bw_max_u32(rows->cleared, block + granules);
    clear_columns(rows, block * BW_GRANULE, granules * BW_GRANULE, filled, bw_list_kind(list),
                  is_steered);
    rows->blocks[block] = (bw_block){.list = list,
                                     .previous = into->tail,
                                     .next = BW_NONE,
                                     .oldest = BW_NONE,

                                     .capacity = (uint16_t)(granules * BW_GRANULE)};
    if (into->tail == BW_NONE) {
        open_list(rows, list);
        into->head = block;
    } else {
        rows->blocks[into->tail].next = block;
    }
    into->tail = block;
    rows->sequence_is_stale = true;
}

void bw_rows_grow(bw_rows *rows, uint32_t list, uint32_t expected) {
    add_block(rows, list, expected, false);
}

uint32_t bw_rows_extend(bw_rows *rows, uint32_t list, uint32_t wanted, uint32_t *count) {
    bw_list *const into = &rows->lists[list];
    if (into->tail == BW_NONE ||
        rows->blocks[into->tail].used == rows->blocks[into->tail].capacity) {
        add_block(rows, list, wanted, true);
    }
    bw_block *const block = &rows->blocks[into->tail];
    const uint32_t row = into->tail * BW_GRANULE + block->used;
    *count = bw_min_u32(wanted, (uint32_t)(block->capacity - block->used));
    block->used = (uint16_t)(block->used + *count);
    block->live = (uint16_t)(block->live + *count);
    into->live += *count;
    bw_bits_put(rows->masks[BW_LIVE], row, row + *count, true);
    return row;
}

uint32_t bw_rows_transfer(bw_rows *rows, uint32_t row, uint32_t list) {
    const uint32_t slot = rows->records[row].id.index;
    const uint32_t to = bw_rows_append(rows, list, 1);
    const uint32_t from = rows->ring.rows[slot];
    bw_rows_move(rows, &from, 1, to, bw_list_kind(bw_row_list(rows, from)));
    const uint32_t color = bw_list_type(rows, list)->def.color;
    if (bw_row_is(rows, to, BW_HAS_LOOK) &&
        color != bw_list_type(rows, bw_row_list(rows, from))->def.color) {
        rows->color[to] = color;
    }
    bw_rows_vacate(rows, rows->block_of[from / BW_GRANULE], 1);
    bw_block *const block = bw_row_edit_block(rows, to);

    block->scaled |= bw_row_get_cold(rows, to)->scale != 1.0f;
    block->oldest = BW_NONE;
    rows->lists[list].shuffled = true;
    return to;
}
