// What leads a snapshot, and tells whether a world can read the rest.
#ifndef BW_WORLD_SNAPSHOT_HEADER_H
#define BW_WORLD_SNAPSHOT_HEADER_H

#include "base/simd.h"

/// "bwsn", as a little-endian word.
#define BW_SNAPSHOT_MAGIC 0x6E737762u

typedef struct bw_snapshot_header {
    uint32_t magic;
    uint32_t version;
    uint64_t size;        ///< Of the whole snapshot.
    uint64_t checksum;    ///< Of all that follows this word.
    uint64_t settings;    ///< A digest of the world's capacities, policy and axes.
    uint64_t definitions; ///< See bw_definitions_digest.
} bw_snapshot_header;

/// Sets the size and the checksum of a snapshot that is at least as long as a header.
void bw_snapshot_seal(bw_simd simd, void *snapshot, size_t size);

/// A checksum that keeps up with memory. It catches accidents, and no forger.
BW_KERNEL_DECLARE(uint64_t, bw_checksum, (const unsigned char *bytes, size_t size));

#endif
