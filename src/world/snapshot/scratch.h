// What taking and checking a snapshot work in. None of it lasts from one call to the next.
#ifndef BW_WORLD_SNAPSHOT_SCRATCH_H
#define BW_WORLD_SNAPSHOT_SCRATCH_H

#include "base/bits.h"

#include <bulletweave/world.h>

typedef struct bw_snapshot_scratch {
    uint64_t *order, *spare; ///< For sorting the attacks.
    // A bit for each index that a check has met.
    uint32_t *seen;    ///< Of the kind that it is reading.
    uint32_t *slots;   ///< Of bullets.
    uint32_t *leaders; ///< Of emitters that attacks may follow.
} bw_snapshot_scratch;

void bw_snapshot_scratch_carve(bw_snapshot_scratch *scratch, bw_arena *arena,
                               const bw_world_def *def);

#endif
