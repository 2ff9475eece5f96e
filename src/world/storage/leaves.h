// The leaves of all attacks in a snapshot or a save: a count, and then two words for each, attack
// by attack and in order. The first is its branch times BW_MAX_ATTACK_BULLETS plus its number in
// that, and the second its bullet's slot.
#ifndef BW_WORLD_STORAGE_LEAVES_H
#define BW_WORLD_STORAGE_LEAVES_H

#include "base/storage/items.h"
#include "world/world.h"

void bw_leaves_save(bw_writer *writer, const bw_world *world);

/// How the tree of a branch grows.
typedef struct bw_tree_shape {
    uint32_t key;    ///< Its pattern's version and its branch; BW_NONE if it varies by attack.
    uint32_t leaves; ///< 0 if there is no such branch.
    bw_tree_builder builder;
} bw_tree_shape;

/// Leaves that are being read.
typedef struct bw_leaf_reader {
    bw_world *world;
    bw_reader leaves;
    uint64_t nodes;          ///< That those checked so far need.
    bw_tree_shape shapes[8]; ///< The latest, by their keys.
} bw_leaf_reader;

bool bw_leaves_open(bw_leaf_reader *reader, bw_loader *loader);

/// Checks that each leaf has a bullet of its own among the world's `leaves`, and uses those up.
bool bw_leaves_check_slots(const bw_leaf_reader *reader);

/// Checks that an attack's leaves are its pattern's, in order.
bool bw_leaves_check(bw_leaf_reader *reader, const bw_attack *item, const bw_attack_extra *extra);

/// Builds the tree of an attack whose bullets have been loaded.
void bw_leaves_load(bw_leaf_reader *reader, uint32_t attack);

/// Moves every node below their count, if most of those that have been used are free.
void bw_nodes_compact(bw_bullets *bullets);

#endif
