// Writes the leaves of attacks, and grows their trees again.
#include "world/storage/leaves.h"

#include "world/storage/columns.h"
#include "world/storage/references.h"

#define LEAVES_AHEAD ((size_t)24)

typedef struct saved_leaf {
    uint32_t place, slot;
} saved_leaf;

BW_INLINE saved_leaf leaf_at(const unsigned char *leaves, size_t index) {
    saved_leaf leaf;
    memcpy(&leaf, leaves + index * sizeof leaf, sizeof leaf);
    return leaf;
}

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
    writer->used += (uint64_t)count * sizeof(saved_leaf);
}

bool bw_leaves_open(bw_leaf_reader *reader, bw_loader *loader) {
    uint32_t count = 0;
    reader->world = loader->world;
    reader->nodes = 0;
    for (size_t i = 0; i < BW_COUNT_OF(reader->shapes); i++) {
        reader->shapes[i].key = BW_NONE;
    }
    return bw_read(&loader->reader, &count, sizeof count) &&
           bw_expect(&loader->reader, count == loader->world->storage.leaf_count,
                     "an attack's leaf") &&
           bw_read_part(&loader->reader, (uint64_t)count * sizeof(saved_leaf), &reader->leaves);
}

static void work_out_shape(bw_tree_shape *shape, const bw_pattern *pattern, uint32_t branch,
                           const bw_attack_extra *extra) {
    shape->leaves = 0;
    shape->builder.depth = 0;
    if (branch < pattern->branch_count) {
        bw_varied_branch varied;
        bw_branch_vary(&varied, pattern, branch, &extra->arguments);
        bw_tree_begin_branch(&shape->builder, &varied);
        shape->leaves = varied.branch->leaves <= BW_MAX_ATTACK_BULLETS ? varied.branch->leaves : 0;
    }
}

/// The shape of the branch of a place, with its builder at the beginning.
BW_INLINE bw_tree_shape *shape_of(bw_leaf_reader *reader, const bw_attack *item,
                                  const bw_attack_extra *extra, uint32_t place) {
    const uint32_t branch = place / BW_MAX_ATTACK_BULLETS;
    const uint32_t key = item->pattern << 8 | branch;
    bw_tree_shape *const shape =
        &reader->shapes[(item->pattern + branch) % BW_COUNT_OF(reader->shapes)];
    if (shape->key != key) {
        const bw_pattern *const pattern = bw_registry_data(&reader->world->patterns, item->pattern);
        work_out_shape(shape, pattern, branch, extra);
        shape->key = pattern->varies ? BW_NONE : key;
    }
    for (uint32_t depth = 1; depth < shape->builder.depth; depth += 2) {
        shape->builder.ends[depth] = shape->builder.ends[depth + 1] = 0;
    }
    return shape;
}

/// The first place that is not under the same node as the leaf at `place`, which is the latest.
BW_INLINE uint32_t end_of_siblings(const bw_tree_shape *shape, uint32_t place) {
    const bw_tree_builder *const builder = &shape->builder;
    return place - place % BW_MAX_ATTACK_BULLETS +
           (builder->depth > 1 ? builder->ends[builder->depth - 1] : shape->leaves);
}

bool bw_leaves_check_slots(const bw_leaf_reader *reader) {
    const bw_storage *const storage = &reader->world->storage;
    const unsigned char *const slots = reader->leaves.at + offsetof(saved_leaf, slot);
    bool good = storage->renumbering.slots != NULL ||
                bw_flip_slots(storage->leaves, storage->slot_count, slots, sizeof(saved_leaf),
                              storage->leaf_count);
    for (size_t i = 0; good && storage->renumbering.slots != NULL && i < storage->leaf_count; i++) {
        const uint32_t slot = bw_slot_in(storage, leaf_at(reader->leaves.at, i).slot);
        good =
            bw_flip_slots(storage->leaves, storage->slot_count, (const unsigned char *)&slot, 0, 1);
    }
    // There are as many leaves as there were bits, so none is left only if each has its own.
    return bw_expect(&reader->leaves,
                     good && bw_bit_next(storage->leaves, 0, storage->slot_count) ==
                                 storage->slot_count,
                     "an attack's leaf");
}

static bool check_places(bw_leaf_reader *reader, const bw_attack *item,
                         const bw_attack_extra *extra, const unsigned char *leaves) {
    const uint32_t count = extra->bullets;
    bw_tree_shape *shape = NULL;
    uint32_t inner = 1; // The nodes that are no leaves.
    bool rises = true;
    for (uint32_t i = 0, least = 0; i < count;) {
        const uint32_t place = leaf_at(leaves, i).place;
        const uint32_t number = place % BW_MAX_ATTACK_BULLETS;
        shape =
            shape == NULL || place - number >= least ? shape_of(reader, item, extra, place) : shape;
        if (!rises || place < least || number >= shape->leaves) {
            return false;
        }
        inner += shape->builder.depth > 1 ? bw_tree_count_leaf(&shape->builder, number) - 1 : 0;
        for (const uint32_t end = end_of_siblings(shape, place);
             i < count && leaf_at(leaves, i).place < end; i++) {
            rises &= leaf_at(leaves, i).place >= least;
            least = leaf_at(leaves, i).place + 1;
        }
    }
    reader->nodes += (uint64_t)inner + count;
    return rises;
}

bool bw_leaves_check(bw_leaf_reader *reader, const bw_attack *item, const bw_attack_extra *extra) {
    bw_reader own;
    return bw_read_part(&reader->leaves, (uint64_t)extra->bullets * sizeof(saved_leaf), &own) &&
           bw_expect(&own, check_places(reader, item, extra, own.at), "an attack's leaf");
}

/// Gives the leaf that has the latest node its bullet, and adds its siblings below the place `end`.
/// The pool has been cleared, so their nodes follow. Returns how many leaves that takes of `count`.
BW_INLINE uint32_t add_siblings(bw_bullets *bullets, uint32_t attack, const unsigned char *leaves,
                                uint32_t count, uint32_t end, const bw_renumbering *renumbering) {
    bw_nodes *const nodes = &bullets->attacks.nodes;
    const uint32_t first = nodes->untouched - 1;
    bw_node *const items = nodes->items + first;
    const bw_node eldest = items[0];
    const uint32_t owner = bw_owner(attack, leaf_at(leaves, 0).place / BW_MAX_ATTACK_BULLETS);
    const uint32_t *const ring = bullets->rows.ring.rows;
    uint32_t *const owners = bullets->rows.owner;
    uint32_t *const numbers = bullets->rows.leaf;
    uint32_t *const row_nodes = bullets->rows.node;
    const uint32_t first_row =
        ring[renumbering != NULL ? bw_renumbered(renumbering, leaf_at(leaves, 0).slot)
                                 : leaf_at(leaves, 0).slot];
    uint32_t strays = 0;
    uint32_t i = 0;
    for (; i < count && leaf_at(leaves, i).place < end; i++) {
        const uint32_t saved = leaf_at(leaves, i).slot;
        const uint32_t slot = renumbering != NULL ? bw_renumbered(renumbering, saved) : saved;
        items[i] = (bw_node){eldest.parent, first + i - 1, first + i + 1, BW_LEAF | slot};
        strays |= ring[slot] ^ (first_row + i);
    }
    // Siblings mostly have rows that follow each other, whose stores need wait for no load.
    for (uint32_t k = 0; k < i; k++) {
        const uint32_t row = strays == 0 ? first_row + k : ring[items[k].child & ~BW_LEAF];
        owners[row] = owner;
        numbers[row] = leaf_at(leaves, k).place % BW_MAX_ATTACK_BULLETS;
        row_nodes[row] = first + k;
    }
    items[0].previous = eldest.previous;
    items[i - 1].next = BW_NONE;
    nodes->count = nodes->untouched = first + i;
    return i;
}

/// Fetches the ring and the rows for leaves that are coming. Attacks lie anywhere in those.
BW_INLINE void look_ahead(const bw_leaf_reader *reader) {
    const bw_rows *const rows = &reader->world->bullets.rows;
    if (bw_left(&reader->leaves) > 2 * LEAVES_AHEAD * sizeof(saved_leaf) &&
        reader->world->storage.renumbering.slots == NULL) {
        const uint32_t row = rows->ring.rows[leaf_at(reader->leaves.at, LEAVES_AHEAD).slot];
        bw_prefetch(&rows->ring.rows[leaf_at(reader->leaves.at, 2 * LEAVES_AHEAD).slot]);
        bw_prefetch(&rows->owner[row]);
        bw_prefetch(&rows->leaf[row]);
        bw_prefetch(&rows->node[row]);
    }
}

void bw_leaves_load(bw_leaf_reader *reader, uint32_t attack) {
    const bw_renumbering *const renumbering = &reader->world->storage.renumbering;
    bw_bullets *const bullets = &reader->world->bullets;
    bw_nodes *const nodes = &bullets->attacks.nodes;
    bw_attack *const item = &bullets->attacks.items[attack];
    const bw_attack_extra *const extra = &bullets->attacks.extras[attack];
    bw_tree_shape *shape = NULL;
    for (uint32_t left = extra->bullets, branch = BW_NONE; left > 0;) {
        const unsigned char *const leaves = reader->leaves.at;
        const uint32_t place = leaf_at(leaves, 0).place;
        look_ahead(reader);
        if (shape == NULL) {
            shape = shape_of(reader, item, extra, place);
            item->root = bw_tree_begin(&shape->builder, nodes);
        } else if (branch != place / BW_MAX_ATTACK_BULLETS) {
            const uint32_t last_child = shape->builder.path[1];
            shape = shape_of(reader, item, extra, place);
            shape->builder.path[0] = item->root;
            shape->builder.path[1] = last_child;
        }
        branch = place / BW_MAX_ATTACK_BULLETS;
        (void)bw_tree_add_leaf(&shape->builder, nodes, place % BW_MAX_ATTACK_BULLETS, 0);
        const uint32_t end = end_of_siblings(shape, place);
        const uint32_t added = renumbering->slots != NULL
                                   ? add_siblings(bullets, attack, leaves, left, end, renumbering)
                                   : add_siblings(bullets, attack, leaves, left, end, NULL);
        shape->builder.path[shape->builder.depth] = nodes->untouched - 1;
        reader->leaves.at += added * sizeof(saved_leaf);
        left -= added;
    }
}

static void move_node(bw_bullets *bullets, uint32_t from, uint32_t to) {
    bw_rows *const rows = &bullets->rows;
    bw_nodes *const nodes = &bullets->attacks.nodes;
    bw_node *const items = nodes->items;
    const bw_node node = items[to] = items[from];
    if (node.parent == BW_NONE) {
        const uint32_t row = rows->ring.rows[bw_leaf_slot(nodes, bw_tree_first_leaf(nodes, to))];
        bullets->attacks.items[bw_owner_attack(rows->owner[row])].root = to;
    } else {
        *(node.previous == BW_NONE ? &items[node.parent].child : &items[node.previous].next) = to;
    }
    if (node.next != BW_NONE) {
        items[node.next].previous = to;
    }
    if ((node.child & BW_LEAF) != 0) {
        rows->node[rows->ring.rows[bw_leaf_slot(nodes, to)]] = to;
        return;
    }
    for (uint32_t child = node.child; child != BW_NONE; child = items[child].next) {
        items[child].parent = to;
    }
}

void bw_nodes_compact(bw_bullets *bullets) {
    bw_nodes *const nodes = &bullets->attacks.nodes;
    if (nodes->untouched - nodes->count <= nodes->count + 64) {
        return;
    }
    // No node that is in use lacks a child.
    for (uint32_t node = nodes->first_free; node != BW_NONE; node = nodes->items[node].next) {
        nodes->items[node].child = BW_NONE;
    }
    for (uint32_t node = nodes->count, hole = 0; node < nodes->untouched; node++) {
        if (nodes->items[node].child != BW_NONE) {
            while (nodes->items[hole].child != BW_NONE) {
                hole++;
            }
            move_node(bullets, node, hole);
        }
    }
    nodes->untouched = nodes->count;
    nodes->first_free = BW_NONE;
}
