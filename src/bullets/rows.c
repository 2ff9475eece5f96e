// Carves the columns, and copies, removes and orders rows.
#include "bullets/rows.h"

#include <string.h>

void bw_rows_carve(bw_rows *rows, bw_arena *arena, bw_registry *types, const bw_pool *fields,
                   uint32_t max_bullets) {
    // Packed tight, each list wastes less than a granule, and a transfer needs one row more. The
    // 2.5% on top keeps a full pool from being packed again at every few shots.
    const uint32_t lists = 2 * types->versions.taken.capacity;
    const uint32_t granules =
        (max_bullets + max_bullets / 40) / BW_GRANULE + bw_min_u32(lists, max_bullets) + 3;
    const uint32_t count = granules * BW_GRANULE;
    *rows = (bw_rows){.types = types, .fields = fields};
#define CARVE(type, name, storage, ...)                                                            \
    rows->name = offsetof(bw_rows, name) == offsetof(bw_rows, storage)                             \
                     ? bw_arena_take_column(arena, count, sizeof(type))                            \
                     : (void *)rows->storage;
    BW_COLUMNS(CARVE)
    for (int mask = 0; mask < BW_MASK_COUNT; mask++) {
        rows->masks[mask] = bw_arena_take(arena, granules, sizeof(uint32_t));
    }
    rows->summaries = bw_arena_take(arena, granules, sizeof(bw_summary));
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

void bw_rows_vacate(bw_rows *rows, uint32_t block, uint32_t count) {
    bw_block *const own = &rows->blocks[block];
    rows->lists[own->list].live -= count;
    rows->lists[own->list].thinned = true;
    if (own->oldest != BW_NONE && !bw_row_is(rows, own->oldest, BW_LIVE)) {
        own->oldest = BW_NONE;
    }
    own->live = (uint16_t)(own->live - count);
    if (own->live == 0) {
        bw_rows_free_block(rows, block);
    }
}

void bw_rows_remove(bw_rows *rows, uint32_t row) {
    bw_index_set_remove(&rows->ring.taken, rows->records[row].id.index);
    for (int mask = 0; mask < BW_MASK_COUNT; mask++) {
        bw_bit_clear(rows->masks[mask], row);
    }
    bw_rows_vacate(rows, rows->block_of[row / BW_GRANULE], 1);
}

/// The masks that any of some rows, or of their neighbours, is in; as bits.
BW_INLINE uint32_t masks_about(const bw_rows *rows, uint32_t first, uint32_t last) {
    uint32_t found = 0;
    for (uint32_t word = first / 32; word <= last / 32; word++) {
        const uint32_t wanted = first == last ? 1u << first % 32 : ~0u;
        for (int mask = 0; mask < BW_MASK_COUNT; mask++) {
            found |= ((rows->masks[mask][word] & wanted) != 0 ? 1u : 0u) << mask;
        }
    }
    return found;
}

BW_INLINE void move_rows(bw_rows *rows, const uint32_t *from, uint32_t count, uint32_t to,
                         bw_row_kind kind) {
    const uint32_t masks = masks_about(rows, from[0], from[count - 1]);
#define COPY(type, name, storage, used, saved, mask, meaning)                                      \
    if ((kind & (used)) != 0 && ((mask) == BW_LIVE || (masks >> (mask)&1u) != 0)) {                \
        for (uint32_t i = 0; i < count; i++) {                                                     \
            if ((mask) == BW_LIVE || bw_row_is(rows, from[i], mask)) {                             \
                rows->name[to + i] = rows->name[from[i]];                                          \
            }                                                                                      \
        }                                                                                          \
    }
    BW_COLUMNS(COPY)
    for (uint32_t bits = masks; bits != 0; bits &= bits - 1) {
        uint32_t *const words = rows->masks[bw_lowest_bit(bits)];
        for (uint32_t i = 0; i < count; i++) {
            if (bw_bit(words, from[i])) {
                bw_bit_clear(words, from[i]);
                bw_bit_set(words, to + i);
            }
        }
    }
    for (uint32_t row = to; row < to + count; row = (row | (BW_GRANULE - 1)) + 1) {
        bw_row_drop_summary(rows, row);
    }
    for (uint32_t row = to; row < to + count; row++) {
        rows->ring.rows[rows->records[row].id.index] = row;
    }
    for (uint32_t i = 0; rows->listener.on_move != NULL && i < count; i++) {
        rows->listener.on_move(rows->listener.context, from[i], to + i);
    }
}

void bw_rows_move(bw_rows *rows, const uint32_t *from, uint32_t count, uint32_t to,
                  bw_row_kind kind) {
    if (count == 1) {
        move_rows(rows, from, 1, to, kind); // With no loops.
    } else if (count > 1) {
        move_rows(rows, from, count, to, kind);
    }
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
    static const bw_mask read[] = {BW_LIVE,    BW_HIDDEN, BW_WATCHED,
                                   BW_PASSING, BW_FRESH,  BW_UNPLACED};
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

bool bw_granule_shares_goal(const bw_rows *rows, uint32_t granule) {
    const bw_cold *before = NULL;
    for (uint32_t bits = rows->masks[BW_LIVE][granule]; bits != 0; bits &= bits - 1) {
        const bw_cold *const cold =
            bw_row_get_cold(rows, granule * BW_GRANULE + bw_lowest_bit(bits));
        if (before != NULL && (cold->goal.index != before->goal.index ||
                               cold->goal.generation != before->goal.generation)) {
            return false;
        }
        before = cold;
    }
    return true;
}

static uint32_t older_row(const bw_rows *rows, uint32_t best, uint32_t row) {
    return best == BW_NONE || bw_fired_before(rows->records[row].id, rows->records[best].id) ? row
                                                                                             : best;
}

static uint32_t oldest_in_block(bw_rows *rows, uint32_t index) {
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
