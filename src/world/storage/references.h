// Converts references between a world's own numbers and those that any world understands.
#ifndef BW_WORLD_STORAGE_REFERENCES_H
#define BW_WORLD_STORAGE_REFERENCES_H

#include "base/storage/items.h"
#include "world/world.h"

/// A saver that only measures or hashes, until it is given bytes. For a snapshot or a save, it
/// numbers as 1 the current version of each id that it meets, if that has no number yet. For a
/// hash, it numbers versions too.
bw_saver bw_saver_for(const bw_world *world, bw_purpose purpose);

bw_loader bw_loader_for(bw_world *world, bw_purpose purpose, bw_reader reader);

/// The match of a saved id among those so far, or null.
const bw_match *bw_match_of(const bw_matches *matches, bw_handle saved);

/// Makes the two words of a stored id, of a definition, a parameter or a bullet, the world's own.
/// False if it cannot be.
bool bw_id_in(const bw_world *world, bw_member_kind kind, uint32_t *words);

/// The new slot of a saved one, or BW_NONE if no bullet had that.
uint32_t bw_renumbered(const bw_renumbering *renumbering, uint32_t slot);

/// The slot that a bullet which is being read gets, or BW_NONE.
BW_INLINE uint32_t bw_slot_in(const bw_storage *storage, uint32_t slot) {
    return storage->renumbering.slots != NULL ? bw_renumbered(&storage->renumbering, slot) : slot;
}

uint32_t bw_groups_mapped(const bw_group_map *map, uint32_t groups);

#endif
