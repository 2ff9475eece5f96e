// How a snapshot refers to definitions, which it does not hold.
//
// Where a version lies depends on what a world has loaded and replaced. So a snapshot names a
// current version by its id, which any world with the same definitions shares. One that has been
// replaced exists only in worlds with the same past, and is named by its place.
#ifndef BW_WORLD_SUBSYSTEMS_DEFINITIONS_H
#define BW_WORLD_SUBSYSTEMS_DEFINITIONS_H

#include "world/subsystems/subsystem.h"

/// Marks a reference to a version that is no longer current.
#define BW_RETIRED 0x80000000u

/// A digest of the current definitions and of the parameters' ids, the same on every platform.
/// It works out the digest of each version that has none yet, which saving and checking need.
uint64_t bw_definitions_digest(bw_world *world);

/// Uses every version once more, so that none is freed while its users are being replaced.
void bw_definitions_hold(bw_world *world);

/// Undoes bw_definitions_hold, which frees the retired versions that nothing uses.
void bw_definitions_release(bw_world *world);

/// The reference to a version, or BW_NONE for BW_NONE.
BW_INLINE uint32_t bw_reference_to(const bw_registry *registry, uint32_t version) {
    const bw_handle id = bw_registry_id(registry, version);
    return version != BW_NONE && bw_registry_current(registry, id) == version
               ? id.index
               : version | BW_RETIRED;
}

/// The version that any word refers to, or BW_NONE.
BW_INLINE uint32_t bw_version_from(const bw_registry *registry, uint32_t reference) {
    const uint32_t index = reference & ~BW_RETIRED;
    if (index != reference) {
        return bw_index_set_has(&registry->versions.taken, index) ? index : BW_NONE;
    }
    return bw_index_set_has(&registry->ids.taken, index) ? registry->entries[index].current
                                                         : BW_NONE;
}

#endif
