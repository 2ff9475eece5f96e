// The definitions that a snapshot or a save lists: the versions that are in flight, and all that
// those, or waiting shots and events, can come to use.
#ifndef BW_WORLD_STORAGE_CATALOG_H
#define BW_WORLD_STORAGE_CATALOG_H

#include "base/storage/items.h"
#include "world/world.h"

/// One of them. It is followed by its name, and in a save by its def, each as a blob. The def is
/// empty if nothing in flight uses the version.
typedef struct bw_listed {
    bw_handle id;
    bw_identity identity;
    uint64_t digest; ///< See bw_version_digest.
} bw_listed;

extern const bw_table bw_listed_table;

/// All that the simulation reads of a version, with keys and names for what it refers to. Its masks
/// of groups are taken through `groups`, unless that is null.
uint64_t bw_version_digest(const bw_world *world, const bw_registry *registry, uint32_t version,
                           const bw_group_map *groups);

BW_INLINE bool bw_version_is_current(const bw_registry *registry, uint32_t version) {
    return bw_registry_current(registry, registry->revisions[version].id) == version;
}

BW_INLINE bool bw_version_is_in_flight(const bw_registry *registry, uint32_t version) {
    return registry->revisions[version].users >
           (bw_version_is_current(registry, version) ? 1u : 0u);
}

/// Numbers the versions that are in flight as 1, and the rest as 0. A saver then adds to those.
void bw_catalog_begin(const bw_world *world);

/// Numbers every version as 0. A hash then adds those that it meets.
void bw_catalog_clear(const bw_world *world);

/// A bit for each parameter that the numbered versions, or all that they refer to, can read.
uint64_t bw_catalog_parameters(const bw_world *world);

/// Adds all that the numbered versions refer to, and gives each its final number.
void bw_catalog_close(const bw_world *world);

void bw_catalog_save(bw_saver *saver);

/// Whether a bullet type that reacts is in flight, or can come to be with no call of the host.
bool bw_catalog_may_react(const bw_world *world);

/// Likewise, the groups of the shootable types.
uint32_t bw_catalog_shootable_groups(const bw_world *world);

#endif
