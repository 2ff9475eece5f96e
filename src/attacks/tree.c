// Grows, walks and prunes attack trees.
#include "attacks/tree.h"

#include <assert.h>

void bw_nodes_carve(bw_nodes *nodes, bw_arena *arena, uint32_t capacity) {
    nodes->items = bw_arena_take(arena, capacity, sizeof(bw_node));
    nodes->capacity = capacity;
    bw_nodes_clear(nodes);
}

void bw_nodes_clear(bw_nodes *nodes) {
    nodes->count = 0;
    nodes->untouched = 0;
    nodes->first_free = BW_NONE;
}

static uint32_t take(bw_nodes *nodes, uint32_t parent, uint32_t previous) {
    assert(nodes->count < nodes->capacity);
    uint32_t node = nodes->first_free;
    if (node != BW_NONE) {
        nodes->first_free = nodes->items[node].next;
    } else {
        node = nodes->untouched++;
    }
    nodes->count++;
    nodes->items[node] = (bw_node){parent, previous, BW_NONE, BW_NONE};
    return node;
}

uint32_t bw_tree_begin(bw_tree_builder *builder, bw_nodes *nodes) {
    builder->path[0] = take(nodes, BW_NONE, BW_NONE);
    builder->path[1] = BW_NONE;
    return builder->path[0];
}

void bw_tree_begin_branch(bw_tree_builder *builder, const bw_varied_branch *varied) {
    uint32_t size = varied->branch->leaves;
    builder->depth = 0;
    for (uint32_t i = 0; i < varied->branch->stage_count; i++) {
        if (varied->stages[i].count > 1) {
            size /= varied->stages[i].count;
            builder->sizes[++builder->depth] = size;
            builder->ends[builder->depth] = 0;
        }
    }
    builder->depth = bw_max_u32(builder->depth, 1);
}

/// Adds a node after the latest one at its depth, or as the first child of a new parent.
static uint32_t hang(bw_tree_builder *builder, bw_nodes *nodes, uint32_t depth) {
    const uint32_t parent = builder->path[depth - 1];
    const bool is_first = nodes->items[parent].child == BW_NONE;
    const uint32_t previous = is_first ? BW_NONE : builder->path[depth];
    const uint32_t node = take(nodes, parent, previous);
    *(is_first ? &nodes->items[parent].child : &nodes->items[previous].next) = node;
    builder->path[depth] = node;
    return node;
}

/// Whether a leaf needs a new node above it at `depth`, which is then the latest.
static bool opens_node(bw_tree_builder *builder, uint32_t depth, uint32_t leaf) {
    if (leaf < builder->ends[depth]) {
        return false;
    }
    const uint32_t size = builder->sizes[depth];
    const uint32_t next = builder->ends[depth] + size;
    builder->ends[depth] = leaf < next ? next : (leaf / size + 1) * size;
    return true;
}

uint32_t bw_tree_add_leaf(bw_tree_builder *builder, bw_nodes *nodes, uint32_t leaf, uint32_t slot) {
    for (uint32_t depth = 1; depth < builder->depth; depth++) {
        if (opens_node(builder, depth, leaf)) {
            hang(builder, nodes, depth);
        }
    }
    const uint32_t node = hang(builder, nodes, builder->depth);
    nodes->items[node].child = BW_LEAF | slot;
    return node;
}

bool bw_tree_prune(bw_nodes *nodes, uint32_t leaf) {
    bw_node *const items = nodes->items;
    for (uint32_t node = leaf;;) {
        const bw_node old = items[node];
        items[node].next = nodes->first_free;
        nodes->first_free = node;
        nodes->count--;
        if (old.parent == BW_NONE) {
            return true;
        }
        *(old.previous == BW_NONE ? &items[old.parent].child : &items[old.previous].next) =
            old.next;
        if (old.next != BW_NONE) {
            items[old.next].previous = old.previous;
        }
        if (old.previous != BW_NONE || old.next != BW_NONE) {
            return false;
        }
        node = old.parent;
    }
}

uint32_t bw_tree_first_leaf(const bw_nodes *nodes, uint32_t node) {
    while ((nodes->items[node].child & BW_LEAF) == 0) {
        node = nodes->items[node].child;
    }
    return node;
}

uint32_t bw_tree_next_leaf(const bw_nodes *nodes, uint32_t leaf) {
    uint32_t node = leaf;
    while (node != BW_NONE && nodes->items[node].next == BW_NONE) {
        node = nodes->items[node].parent;
    }
    return node == BW_NONE ? BW_NONE : bw_tree_first_leaf(nodes, nodes->items[node].next);
}
