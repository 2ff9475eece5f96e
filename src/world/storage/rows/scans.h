// The checks that look at every stored bullet, eight at a time.
#ifndef BW_WORLD_STORAGE_ROWS_SCANS_H
#define BW_WORLD_STORAGE_ROWS_SCANS_H

#include "base/simd.h"
#include "base/storage/stream.h"

#include <bulletweave/bullet_types.h>

/// A bit for each slot below `count`, and a word to spare.
typedef struct bw_slot_bits {
    uint32_t *words;
    uint32_t count;
} bw_slot_bits;

/// Flips the bits of 1 to 32 slots from `first` on. False if there are no such slots.
BW_INLINE bool bw_flip_slots(bw_slot_bits slots, uint32_t first, uint32_t count) {
    if ((uint64_t)first + count > slots.count) {
        return false;
    }
    const uint64_t run = (((uint64_t)1 << count) - 1) << first % 32;
    slots.words[first / 32] ^= (uint32_t)run;
    slots.words[first / 32 + 1] ^= (uint32_t)(run >> 32);
    return true;
}

typedef struct bw_record_limits {
    bw_bullet_id next; ///< All were fired before this.
    bw_slot_bits slots;
} bw_record_limits;

/// Checks the ids of up to a block of records at any alignment, and flips their
/// slots. Each word of `flagged` becomes nonzero if one of its 32 records has a flag.
BW_KERNEL_DECLARE(bool, bw_scan_records,
                  (const unsigned char *records, uint32_t count, const bw_record_limits *limits,
                   uint32_t *flagged));

/// Counts the leaves whose place is not after that of the one before, and flips the slots of all,
/// unless `slots` has no words. BW_NONE if a place or a slot cannot be. See leaves.h for the
/// format.
BW_KERNEL_DECLARE(uint32_t, bw_scan_leaves,
                  (const unsigned char *leaves, uint32_t count, bw_slot_bits slots));

#endif
