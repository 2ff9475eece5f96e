// Moves survivors together, in order, so that time follows what is alive.
#include "bullets/rows.h"

/// Moves the live rows of a block, from `first` on, to the end of one that is being filled, as many
/// as fit. Returns how many that is.
static uint32_t move_live(bw_rows *rows, uint32_t first, uint32_t end, uint32_t into) {
    bw_block *const block = &rows->blocks[into];
    const uint32_t *const live = rows->masks[BW_LIVE];
    const uint32_t room = (uint32_t)(block->capacity - block->used);
    uint32_t from[BW_BLOCK_ROWS];
    uint32_t count = 0;
    for (uint32_t row = first; row < end && count < room; row++) {
        from[count] = row;
        count += bw_bit(live, row) ? 1 : 0;
    }
    bw_rows_move(rows, from, count, into * BW_GRANULE + block->used, bw_list_kind(block->list));
    block->used = (uint16_t)(block->used + count);
    return count;
}

/// Closes a block's own holes.
static void squeeze(bw_rows *rows, uint32_t index) {
    bw_block *const block = &rows->blocks[index];
    if (block->live == block->used) {
        return;
    }
    const uint32_t start = index * BW_GRANULE;
    const uint32_t end = start + block->used;
    const uint32_t hole = bw_bit_scan(rows->masks[BW_LIVE], start, end, ~0u);
    block->used = (uint16_t)(hole - start);
    block->oldest = BW_NONE;
    (void)move_live(rows, hole, end, index);
}

/// Fills a squeezed block from the front of the next one, which is freed if that empties it.
static void draw_from_next(bw_rows *rows, uint32_t index) {
    bw_block *const block = &rows->blocks[index];
    const uint32_t source = block->next;
    bw_block *const next = &rows->blocks[source];

    block->scaled |= next->scaled;
    block->is_flat &= next->is_flat;
    block->oldest = BW_NONE;
    next->oldest = BW_NONE;
    const uint32_t count =
        move_live(rows, source * BW_GRANULE, source * BW_GRANULE + next->used, index);
    block->live = (uint16_t)(block->live + count);
    next->live = (uint16_t)(next->live - count);
    if (next->live == 0) {
        bw_rows_free_block(rows, source);
    }
}

/// Whether a quarter of the rows that kernels visit are dead. Those before the first live one are
/// not visited, so a block whose bullets die in order is left alone.
static bool is_riddled(const bw_rows *rows, uint32_t index) {
    const bw_block *const block = &rows->blocks[index];
    if ((uint32_t)block->live + 8 > block->used) {
        return false;
    }
    const uint32_t span = index * BW_GRANULE + block->used - bw_block_first(rows, index, BW_LIVE);
    return 4u * block->live < 3 * span;
}

static bool can_absorb_next(const bw_rows *rows, const bw_block *block) {
    return block->next != BW_NONE &&
           8u * ((uint32_t)block->live + rows->blocks[block->next].live) <= 7u * block->capacity;
}

void bw_rows_tidy(bw_rows *rows) {
    for (uint32_t i = 0; i < rows->list_count; i++) {
        bw_list *const list = &rows->lists[rows->order[i]];
        for (uint32_t index = list->head; list->thinned && index != BW_NONE;
             index = rows->blocks[index].next) {
            const bw_block *const block = &rows->blocks[index];
            if (is_riddled(rows, index) || can_absorb_next(rows, block)) {
                squeeze(rows, index);
            }
            while (can_absorb_next(rows, block)) {
                draw_from_next(rows, index);
            }
        }
        list->thinned = false;
    }
}

void bw_rows_pack(bw_rows *rows) {
    for (uint32_t i = 0; i < rows->list_count; i++) {
        const bw_list *const list = &rows->lists[rows->order[i]];
        for (uint32_t index = list->head; index != BW_NONE; index = rows->blocks[index].next) {
            bw_block *const block = &rows->blocks[index];
            squeeze(rows, index);
            while (block->next != BW_NONE && block->used < block->capacity) {
                draw_from_next(rows, index);
            }
            while (block->capacity / BW_GRANULE > bw_block_words(block)) {
                block->capacity = (uint16_t)(block->capacity - BW_GRANULE);
                bw_index_set_remove(&rows->granules, index + block->capacity / BW_GRANULE);
            }
        }
    }
}
