// Snapshots and saves: an envelope, and then a section for each subsystem. The two differ in that a
// save tags its sections and members, and carries the defs of its definitions.
#ifndef BW_WORLD_STORAGE_SNAPSHOT_H
#define BW_WORLD_STORAGE_SNAPSHOT_H

#include "base/storage/items.h"
#include "world/world.h"

/// Measures a snapshot or a save if `bytes` is null, or else writes the one that has just been
/// measured. Returns its size.
uint64_t bw_snapshot_write(const bw_world *world, bw_purpose purpose, unsigned char *bytes);

/// Fills in the envelope of one that is at least as long as that.
void bw_snapshot_seal(bw_simd simd, bw_purpose purpose, void *bytes, size_t size);

/// Checks one, and only if it is sound puts the world into its state.
bool bw_snapshot_read(bw_world *world, bw_purpose purpose, const void *bytes, size_t size);

/// A checksum that keeps up with memory. It catches accidents, and no forger.
BW_KERNEL_DECLARE(uint64_t, bw_checksum, (const unsigned char *bytes, size_t size));

#endif
