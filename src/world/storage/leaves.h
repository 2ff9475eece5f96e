// The leaves of an attack in a snapshot or a save: for each, in order, two words. The first is its
// branch times BW_MAX_ATTACK_BULLETS plus its number in that, and the second its bullet's slot.
#ifndef BW_WORLD_STORAGE_LEAVES_H
#define BW_WORLD_STORAGE_LEAVES_H

#include "base/storage/items.h"
#include "world/world.h"

void bw_leaves_save(bw_writer *writer, const bw_bullets *bullets, uint32_t attack);

/// Checks that an attack's leaves are its pattern's, in order, and that each has a bullet of the
/// world's `leaves`, which it takes from those. Adds their nodes to `nodes`.
bool bw_leaves_check(bw_loader *loader, const bw_attack *item, const bw_attack_extra *extra,
                     uint64_t *nodes);

/// Builds the tree of an attack whose bullets have been loaded.
void bw_leaves_load(bw_loader *loader, uint32_t attack);

#endif
