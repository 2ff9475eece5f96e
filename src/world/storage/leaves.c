// Writes the leaves of attacks, and grows their trees again.
#include "world/storage/leaves.h"

#include "world/storage/references.h"

typedef struct saved_leaf {
    uint32_t place, slot;
} saved_leaf;

void bw_leaves_save(bw_writer *writer, const bw_bullets *bullets, uint32_t attack) {
    const bw_rows *const rows = &bullets->rows;
    const bw_node *const nodes = bullets->attacks.nodes.items;
    const uint32_t *const ring = rows->ring.rows;
    const uint32_t *const owners = rows->owner;
    const uint32_t *const numbers = rows->leaf;
    const uint32_t count = bullets->attacks.extras[attack].bullets;
    uint32_t node = bullets->attacks.items[attack].root;
    unsigned char *const bytes =
        writer->bytes != NULL ? writer->bytes + (size_t)writer->used : NULL;
    for (size_t i = 0; bytes != NULL && i < count; i++) {
        while ((nodes[node].child & BW_LEAF) == 0) {
            node = nodes[node].child;
        }
        const uint32_t slot = nodes[node].child & ~BW_LEAF;
        const uint32_t row = ring[slot];
        const saved_leaf leaf = {
            bw_owner_branch(owners[row]) * BW_MAX_ATTACK_BULLETS + numbers[row], slot};
        memcpy(bytes + i * sizeof leaf, &leaf, sizeof leaf);
        while (nodes[node].next == BW_NONE && nodes[node].parent != BW_NONE) {
            node = nodes[node].parent;
        }
        node = nodes[node].next;
    }
    writer->used += (uint64_t)count * sizeof(saved_leaf);
}

BW_INLINE saved_leaf leaf_at(const unsigned char *leaves, size_t index) {
    saved_leaf leaf;
    memcpy(&leaf, leaves + index * sizeof leaf, sizeof leaf);
    return leaf;
}

/// A tree that is being counted or built.
typedef struct growth {
    bw_tree_builder builder;
    const bw_pattern *pattern;
    const bw_attack_extra *extra;
    uint32_t branch;
    uint32_t leaves; ///< Of that branch, or 0 if there is none such.
} growth;

/// Moves on to the branch of a place, and returns the place's number in it.
static uint32_t grow_toward(growth *tree, uint32_t place) {
    if (tree->branch != place / BW_MAX_ATTACK_BULLETS) {
        tree->branch = place / BW_MAX_ATTACK_BULLETS;
        tree->leaves = 0;
        if (tree->branch < tree->pattern->branch_count) {
            bw_varied_branch varied;
            bw_branch_vary(&varied, tree->pattern, tree->branch, &tree->extra->arguments);
            bw_tree_begin_branch(&tree->builder, &varied);
            tree->leaves =
                varied.branch->leaves <= BW_MAX_ATTACK_BULLETS ? varied.branch->leaves : 0;
        }
    }
    return place % BW_MAX_ATTACK_BULLETS;
}

/// The first place that is not under the same node as the latest leaf.
static uint32_t end_of_siblings(const growth *tree) {
    const bw_tree_builder *const builder = &tree->builder;
    return tree->branch * BW_MAX_ATTACK_BULLETS +
           (builder->depth > 1 ? builder->ends[builder->depth - 1] : tree->leaves);
}

bool bw_leaves_check(bw_loader *loader, const bw_attack *item, const bw_attack_extra *extra,
                     uint64_t *nodes) {
    bw_storage *const storage = &loader->world->storage;
    uint32_t *const unclaimed = storage->leaves;
    const uint32_t slot_count = storage->slot_count;
    const uint32_t count = extra->bullets;
    bw_reader leaves;
    if (!bw_read_part(&loader->reader, (uint64_t)count * sizeof(saved_leaf), &leaves)) {
        return false;
    }
    growth tree;
    tree.pattern = bw_registry_data(&loader->world->patterns, item->pattern);
    tree.extra = extra;
    tree.branch = BW_NONE;
    uint32_t inner = 1; // The nodes that are no leaves.
    for (uint32_t i = 0, earliest = 0, end = 0; i < count; i++) {
        const saved_leaf leaf = leaf_at(leaves.at, i);
        const uint32_t slot = bw_slot_in(storage, leaf.slot);
        if (leaf.place >= end) {
            const uint32_t number = grow_toward(&tree, leaf.place);
            if (number >= tree.leaves) {
                return bw_expect(&leaves, false, "an attack's leaf");
            }
            inner += bw_tree_count_leaf(&tree.builder, number) - 1;
            end = end_of_siblings(&tree);
        }
        if (leaf.place < earliest || slot >= slot_count || !bw_bit(unclaimed, slot)) {
            return bw_expect(&leaves, false, "an attack's leaf");
        }
        bw_bit_clear(unclaimed, slot);
        earliest = leaf.place + 1;
    }
    storage->leaf_count -= count;
    *nodes += (uint64_t)inner + count;
    return true;
}

void bw_leaves_load(bw_loader *loader, uint32_t attack) {
    const bw_storage *const storage = &loader->world->storage;
    bw_attacks *const attacks = &loader->world->bullets.attacks;
    bw_nodes *const nodes = &attacks->nodes;
    bw_node *const items = nodes->items;
    const bw_rows *const rows = &loader->world->bullets.rows;
    const uint32_t *const ring = rows->ring.rows;
    uint32_t *const owners = rows->owner;
    uint32_t *const numbers = rows->leaf;
    uint32_t *const row_nodes = rows->node;
    const unsigned char *const leaves = loader->reader.at;
    const uint32_t count = attacks->extras[attack].bullets;
    loader->reader.at += count * sizeof(saved_leaf);
    growth tree;
    tree.pattern = bw_attack_pattern(attacks, attack);
    tree.extra = &attacks->extras[attack];
    tree.branch = BW_NONE;
    attacks->items[attack].root = bw_tree_begin(&tree.builder, nodes);
    for (uint32_t i = 0; i < count;) {
        const uint32_t number = grow_toward(&tree, leaf_at(leaves, i).place);
        const uint32_t first = bw_tree_add_leaf(&tree.builder, nodes, number, 0);
        const uint32_t owner = bw_owner(attack, tree.branch);
        const uint32_t end = end_of_siblings(&tree);
        const uint32_t parent = items[first].parent;
        // The pool has been cleared, so the leaf's siblings are the nodes that follow it.
        uint32_t node = first;
        for (uint32_t previous = items[first].previous; i < count && leaf_at(leaves, i).place < end;
             i++, previous = node++) {
            const saved_leaf leaf = leaf_at(leaves, i);
            const uint32_t slot = bw_slot_in(storage, leaf.slot);
            const uint32_t row = ring[slot];
            items[node] = (bw_node){parent, previous, node + 1, BW_LEAF | slot};
            owners[row] = owner;
            numbers[row] = leaf.place % BW_MAX_ATTACK_BULLETS;
            row_nodes[row] = node;
        }
        items[node - 1].next = BW_NONE;
        tree.builder.path[tree.builder.depth] = node - 1;
        nodes->count = nodes->untouched = node;
    }
}
