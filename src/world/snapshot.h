// A world's snapshot: an envelope, a header, and then a section for each subsystem.
#ifndef BW_WORLD_SNAPSHOT_H
#define BW_WORLD_SNAPSHOT_H

#include "base/stream.h"
#include "world/world.h"

/// What tells whether a world can read the sections.
typedef struct bw_snapshot_header {
    uint64_t settings;    ///< A digest of the world's capacities, policy and axes.
    uint64_t definitions; ///< See bw_definitions_digest.
} bw_snapshot_header;

/// Writes a snapshot to `bytes`, or only measures it if that is null, and returns its size.
uint64_t bw_snapshot_write(bw_world *world, unsigned char *bytes);

/// Fills in the envelope of a snapshot that is at least as long as one.
void bw_snapshot_seal(bw_simd simd, void *snapshot, size_t size);

/// Checks a snapshot, and only if it is sound puts the world into its state.
bool bw_snapshot_restore(bw_world *world, const void *snapshot, size_t size);

/// A checksum that keeps up with memory. It catches accidents, and no forger.
BW_KERNEL_DECLARE(uint64_t, bw_checksum, (const unsigned char *bytes, size_t size));

#endif
