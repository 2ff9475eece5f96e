// The pooled nodes of attack trees. A node's children are a linked list, and each leaf owns a
// bullet. Trees are touched only at firing and at death: kernels go by the leaves' rows.
#ifndef BW_ATTACKS_TREE_H
#define BW_ATTACKS_TREE_H

#include "attacks/pattern.h"

/// Marks a leaf, whose `child` is then the ring slot of its bullet.
#define BW_LEAF 0x80000000u

typedef struct bw_node {
    uint32_t parent; ///< BW_NONE for a root.
    uint32_t previous, next;
    uint32_t child; ///< The first.
} bw_node;

typedef struct bw_nodes {
    bw_node *items;
    uint32_t capacity;
    uint32_t count;
    uint32_t untouched;  ///< No node from this one on has ever been used.
    uint32_t first_free; ///< Of those that have, linked by `next`.
} bw_nodes;

/// Hangs the leaves of an attack under its root, in order, making the nodes above them on the way.
/// A stage with one child needs no node.
typedef struct bw_tree_builder {
    uint32_t depth;                    ///< Of a leaf; the root is at 0.
    uint32_t path[BW_MAX_LAYERS + 1];  ///< The latest node at each depth.
    uint32_t sizes[BW_MAX_LAYERS + 1]; ///< Leaves under a node of each depth.
    uint32_t ends[BW_MAX_LAYERS + 1];  ///< The first leaf that is not under the latest node.
} bw_tree_builder;

void bw_nodes_carve(bw_nodes *nodes, bw_arena *arena, uint32_t capacity);

/// Frees every node.
void bw_nodes_clear(bw_nodes *nodes);

/// Makes a root, and returns it. Here and below, the pool must have room.
uint32_t bw_tree_begin(bw_tree_builder *builder, bw_nodes *nodes);

/// Moves on to the next branch of the root.
void bw_tree_begin_branch(bw_tree_builder *builder, const bw_varied_branch *varied);

/// Adds a leaf, later than the branch's last, for the bullet in `slot`, and returns its node.
uint32_t bw_tree_add_leaf(bw_tree_builder *builder, bw_nodes *nodes, uint32_t leaf, uint32_t slot);

/// Frees a leaf and each node above it that is left with no child. True if the root went too.
bool bw_tree_prune(bw_nodes *nodes, uint32_t leaf);

/// The first leaf at or below a node.
uint32_t bw_tree_first_leaf(const bw_nodes *nodes, uint32_t node);

/// The leaf after this one in its tree, or BW_NONE.
uint32_t bw_tree_next_leaf(const bw_nodes *nodes, uint32_t leaf);

static inline uint32_t bw_leaf_slot(const bw_nodes *nodes, uint32_t leaf) {
    return nodes->items[leaf].child & ~BW_LEAF;
}

#endif
