// Checks stored records and leaves. The slots of an attack mostly follow each other, so their bits
// are flipped a run at a time.
#include "base/wide/wide.h"
#include "bullets/rows.h"
#include "world/storage/rows/scans.h"

#include <assert.h>

#define WORD_OF(member) (offsetof(bw_record, member) / sizeof(uint32_t))
#define LEAF_SIZE (2 * sizeof(uint32_t))

static_assert(sizeof(bw_record) <= sizeof(wide) && sizeof(wide) <= 2 * sizeof(bw_record),
              "a vector holds a record, and reaches no further than the next");

/// The high words of `number` - 1 - (`high`, `low`).
BW_INLINE widei high_of_gap(uint64_t number, widei high, widei low) {
    const widei a = widei_set((uint32_t)number);
    const widei b = widei_not(low);
    const widei carry =
        widei_or(widei_and(a, b), widei_and(widei_or(a, b), widei_not(widei_add(a, b))));
    return widei_add(widei_add(widei_set((uint32_t)(number >> 32)), widei_not(high)),
                     widei_right(carry, 31));
}

/// What eight records have come to.
typedef struct findings {
    widei wrong; ///< In its signs.
    widei flags;
} findings;

BW_INLINE void scan_eight(const unsigned char *records, const bw_record_limits *limits,
                          findings *found, uint32_t *slots) {
    wide words[BW_LANES];
    for (size_t i = 0; i < BW_LANES; i++) {
        words[i] = wide_load(records + i * sizeof(bw_record));
    }
    wide_transpose(words);
    const widei slot = wide_to_bits(words[WORD_OF(id.index)]);
    const widei generation = wide_to_bits(words[WORD_OF(id.generation)]);
    // This puts ids in order of firing, as bw_fired_before does.
    const uint64_t next = (uint64_t)limits->next.generation << 32 | limits->next.index;
    const widei bad_id =
        widei_or(high_of_gap(next, generation, slot), widei_equal(generation, widei_set(0)));
    found->wrong = widei_or(found->wrong, bad_id);
    found->flags = widei_or(found->flags, wide_to_bits(words[WORD_OF(flags)]));
    widei_store(slots, slot);
}

/// A bit for each word that is one more than the word `distance` bytes before it.
BW_INLINE uint32_t successors(const unsigned char *words, size_t distance) {
    const widei expected = widei_add(wide_to_bits(wide_load(words - distance)), widei_set(1));
    return widei_signs(widei_equal(wide_to_bits(wide_load(words)), expected));
}

/// Flips the slots among 1 to 32 words, of which every `stride`th is one. Each bit of `starts` is
/// at a slot that begins a run.
BW_INLINE bool flip_runs(bw_slot_bits slots, const unsigned char *words, uint32_t count,
                         uint32_t stride, uint32_t starts) {
    bool good = true;
    uint32_t first = stride - 1;
    uint32_t slot = bw_word_at(words, first);
    for (starts &= ~0u >> (32 - count) & ~1u << first; starts != 0; starts &= starts - 1) {
        // In many virtual machines a load waits for the address of each store before it.
        const uint32_t end = bw_lowest_bit(starts);
        const uint32_t next = bw_word_at(words, end);
        good &= bw_flip_slots(slots, slot, (end - first) / stride);
        first = end;
        slot = next;
    }
    good &= bw_flip_slots(slots, slot, (count - 1 - first) / stride + 1);
    return good;
}

/// Flips `count` slots that have a word before them, and have words up to a multiple of eight.
BW_INLINE bool flip_all(bw_slot_bits slots, const uint32_t *all, uint32_t count) {
    bool good = true;
    for (uint32_t first = 0; first < count; first += 32) {
        const uint32_t own = bw_min_u32(count - first, 32);
        const unsigned char *const words = (const unsigned char *)(all + first);
        uint32_t follow = 0;
        for (uint32_t i = 0; i < own; i += BW_LANES) {
            follow |= successors(words + i * sizeof(uint32_t), sizeof(uint32_t)) << i;
        }
        good &= flip_runs(slots, words, own, 1, ~follow);
    }
    return good;
}

bool BW_KERNEL(bw_scan_records)(const unsigned char *records, uint32_t count,
                                const bw_record_limits *limits, uint32_t *flagged) {
    const bw_record_limits own = *limits;
    const widei flag_bits = widei_set(0xFFu << 8 * (offsetof(bw_record, flags) % sizeof(uint32_t)));
    uint32_t slots[BW_LANES + BW_BLOCK_ROWS];
    slots[BW_LANES - 1] = 0;
    findings found = {widei_set(0), widei_set(0)};
    for (uint32_t first = 0; first < count; first += 32) {
        found.flags = widei_set(0);
        for (uint32_t i = first; i < bw_min_u32(first + 32, count); i += BW_LANES) {
            const unsigned char *from = records + i * sizeof(bw_record);
            unsigned char padded[BW_LANES + 1][sizeof(bw_record)];
            if (count - i <= BW_LANES) {
                for (uint32_t k = 0; k <= BW_LANES; k++) {
                    memcpy(padded[k], from + bw_min_u32(k, count - i - 1) * sizeof(bw_record),
                           sizeof(bw_record));
                }
                from = (const unsigned char *)padded;
            }
            scan_eight(from, &own, &found, slots + BW_LANES + i);
        }
        flagged[first / 32] =
            widei_signs(widei_equal(widei_and(found.flags, flag_bits), widei_set(0))) ^ 0xFFu;
    }
    return widei_signs(found.wrong) == 0 && flip_all(own.slots, slots + BW_LANES, count);
}

uint32_t BW_KERNEL(bw_scan_leaves)(const unsigned char *leaves, uint32_t count,
                                   bw_slot_bits slots) {
    enum { BATCH = 16, PLACES = 0x55555555 };
    uint32_t falls = 0;
    widei all = widei_set(0);
    bool good = true;
    for (uint32_t first = 0; first < count; first += BATCH) {
        const uint32_t own = bw_min_u32(count - first, BATCH);
        const unsigned char *words = leaves + first * LEAF_SIZE;
        unsigned char padded[(1 + BATCH) * LEAF_SIZE];
        if (first == 0 || own < BATCH) {
            const size_t before = first > 0 ? LEAF_SIZE : 0;
            memset(padded, 0, sizeof padded);
            memcpy(padded + LEAF_SIZE - before, words - before, before + own * LEAF_SIZE);
            words = padded + LEAF_SIZE;
        }
        uint32_t follow = 0;
        uint32_t fall = 0;
        for (uint32_t i = 0; i < 2 * BATCH; i += BW_LANES) {
            const unsigned char *const at = words + i * sizeof(uint32_t);
            const widei these = wide_to_bits(wide_load(at));
            const widei last = wide_to_bits(wide_load(at - LEAF_SIZE));
            follow |= successors(at, LEAF_SIZE) << i;
            fall |= widei_signs(widei_add(these, widei_not(last))) << i;
            all = widei_or(all, these);
        }
        falls += bw_count_bits(fall & PLACES & ~0u >> (32 - 2 * own) & (first == 0 ? ~1u : ~0u));
        good &=
            slots.words == NULL || flip_runs(slots, words, 2 * own, 2, ~follow & ~(uint32_t)PLACES);
    }
    // The differences of places have the right signs only if those have none.
    return good && (widei_signs(all) & PLACES) == 0 ? falls : BW_NONE;
}
