// Searches index sets through their summaries.
#include "base/bits.h"

#include <string.h>

void bw_index_set_carve(bw_index_set *set, bw_arena *arena, uint32_t capacity) {
    const uint32_t words = bw_words_for(capacity);
    set->words = bw_arena_take(arena, words, sizeof(uint32_t));
    set->any = bw_arena_take(arena, bw_words_for(words), sizeof(uint32_t));
    set->full = bw_arena_take(arena, bw_words_for(words), sizeof(uint32_t));
    set->capacity = capacity;
    set->count = 0;
    if (arena->base != NULL) {
        memset(set->words, 0, words * sizeof(uint32_t));
        memset(set->any, 0, bw_words_for(words) * sizeof(uint32_t));
        memset(set->full, 0, bw_words_for(words) * sizeof(uint32_t));
    }
}

uint32_t bw_index_set_end_word(const bw_index_set *set) {
    uint32_t end = 0;
    for (uint32_t left = set->count; left > 0; end++) {
        end = bw_bit_next(set->any, end, bw_words_for(set->capacity));
        left -= bw_count_bits(set->words[end]);
    }
    return end;
}

void bw_index_set_clear(bw_index_set *set) {
    for (uint32_t group = 0; set->count > 0; group++) {
        for (uint32_t any = set->any[group]; any != 0; any &= any - 1) {
            uint32_t *const word = &set->words[group * 32 + bw_lowest_bit(any)];
            set->count -= bw_count_bits(*word);
            *word = 0;
        }
        set->any[group] = set->full[group] = 0;
    }
}

static uint32_t search(const bw_index_set *set, const uint32_t *summary, uint32_t from,
                       uint32_t flip) {
    if (from >= set->capacity) {
        return BW_NONE;
    }
    if ((set->words[from / 32] ^ flip) >> (from % 32) == 0) {
        from = 32 * bw_bit_scan(summary, from / 32 + 1, bw_words_for(set->capacity), flip);
    }
    const uint32_t found = bw_bit_scan(set->words, from, set->capacity, flip);
    return found < set->capacity ? found : BW_NONE;
}

uint32_t bw_index_set_next_slow(const bw_index_set *set, uint32_t from) {
    return set->count > 0 ? search(set, set->any, from, 0) : BW_NONE;
}

uint32_t bw_index_set_next_gap(const bw_index_set *set, uint32_t from) {
    return search(set, set->full, from, ~0u);
}

bool bw_index_set_is_valid(const bw_index_set *set) {
    uint32_t count = 0;
    for (uint32_t word = 0; word * 32 < set->capacity; word++) {
        if (bw_bit(set->any, word) != (set->words[word] != 0) ||
            bw_bit(set->full, word) != (set->words[word] == ~0u)) {
            return false;
        }
        count += bw_count_bits(set->words[word]);
    }
    return count == set->count;
}
