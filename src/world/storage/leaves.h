// The leaves of all attacks in a snapshot or a save: a count, and then two words for each, attack
// by attack and in order. The first is its branch times BW_MAX_ATTACK_BULLETS plus its number in
// that, and the second its bullet's slot.
#ifndef BW_WORLD_STORAGE_LEAVES_H
#define BW_WORLD_STORAGE_LEAVES_H

#include "base/storage/items.h"
#include "world/world.h"

typedef struct bw_saved_leaf {
    uint32_t place, slot;
} bw_saved_leaf;

BW_INLINE bw_saved_leaf bw_leaf_at(const unsigned char *leaves, size_t index) {
    bw_saved_leaf leaf;
    memcpy(&leaf, leaves + index * sizeof leaf, sizeof leaf);
    return leaf;
}

void bw_leaves_save(bw_writer *writer, const bw_world *world);

#endif
