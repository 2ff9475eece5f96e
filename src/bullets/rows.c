// Hands out blocks, and keeps the lists of them in order.
#include "bullets/rows.h"

#include <assert.h>
#include <string.h>

/// The gaps that are tried in the search for one as long as a block wants.
#define GAPS_TRIED 24

void bw_rows_carve(bw_rows *rows, bw_arena *arena, bw_registry *types, uint32_t max_bullets) {
    // Packed tight, each list wastes less than a granule, and a transfer needs one row more. The
    // 3% on top keeps a full pool from being packed again at every few shots.
    const uint32_t lists = 2 * types->versions.taken.capacity;
    const uint32_t granules =
        (max_bullets + max_bullets / 32) / BW_GRANULE + bw_min_u32(lists, max_bullets) + 3;
    const uint32_t count = granules * BW_GRANULE;
    *rows = (bw_rows){.types = types};
    rows->x = bw_arena_take_column(arena, count, sizeof(float));
    rows->y = bw_arena_take_column(arena, count, sizeof(float));
    rows->z = bw_arena_take_column(arena, count, sizeof(float));
    rows->vx = bw_arena_take_column(arena, count, sizeof(float));
    rows->vy = bw_arena_take_column(arena, count, sizeof(float));
    rows->vz = bw_arena_take_column(arena, count, sizeof(float));
    rows->anchor = bw_arena_take_column(arena, count, sizeof(double));
    rows->owner = (void *)rows->vx;
    rows->leaf = (void *)rows->vy;
    rows->turns = rows->vz;
    rows->records = bw_arena_take(arena, count, sizeof(bw_record));
    rows->memories = bw_arena_take(arena, count, sizeof(bw_memory));
    for (int mask = 0; mask < BW_MASK_COUNT; mask++) {
        rows->masks[mask] = bw_arena_take(arena, granules, sizeof(uint32_t));
    }
    bw_ring_carve(&rows->ring, arena, max_bullets);
    bw_index_set_carve(&rows->granules, arena, granules);
    rows->block_of = bw_arena_take(arena, granules, sizeof(uint32_t));
    rows->blocks = bw_arena_take(arena, granules, sizeof(bw_block));
    rows->sequence = bw_arena_take(arena, granules, sizeof(uint32_t));
    rows->order = bw_arena_take(arena, lists, sizeof(uint32_t));
    rows->lists = bw_arena_take(arena, lists, sizeof(bw_list));
    for (uint32_t list = 0; rows->lists != NULL && list < lists; list++) {
        rows->lists[list] = (bw_list){.head = BW_NONE, .tail = BW_NONE};
    }
}

static bool comes_before(const bw_registry *types, uint32_t list, uint32_t other) {
    const uint32_t a = bw_list_version(list);
    const uint32_t b = bw_list_version(other);
    if (a == b) {
        return list < other;
    }
    if (types->revisions[a].id.index != types->revisions[b].id.index) {
        return types->revisions[a].id.index < types->revisions[b].id.index;
    }
    return types->versions.generations[a] < types->versions.generations[b];
}

static void open_list(bw_rows *rows, uint32_t list) {
    uint32_t place = rows->list_count++;
    for (; place > 0 && comes_before(rows->types, list, rows->order[place - 1]); place--) {
        rows->order[place] = rows->order[place - 1];
    }
    rows->order[place] = list;
    bw_registry_hold(rows->types, bw_list_version(list));
}

static void close_list(bw_rows *rows, uint32_t list) {
    uint32_t place = --rows->list_count;
    while (rows->order[place] != list) {
        place--;
    }
    memmove(&rows->order[place], &rows->order[place + 1],
            (rows->list_count - place) * sizeof(uint32_t));
    rows->lists[list] = (bw_list){.head = BW_NONE, .tail = BW_NONE};
    bw_registry_release(rows->types, bw_list_version(list));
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

/// Kernels compute on whole vectors, and leftover bits could be slow denormals.
static void clear_columns(const bw_rows *rows, uint32_t first, uint32_t count) {
    float *const columns[] = {rows->x, rows->y, rows->z, rows->vx, rows->vy, rows->vz};
    for (size_t i = 0; i < BW_COUNT_OF(columns); i++) {
        memset(columns[i] + first, 0, count * sizeof(float));
    }
    memset(rows->anchor + first, 0, count * sizeof(double));
}

void bw_rows_grow(bw_rows *rows, uint32_t list, uint32_t expected) {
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
        for (int mask = 0; mask < BW_MASK_COUNT; mask++) {
            rows->masks[mask][granule] = 0;
        }
    }
    clear_columns(rows, block * BW_GRANULE, granules * BW_GRANULE);
    rows->blocks[block] = (bw_block){.eldest = BW_NEVER,
                                     .list = list,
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

void bw_rows_free_block(bw_rows *rows, uint32_t block) {
    const bw_block *const old = &rows->blocks[block];
    bw_list *const list = &rows->lists[old->list];
    *(old->previous == BW_NONE ? &list->head : &rows->blocks[old->previous].next) = old->next;
    *(old->next == BW_NONE ? &list->tail : &rows->blocks[old->next].previous) = old->previous;
    for (uint32_t i = 0; i < old->capacity / BW_GRANULE; i++) {
        bw_index_set_remove(&rows->granules, block + i);
    }
    rows->sequence_is_stale = true;
    if (list->head == BW_NONE) {
        close_list(rows, old->list);
    }
}

void bw_rows_clear(bw_rows *rows) {
    while (rows->list_count > 0) {
        close_list(rows, rows->order[rows->list_count - 1]);
    }
    bw_index_set_clear(&rows->granules);
    bw_index_set_clear(&rows->ring.taken);
    rows->sequence_is_stale = true;
}

static void vacate(bw_rows *rows, uint32_t row) {
    for (int mask = 0; mask < BW_MASK_COUNT; mask++) {
        bw_bit_clear(rows->masks[mask], row);
    }
    const uint32_t index = rows->block_of[row / BW_GRANULE];
    bw_block *const block = &rows->blocks[index];
    rows->lists[block->list].live--;
    rows->lists[block->list].thinned = true;
    if (block->oldest == row) {
        block->oldest = BW_NONE;
    }
    if (--block->live == 0) {
        bw_rows_free_block(rows, index);
    }
}

void bw_rows_remove(bw_rows *rows, uint32_t row) {
    bw_index_set_remove(&rows->ring.taken, rows->records[row].id.index);
    vacate(rows, row);
}

void bw_rows_copy(bw_rows *rows, uint32_t from, uint32_t to) {
    float *const columns[] = {rows->x, rows->y, rows->z, rows->vx, rows->vy, rows->vz};
    for (size_t i = 0; i < BW_COUNT_OF(columns); i++) {
        memcpy(&columns[i][to], &columns[i][from], sizeof(float));
    }
    rows->anchor[to] = rows->anchor[from];
    const bw_record record = rows->records[from];
    rows->records[to] = record;
    if ((record.flags & BW_HAS_MEMORY) != 0) {
        rows->memories[to] = rows->memories[from];
    }
    for (int mask = 0; mask < BW_MASK_COUNT; mask++) {
        bw_bit_put(rows->masks[mask], to, bw_bit(rows->masks[mask], from));
    }
    rows->ring.rows[record.id.index] = to;
}

uint32_t bw_rows_transfer(bw_rows *rows, uint32_t row, uint32_t list) {
    const uint32_t slot = rows->records[row].id.index;
    const uint32_t to = bw_rows_append(rows, list, 1);
    const uint32_t from = rows->ring.rows[slot];
    bw_rows_copy(rows, from, to);
    vacate(rows, from);
    bw_block *const block = bw_row_block(rows, to);
    block->eldest = bw_earlier(block->eldest, rows->records[to].born);
    block->scaled |= bw_row_recall(rows, to)->scale != 1.0f;
    block->oldest = BW_NONE;
    rows->lists[list].shuffled = true;
    return to;
}

void bw_rows_sequence(bw_rows *rows) {
    if (!rows->sequence_is_stale) {
        return;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < rows->list_count; i++) {
        const bw_list *const list = &rows->lists[rows->order[i]];
        for (uint32_t block = list->head; block != BW_NONE; block = rows->blocks[block].next) {
            rows->sequence[count++] = block;
        }
    }
    rows->block_count = count;
    rows->sequence_is_stale = false;
}

bw_lookahead bw_rows_lookahead(const bw_rows *rows, uint32_t place) {
    if (place >= rows->block_count) {
        return (bw_lookahead){.row_count = 0};
    }
    const bw_block *const block = &rows->blocks[rows->sequence[place]];
    const uint32_t row = rows->sequence[place] * BW_GRANULE;
    const bool is_tree = bw_list_is_tree(block->list);
    static const bw_mask read[] = {BW_LIVE, BW_HIDDEN, BW_WATCHED, BW_FRESH, BW_UNPLACED};
    for (size_t i = 0; i < BW_COUNT_OF(read); i++) {
        bw_prefetch(&rows->masks[read[i]][rows->sequence[place]]);
    }
    bw_prefetch(&rows->blocks[rows->sequence[bw_min_u32(place + 1, rows->block_count - 1)]]);
    const float *const anchors = (const void *)(rows->anchor + row);
    bw_lookahead ahead = {{rows->vx + row, rows->vy + row, rows->x + row, rows->y + row,
                           rows->z + row, rows->vz + row, anchors, anchors + block->used},
                          block->used,
                          0};
    // Of leaves that are not placed, only the owners and the numbers are read.
    const size_t needed = !is_tree                            ? BW_LOOKAHEAD_COLUMNS
                          : bw_row_is(rows, row, BW_UNPLACED) ? 2
                                                              : 6;
    for (size_t i = needed; i < BW_LOOKAHEAD_COLUMNS; i++) {
        ahead.columns[i] = ahead.columns[i % 2];
    }
    return ahead;
}

static uint32_t older_row(const bw_rows *rows, uint32_t best, uint32_t row) {
    return best == BW_NONE || bw_fired_before(rows->records[row].id, rows->records[best].id) ? row
                                                                                             : best;
}

static uint32_t oldest_in_block(const bw_rows *rows, uint32_t index) {
    bw_block *const block = &rows->blocks[index];
    if (block->oldest == BW_NONE) {
        for (uint32_t row = bw_block_first(rows, index, BW_LIVE); row != BW_NONE;
             row = bw_block_next(rows, index, BW_LIVE, row + 1)) {
            block->oldest = older_row(rows, block->oldest, row);
        }
    }
    return block->oldest;
}

uint32_t bw_rows_oldest(bw_rows *rows, bool in_trees) {
    uint32_t best = BW_NONE;
    for (uint32_t i = 0; i < rows->list_count; i++) {
        const bw_list *const list = &rows->lists[rows->order[i]];
        if (in_trees && !bw_list_is_tree(rows->order[i])) {
            continue;
        }
        best = older_row(rows, best, bw_block_first(rows, list->head, BW_LIVE));
        for (uint32_t block = list->head; list->shuffled && block != BW_NONE;
             block = rows->blocks[block].next) {
            best = older_row(rows, best, oldest_in_block(rows, block));
        }
    }
    return best;
}
