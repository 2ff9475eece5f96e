// Checks that rows, blocks, lists, masks and the ring of ids agree.
#include "bullets/rows.h"

static const char *validate_masks(const bw_rows *rows, uint32_t index) {
    const bw_block *const block = &rows->blocks[index];
    uint32_t live = 0;
    for (uint32_t word = index; word < index + block->capacity / BW_GRANULE; word++) {
        const uint32_t alive = rows->masks[BW_LIVE][word];
        BW_REQUIRE(bw_index_set_has(&rows->granules, word) && rows->block_of[word] == index,
                   "a block does not own one of its granules");
        for (int mask = 0; mask < BW_MASK_COUNT; mask++) {
            BW_REQUIRE((rows->masks[mask][word] & ~alive) == 0, "a dead row is in a mask");
            BW_REQUIRE(mask < BW_TOUCHING || rows->masks[mask][word] == 0,
                       "a mask of the step has outlasted it");
        }
        const uint32_t foreign = bw_list_is_tree(block->list) ? rows->masks[BW_HAS_PREVIOUS][word] |
                                                                    rows->masks[BW_HAS_ARC][word]
                                                              : rows->masks[BW_HIDDEN][word];
        BW_REQUIRE(((rows->masks[BW_PACED][word] | rows->masks[BW_EASING][word]) &
                    ~rows->masks[BW_HAS_ARC][word]) == 0,
                   "a row is paced or easing, and has no arc");
        BW_REQUIRE(foreign == 0, "a row is in a mask for the other kind of row");
        BW_REQUIRE(alive == 0 || bw_list_is_tree(block->list) ||
                       !rows->summaries[word].shares_goal || bw_granule_shares_goal(rows, word),
                   "a granule's bullets do not share their goal");
        live += bw_count_bits(alive);
    }
    BW_REQUIRE(live == block->live && live > 0, "a block miscounts its live rows");
    return NULL;
}

static const char *validate_rows(const bw_rows *rows, uint32_t index) {
    const bw_block *const block = &rows->blocks[index];
    const bool is_free = !bw_list_is_tree(block->list);
    uint32_t live = 0;
    for (uint32_t row = bw_block_first(rows, index, BW_LIVE); row != BW_NONE;
         row = bw_block_next(rows, index, BW_LIVE, row + 1), live++) {
        const bw_record *const record = &rows->records[row];
        BW_REQUIRE(bw_rows_find(rows, record->id) == row, "the ring does not lead to a row");

        BW_REQUIRE(!is_free || block->scaled || bw_row_get_cold(rows, row)->scale == 1.0f,
                   "a row is scaled, and its block is not");
        BW_REQUIRE((record->flags & (BW_STUCK | BW_LANDED)) == 0 ||
                       bw_row_is(rows, row, BW_WATCHED),
                   "a stuck or landed row is not watched");
    }
    BW_REQUIRE(live == block->live, "a live row lies past the end of its block");
    return NULL;
}

/// Adds the granules of a list to `granules`.
static const char *validate_list(const bw_rows *rows, uint32_t index, uint32_t *granules) {
    const bw_list *const list = &rows->lists[index];
    uint32_t previous = BW_NONE;
    uint32_t live = 0;
    for (uint32_t i = list->head; i != BW_NONE; previous = i, i = rows->blocks[i].next) {
        const bw_block *const block = &rows->blocks[i];
        BW_REQUIRE(block->list == index && block->previous == previous, "a list is mislinked");
        BW_REQUIRE(block->used <= block->capacity && block->capacity <= BW_BLOCK_ROWS,
                   "a block is overfull");
        const char *problem = validate_masks(rows, i);
        problem = problem != NULL ? problem : validate_rows(rows, i);
        BW_REQUIRE(problem == NULL, problem);
        live += block->live;
        *granules += block->capacity / BW_GRANULE;
    }
    BW_REQUIRE(previous == list->tail && previous != BW_NONE, "a list has the wrong tail");
    BW_REQUIRE(live == list->live, "a list miscounts its live rows");
    return NULL;
}

const char *bw_rows_validate(const bw_rows *rows) {
    const bw_ring *const ring = &rows->ring;
    BW_REQUIRE(bw_index_set_is_valid(&ring->taken) && bw_index_set_is_valid(&rows->granules),
               "the set of slots or of granules is inconsistent");
    BW_REQUIRE(ring->cursor <= ring->length && ring->lap != 0, "the ring's cursor is lost");
    uint32_t granules = 0;
    uint32_t live = 0;
    for (uint32_t i = 0; i < rows->list_count; i++) {
        const char *const problem = validate_list(rows, rows->order[i], &granules);
        BW_REQUIRE(problem == NULL, problem);
        live += rows->lists[rows->order[i]].live;
    }
    BW_REQUIRE(granules == rows->granules.count, "a granule has leaked");
    BW_REQUIRE(live == ring->taken.count, "a slot of the ring has leaked");
    return NULL;
}
