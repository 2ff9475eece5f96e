// Sets of indices, as bits.
#ifndef BW_BASE_BITS_H
#define BW_BASE_BITS_H

#include "base/arena.h"

BW_INLINE uint32_t bw_words_for(uint32_t bits) {
    return bits / 32 + (bits % 32 != 0 ? 1 : 0);
}

BW_INLINE bool bw_bit(const uint32_t *words, uint32_t index) {
    return (words[index / 32] >> (index % 32) & 1u) != 0;
}

BW_INLINE void bw_bit_set(uint32_t *words, uint32_t index) {
    words[index / 32] |= 1u << (index % 32);
}

BW_INLINE void bw_bit_clear(uint32_t *words, uint32_t index) {
    words[index / 32] &= ~(1u << (index % 32));
}

BW_INLINE void bw_bit_put(uint32_t *words, uint32_t index, bool value) {
    words[index / 32] = (words[index / 32] & ~(1u << (index % 32))) | (uint32_t)value
                                                                          << (index % 32);
}

/// The first index from `from` up to `end` whose bit, after `flip` is XORed in, is set; or `end`.
BW_INLINE uint32_t bw_bit_scan(const uint32_t *words, uint32_t from, uint32_t end, uint32_t flip) {
    while (from < end) {
        const uint32_t rest = (words[from / 32] ^ flip) >> (from % 32);
        if (rest != 0) {
            return bw_min_u32(from + bw_lowest_bit(rest), end);
        }
        from = (from | 31u) + 1;
    }
    return end;
}

/// The first index from `from` up to `end` whose bit is set, or `end`.
BW_INLINE uint32_t bw_bit_next(const uint32_t *words, uint32_t from, uint32_t end) {
    return bw_bit_scan(words, from, end, 0);
}

/// Sets or clears the bits from `first` up to `end`.
BW_INLINE void bw_bits_put(uint32_t *words, uint32_t first, uint32_t end, bool value) {
    while (first < end) {
        const uint32_t count = bw_min_u32(end - first, 32 - first % 32);
        const uint32_t mask = ~0u >> (32 - count) << (first % 32);
        words[first / 32] = value ? words[first / 32] | mask : words[first / 32] & ~mask;
        first += count;
    }
}

/// A set with a summary of its words, so that finding a member or a gap skips 1,024 at a time.
typedef struct bw_index_set {
    uint32_t *words;
    uint32_t *any;  ///< A bit for each word that has a member.
    uint32_t *full; ///< A bit for each word that has no gap.
    uint32_t capacity;
    uint32_t count;
} bw_index_set;

/// Takes an empty set's memory.
void bw_index_set_carve(bw_index_set *set, bw_arena *arena, uint32_t capacity);
void bw_index_set_clear(bw_index_set *set);
/// The first member from `from` on, or BW_NONE.
uint32_t bw_index_set_next_slow(const bw_index_set *set, uint32_t from);
/// The first index from `from` on that is not a member, or BW_NONE.
uint32_t bw_index_set_next_gap(const bw_index_set *set, uint32_t from);

BW_INLINE bool bw_index_set_has(const bw_index_set *set, uint32_t index) {
    return index < set->capacity && bw_bit(set->words, index);
}

/// The first member from `from` on, or BW_NONE.
BW_INLINE uint32_t bw_index_set_next(const bw_index_set *set, uint32_t from) {
    return bw_index_set_has(set, from) ? from : bw_index_set_next_slow(set, from);
}

/// Adds an index that is not a member.
BW_INLINE void bw_index_set_add(bw_index_set *set, uint32_t index) {
    const uint32_t before = set->words[index / 32];
    bw_bit_set(set->words, index);
    if (before == 0) {
        bw_bit_set(set->any, index / 32);
    } else if (set->words[index / 32] == ~0u) {
        bw_bit_set(set->full, index / 32);
    }
    set->count++;
}

/// Removes a member.
BW_INLINE void bw_index_set_remove(bw_index_set *set, uint32_t index) {
    const uint32_t before = set->words[index / 32];
    bw_bit_clear(set->words, index);
    if (before == ~0u) {
        bw_bit_clear(set->full, index / 32);
    } else if (set->words[index / 32] == 0) {
        bw_bit_clear(set->any, index / 32);
    }
    set->count--;
}

/// Makes an index a member or not, whichever it was.
static inline void bw_index_set_put(bw_index_set *set, uint32_t index, bool member) {
    if (member && !bw_bit(set->words, index)) {
        bw_index_set_add(set, index);
    } else if (!member && bw_bit(set->words, index)) {
        bw_index_set_remove(set, index);
    }
}

/// Replaces one word of a set.
BW_INLINE void bw_index_set_put_word(bw_index_set *set, uint32_t word, uint32_t bits) {
    set->count += bw_count_bits(bits) - bw_count_bits(set->words[word]);
    set->words[word] = bits;
    bw_bit_put(set->any, word, bits != 0);
    bw_bit_put(set->full, word, bits == ~0u);
}

/// One more than the last word that has a member. It reads nothing past that.
uint32_t bw_index_set_end_word(const bw_index_set *set);

/// Whether a set's count and summaries agree with its words.
bool bw_index_set_is_valid(const bw_index_set *set);

#endif
