// Checks the stored leaves of attacks, and grows their trees again.
#ifndef BW_WORLD_STORAGE_TREES_H
#define BW_WORLD_STORAGE_TREES_H

#include "world/storage/leaves.h"

/// How the tree of a branch grows.
typedef struct bw_tree_shape {
    uint32_t key;    ///< Its pattern's version and its branch; BW_NONE if it varies by attack.
    uint32_t leaves; ///< 0 if there is no such branch.
    uint32_t inner;  ///< The nodes above those, but for the root.
    uint32_t depth, sizes[BW_MAX_LAYERS + 1]; ///< As in bw_tree_builder.
} bw_tree_shape;

/// Leaves that are being read.
typedef struct bw_leaf_reader {
    bw_world *world;
    bw_reader leaves;
    uint32_t falls;          ///< Leaves to come whose place is not after that of the one before.
    uint32_t done;           ///< Leaves that have been checked or loaded.
    uint64_t nodes;          ///< That those checked so far need.
    bw_tree_shape shapes[8]; ///< The latest, by their keys.
} bw_leaf_reader;

bool bw_leaves_open(bw_leaf_reader *reader, bw_loader *loader);

/// Checks that each leaf has a bullet of its own among the world's `leaves`, and uses those up.
bool bw_leaves_check_slots(bw_leaf_reader *reader);

/// Checks that the next leaves are those of an attack's pattern.
bool bw_leaves_check(bw_leaf_reader *reader, const bw_attack *item, const bw_attack_extra *extra);

/// Checks that the attacks have had all the leaves, and each its own in order.
bool bw_leaves_check_end(const bw_leaf_reader *reader);

/// Frees every node, and sets the first ones aside for the leaves.
void bw_leaves_begin_load(bw_leaf_reader *reader);

/// Builds the tree of an attack, but for the links between its leaves and their bullets.
void bw_leaves_load(bw_leaf_reader *reader, uint32_t attack, bw_attack *item,
                    const bw_attack_extra *extra);

/// Makes those links for all attacks. The bullets have been loaded.
void bw_leaves_end_load(const bw_leaf_reader *reader);

/// Moves every node below their count, if most of those that have been used are free.
void bw_nodes_compact(bw_bullets *bullets);

#endif
