// Writes the leaves of attacks.
#include "world/storage/leaves.h"

BW_INLINE void put_leaf(unsigned char *leaves, size_t index, uint32_t place, uint32_t slot) {
    const uint64_t both = (uint64_t)slot << 32 | place;
    memcpy(leaves + index * sizeof both, &both, sizeof both);
}

BW_INLINE uint32_t first_place(uint32_t owner) {
    return bw_owner_branch(owner) * BW_MAX_ATTACK_BULLETS;
}

/// Writes a block's leaves behind those of their attacks so far, and notes the attacks that this
/// leaves out of order.
static void write_block(unsigned char *leaves, bw_leaf_cursor *cursors, const bw_rows *rows,
                        uint32_t block) {
    const uint32_t *const owners = rows->owner;
    const uint32_t *const numbers = rows->leaf;
    const bw_record *const records = rows->records;
    const uint32_t end = block + bw_block_words(&rows->blocks[block]);
    uint32_t owner = owners[bw_block_first(rows, block, BW_LIVE)];
    bw_leaf_cursor cursor = cursors[bw_owner_attack(owner)];
    bw_block_fetch_next(rows, block, records, sizeof *records);
    bw_block_fetch_next(rows, block, owners, sizeof *owners);
    bw_block_fetch_next(rows, block, numbers, sizeof *numbers);
    for (uint32_t word = block; word < end; word++) {
        for (uint32_t bits = rows->masks[BW_LIVE][word]; bits != 0; bits &= bits - 1) {
            const size_t row = word * BW_GRANULE + bw_lowest_bit(bits);
            if (owners[row] != owner) {
                cursors[bw_owner_attack(owner)] = cursor;
                owner = owners[row];
                cursor = cursors[bw_owner_attack(owner)];
            }
            const uint32_t place = first_place(owner) + numbers[row];
            put_leaf(leaves, cursor.next++, place, records[row].id.index);
            cursor.least = place >= cursor.least ? place + 1 : BW_NONE;
        }
    }
    cursors[bw_owner_attack(owner)] = cursor;
}

static void write_by_tree(unsigned char *leaves, size_t index, const bw_bullets *bullets,
                          uint32_t attack) {
    const bw_rows *const rows = &bullets->rows;
    const bw_nodes *const nodes = &bullets->attacks.nodes;
    for (uint32_t node = bw_tree_first_leaf(nodes, bullets->attacks.items[attack].root);
         node != BW_NONE; node = bw_tree_next_leaf(nodes, node)) {
        const uint32_t slot = bw_leaf_slot(nodes, node);
        const uint32_t row = rows->ring.rows[slot];
        put_leaf(leaves, index++, first_place(rows->owner[row]) + rows->leaf[row], slot);
    }
}

/// Rows are much quicker to go through than trees, and are in order for an attack of one type.
static void write_leaves(unsigned char *leaves, const bw_bullets *bullets,
                         bw_leaf_cursor *cursors) {
    const bw_rows *const rows = &bullets->rows;
    const bw_pool *const pool = &bullets->attacks.pool;
    uint32_t count = 0;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        cursors[i] = (bw_leaf_cursor){count, 0};
        count += bullets->attacks.extras[i].bullets;
    }
    for (uint32_t i = 0; i < rows->list_count; i++) {
        for (uint32_t block = bw_list_is_tree(rows->order[i]) ? rows->lists[rows->order[i]].head
                                                              : BW_NONE;
             block != BW_NONE; block = rows->blocks[block].next) {
            write_block(leaves, cursors, rows, block);
        }
    }
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        if (cursors[i].least == BW_NONE) {
            write_by_tree(leaves, cursors[i].next - bullets->attacks.extras[i].bullets, bullets, i);
        }
    }
}

void bw_leaves_save(bw_writer *writer, const bw_world *world) {
    const bw_rows *const rows = &world->bullets.rows;
    uint32_t count = 0;
    for (uint32_t i = 0; i < rows->list_count; i++) {
        count += bw_list_is_tree(rows->order[i]) ? rows->lists[rows->order[i]].live : 0;
    }
    bw_write_word(writer, count);
    if (writer->bytes != NULL) {
        write_leaves(writer->bytes + (size_t)writer->used, &world->bullets, world->storage.cursors);
    }
    writer->used += (uint64_t)count * sizeof(bw_saved_leaf);
}
