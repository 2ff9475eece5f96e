// The store of bullets: columns that are cut into blocks, each of one type, linked into lists.
//
// Each version of a type has two lists: its free bullets, and those in trees. Rows are appended to
// a list and keep their order, so the order of lists and rows is simulation state. Where blocks
// begin and end is not, and no result may depend on it.
#ifndef BW_BULLETS_ROWS_H
#define BW_BULLETS_ROWS_H

#include "bullets/columns.h"
#include "bullets/lookahead.h"
#include "bullets/ring.h"
#include "bullets/types.h"

/// Blocks are made of granules of this many rows: one word of each mask.
#define BW_GRANULE 32u
#define BW_BLOCK_WORDS 16u
#define BW_BLOCK_ROWS (BW_GRANULE * BW_BLOCK_WORDS)

/// A block has the number of its first granule.
typedef struct bw_block {
    bw_ticks due; ///< The earliest of its granules' summaries, or earlier.
    uint32_t list;
    uint32_t previous, next;
    uint32_t oldest; ///< The row that was fired first, or BW_NONE if that is not known.
    uint16_t capacity, used, live;

    bool scaled; ///< Whether a free bullet in it may have a scale other than 1.
    /// The last pass found that every leaf in it only turns about Z, and is not resized.
    bool is_flat;
} bw_block;

typedef struct bw_list {
    uint32_t head, tail;
    uint32_t live;
    bool thinned;      ///< It has lost rows since it was tidied.
    bool has_coasting; ///< Some of its rows may be in BW_COASTING.
    /// A bullet has joined it from another list, out of the order of firing; or a leaf in it has an
    /// age of its own.
    bool shuffled;
} bw_list;

/// What the motion pass has found out about a granule's bullets. All zero is always true.
typedef struct bw_summary {
    bw_ticks due;     ///< No timer or lifetime falls due before this.
    bool shares_goal; ///< They home, and all have the same `goal`.
} bw_summary;

/// Who is told of each row that moves. It is set only within a step.
typedef struct bw_move_listener {
    void (*on_move)(void *context, uint32_t from, uint32_t to);
    void *context;
} bw_move_listener;

typedef struct bw_rows {
#define BW_DECLARE(type, name, ...) type *name;
    BW_COLUMNS(BW_DECLARE)
#undef BW_DECLARE
    uint32_t *masks[BW_MASK_COUNT];

    bw_summary *summaries; ///< For each granule of free bullets.
    bw_ring ring;
    bw_registry *types;
    const bw_pool *fields; ///< While the world has any, each new course starts with an arc.
    bw_index_set granules; ///< Those that blocks have taken.
    uint32_t cleared;      ///< The granules below this have been in a block.
    uint32_t *block_of;    ///< For each taken granule.
    bw_block *blocks;
    bw_list *lists;
    uint32_t *order; ///< The lists that have rows, by type and then by the age of the version.
    uint32_t list_count;
    uint32_t *sequence; ///< Their blocks in order; see bw_rows_sequence.
    uint32_t block_count;
    bool sequence_is_stale;
    bw_move_listener listener;
} bw_rows;

void bw_rows_carve(bw_rows *rows, bw_arena *arena, bw_registry *types, const bw_pool *fields,
                   uint32_t max_bullets);

/// Links a new block to the end of a list that is about to get `expected` more rows.
/// It may move any row.
void bw_rows_grow(bw_rows *rows, uint32_t list, uint32_t expected);

/// Adds as many of `wanted` live rows to the end of a list as follow each other in one block, and
/// returns the first. The caller fills them, and gives them ids, before the next call.
/// It may move any row.
uint32_t bw_rows_extend(bw_rows *rows, uint32_t list, uint32_t wanted, uint32_t *count);

/// Unlinks and frees a block that has no live row.
void bw_rows_free_block(bw_rows *rows, uint32_t block);

/// Removes every row and every id. This may free versions of types.
void bw_rows_clear(bw_rows *rows);

/// Takes rows that are in no mask any more off the counts of their block and its list.
void bw_rows_vacate(bw_rows *rows, uint32_t block, uint32_t count);

/// Removes a row, and its bullet's id. This may free the version of its type.
void bw_rows_remove(bw_rows *rows, uint32_t row);

/// Moves a bullet to the end of another list, and returns its new row. It may move any row.
uint32_t bw_rows_transfer(bw_rows *rows, uint32_t row, uint32_t list);

/// Moves bullets from ascending rows of one block to the rows from `to` on, with the columns of a
/// kind of row, and points their ids there. Each new row is in no other mask than BW_LIVE, or an
/// earlier one of the bullets has left it. A row that is left is in no mask.
void bw_rows_move(bw_rows *rows, const uint32_t *from, uint32_t count, uint32_t to,
                  bw_row_kind kind);

/// Brings `sequence` and `block_count` up to date. Removing rows leaves the array as it is.
void bw_rows_sequence(bw_rows *rows);

/// Closes the holes that deaths have left, where that pays. It may move any row.
void bw_rows_tidy(bw_rows *rows);

/// Closes every hole, and frees each granule that no row needs.
void bw_rows_pack(bw_rows *rows);

/// The columns that a pass reads of the block at a place in the sequence, if there is one.
bw_lookahead bw_rows_lookahead(const bw_rows *rows, uint32_t place);

/// The row of the bullet that was fired first, of all or of those in trees; or BW_NONE.
uint32_t bw_rows_oldest(bw_rows *rows, bool in_trees);

BW_INLINE uint32_t bw_list_for(uint32_t type_version, bool in_tree) {
    return 2 * type_version + (in_tree ? 1u : 0u);
}

BW_INLINE bool bw_list_is_tree(uint32_t list) {
    return list % 2 != 0;
}

BW_INLINE bw_row_kind bw_list_kind(uint32_t list) {
    return bw_list_is_tree(list) ? BW_TREE_ROW : BW_FREE_ROW;
}

BW_INLINE uint32_t bw_list_version(uint32_t list) {
    return list / 2;
}

BW_INLINE const bw_type *bw_list_type(const bw_rows *rows, uint32_t list) {
    return bw_type_at(rows->types, bw_list_version(list));
}

BW_INLINE bw_bullet_type_id bw_list_type_id(const bw_rows *rows, uint32_t list) {
    return bw_type_id(rows->types, bw_list_version(list));
}

BW_INLINE const bw_block *bw_row_block(const bw_rows *rows, uint32_t row) {
    return &rows->blocks[rows->block_of[row / BW_GRANULE]];
}

BW_INLINE uint32_t bw_row_list(const bw_rows *rows, uint32_t row) {
    return bw_row_block(rows, row)->list;
}

BW_INLINE bool bw_row_is(const bw_rows *rows, uint32_t row, bw_mask mask) {
    return bw_bit(rows->masks[mask], row);
}

BW_INLINE bw_block *bw_row_edit_block(bw_rows *rows, uint32_t row) {
    return &rows->blocks[rows->block_of[row / BW_GRANULE]];
}

/// The words of each mask that a block's rows reach into.
BW_INLINE uint32_t bw_block_words(const bw_block *block) {
    return (block->used + BW_GRANULE - 1) / BW_GRANULE;
}

/// The first row of a block, from `from` on, that is in `mask`; or BW_NONE.
BW_INLINE uint32_t bw_block_next(const bw_rows *rows, uint32_t block, bw_mask mask, uint32_t from) {
    const uint32_t end = block * BW_GRANULE + rows->blocks[block].used;
    const uint32_t row = bw_bit_next(rows->masks[mask], from, end);
    return row < end ? row : BW_NONE;
}

BW_INLINE uint32_t bw_block_first(const bw_rows *rows, uint32_t block, bw_mask mask) {
    return bw_block_next(rows, block, mask, block * BW_GRANULE);
}

/// The row of a bullet, or BW_NONE if its id is stale.
BW_INLINE uint32_t bw_rows_find(const bw_rows *rows, bw_bullet_id id) {
    if (!bw_index_set_has(&rows->ring.taken, id.index)) {
        return BW_NONE;
    }
    const uint32_t row = rows->ring.rows[id.index];
    return rows->records[row].id.generation == id.generation ? row : BW_NONE;
}

/// Fetches what every flight reads of a row.
BW_INLINE void bw_row_prefetch(const bw_rows *rows, uint32_t row) {
#define BW_FETCH(type, name, storage, used, saved, mask, meaning)                                  \
    if ((mask) == BW_LIVE && ((used)&BW_FREE_ROW) != 0) {                                          \
        bw_prefetch(&rows->name[row]);                                                             \
    }
    BW_COLUMNS(BW_FETCH)
#undef BW_FETCH
    if (bw_row_is(rows, row, BW_HAS_COLD)) {
        bw_prefetch(&rows->cold[row].scale);
    }
}

/// Whether there are too many bullets to stay in the cache, so that fetching ahead pays.
BW_INLINE bool bw_rows_are_many(const bw_rows *rows) {
    return rows->ring.taken.count > 32768u;
}

/// If so, fetches a column, of `size` bytes a row, for the block after one in its list.
BW_INLINE void bw_block_fetch_next(const bw_rows *rows, uint32_t block, const void *column,
                                   size_t size) {
    const uint32_t next = rows->blocks[block].next;
    const size_t bytes =
        next != BW_NONE && bw_rows_are_many(rows) ? rows->blocks[next].used * size : 0;
    for (size_t line = 0; line < bytes; line += BW_CACHE_LINE) {
        bw_prefetch_after(column, (size_t)next * BW_GRANULE * size + line);
    }
}

/// Has the next pass look at a row's granule anew.
BW_INLINE void bw_row_drop_summary(bw_rows *rows, uint32_t row) {
    rows->summaries[row / BW_GRANULE] = (bw_summary){.due = 0};
    bw_row_edit_block(rows, row)->due = 0;
}

/// Adds a live row to the end of a list that is about to get `expected` rows, this one included.
/// The caller fills it, and gives it an id, before the next call. It may move any row.
BW_INLINE uint32_t bw_rows_append(bw_rows *rows, uint32_t list, uint32_t expected) {
    bw_list *const into = &rows->lists[list];
    if (into->tail == BW_NONE ||
        rows->blocks[into->tail].used == rows->blocks[into->tail].capacity) {
        bw_rows_grow(rows, list, expected);
    }
    bw_block *const block = &rows->blocks[into->tail];
    const uint32_t row = into->tail * BW_GRANULE + block->used++;
    block->live++;
    into->live++;
    bw_bit_set(rows->masks[BW_LIVE], row);
    bw_row_drop_summary(rows, row);
    return row;
}

/// Adds a new, fresh bullet with the next id of the ring, which has room, and returns its row.
BW_INLINE uint32_t bw_rows_add(bw_rows *rows, uint32_t list, uint32_t expected,
                               const bw_record *record, bw_ticks born) {
    const uint32_t row = bw_rows_append(rows, list, expected);
    rows->born[row] = born;
    rows->records[row] = *record;
    rows->records[row].id = bw_ring_take(&rows->ring, row);
    bw_bit_set(rows->masks[BW_FRESH], row);
    return row;
}

/// A bullet's cold data for writing, which is set up if it had none.
BW_INLINE bw_cold *bw_row_edit_cold(bw_rows *rows, uint32_t row) {
    if (!bw_row_is(rows, row, BW_HAS_COLD)) {
        bw_bit_set(rows->masks[BW_HAS_COLD], row);
        rows->cold[row] = (bw_cold){.scale = 1.0f};
    }
    return &rows->cold[row];
}

BW_INLINE void bw_row_set_goal(bw_rows *rows, uint32_t row, bw_target_id goal) {
    bw_row_edit_cold(rows, row)->goal = goal;
    bw_row_drop_summary(rows, row);
}

/// A bullet's cold data for reading, which is blank if it has none.
BW_INLINE const bw_cold *bw_row_get_cold(const bw_rows *rows, uint32_t row) {
    static const bw_cold blank = {.scale = 1.0f};
    return bw_row_is(rows, row, BW_HAS_COLD) ? &rows->cold[row] : &blank;
}

BW_INLINE void bw_record_put(bw_record *record, bw_bullet_flag flag, bool value) {
    record->flags = (uint8_t)((record->flags & ~(uint32_t)flag) | (value ? (uint32_t)flag : 0u));
}

/// Whether the bullets of a granule all have the same `goal`.
bool bw_granule_shares_goal(const bw_rows *rows, uint32_t granule);

/// What is wrong with the rows, their masks or the ring between steps; or null.
const char *bw_rows_validate(const bw_rows *rows);

#endif
