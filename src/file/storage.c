// Memory for the file library: a store that is freed whole, growing arrays, and look-up by name.
#include "file/storage.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_WORDS = 8192, FIRST_CAPACITY = 16 };

struct bw_store_chunk {
    struct bw_store_chunk *next;
    size_t used, capacity;
    uint64_t words[];
};

/// A large request gets a chunk of its own, behind the one that is being filled.
static struct bw_store_chunk *add_chunk(bw_store *store, size_t words) {
    const bool is_large = words > CHUNK_WORDS / 4;
    const size_t capacity = is_large ? words : CHUNK_WORDS;
    struct bw_store_chunk *chunk = calloc(1, sizeof *chunk + capacity * sizeof(uint64_t));
    if (!chunk) {
        return NULL;
    }
    struct bw_store_chunk **link =
        is_large && store->chunks ? &store->chunks->next : &store->chunks;
    chunk->capacity = capacity;
    chunk->next = *link;
    *link = chunk;
    return chunk;
}

void *bw_store_take(bw_store *store, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size) {
        return NULL;
    }
    const size_t words = (count * item_size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    struct bw_store_chunk *chunk = store->chunks;
    if (!chunk || chunk->capacity - chunk->used < words) {
        chunk = add_chunk(store, words);
    }
    if (!chunk) {
        return NULL;
    }
    chunk->used += words;
    store->size += words * sizeof(uint64_t);
    return chunk->words + chunk->used - words;
}

char *bw_store_text(bw_store *store, const char *text, size_t length) {
    char *copy = bw_store_take(store, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
    }
    return copy;
}

void bw_store_free(bw_store *store) {
    while (store->chunks) {
        struct bw_store_chunk *next = store->chunks->next;
        free(store->chunks);
        store->chunks = next;
    }
    store->size = 0;
}

bool bw_array_add(bw_array *list, const void *items, size_t count, size_t item_size) {
    if (count == 0) {
        return true;
    }
    const size_t needed = list->count + count;
    if (needed > list->capacity) {
        if (needed > SIZE_MAX / 4 / item_size) {
            return false;
        }
        const size_t capacity = needed + needed / 2 + FIRST_CAPACITY;
        void *larger = realloc(list->items, capacity * item_size);
        if (!larger) {
            return false;
        }
        list->items = larger;
        list->capacity = capacity;
    }
    memcpy((char *)list->items + list->count * item_size, items, count * item_size);
    list->count = needed;
    return true;
}

/// FNV-1a, then a mix that brings its high bits down to the low ones that tables use.
uint64_t bw_digest_bytes(const void *bytes, size_t size) {
    const unsigned char *byte = bytes;
    uint64_t digest = 0xCBF29CE484222325U;
    for (size_t i = 0; i < size; i++) {
        digest = (digest ^ byte[i]) * 0x100000001B3U;
    }
    digest = (digest ^ (digest >> 32)) * 0x9E3779B97F4A7C15U;
    return digest ^ (digest >> 32);
}

const char *bw_lookup_name(const bw_lookup *lookup, size_t number) {
    const char *const *names = lookup->names.items;
    return number < lookup->names.count ? names[number] : NULL;
}

uint32_t bw_lookup_count(const bw_lookup *lookup) {
    return (uint32_t)lookup->names.count;
}

/// The slot that holds `name`, or the empty one where it belongs.
static uint32_t *find_slot(const bw_lookup *lookup, const char *name) {
    const char *const *names = lookup->names.items;
    const size_t mask = lookup->slot_count - 1;
    size_t slot = (size_t)bw_digest_bytes(name, strlen(name)) & mask;
    while (lookup->slots[slot] != 0 && strcmp(names[lookup->slots[slot] - 1], name) != 0) {
        slot = (slot + 1) & mask;
    }
    return &lookup->slots[slot];
}

static bool double_slots(bw_lookup *lookup) {
    const size_t slot_count = lookup->slot_count ? lookup->slot_count * 2 : FIRST_CAPACITY;
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots) {
        return false;
    }
    free(lookup->slots);
    lookup->slots = slots;
    lookup->slot_count = slot_count;
    const char *const *names = lookup->names.items;
    for (uint32_t i = 0; i < lookup->names.count; i++) {
        *find_slot(lookup, names[i]) = i + 1;
    }
    return true;
}

uint32_t bw_lookup_add(bw_lookup *lookup, const char *name) {
    if (lookup->names.count >= lookup->slot_count / 2 && !double_slots(lookup)) {
        return BW_NOT_FOUND;
    }
    uint32_t *slot = find_slot(lookup, name);
    if (*slot == 0) {
        if (!bw_array_add(&lookup->names, &name, 1, sizeof name)) {
            return BW_NOT_FOUND;
        }
        *slot = bw_lookup_count(lookup);
    }
    return *slot - 1;
}

uint32_t bw_lookup_find(const bw_lookup *lookup, const char *name) {
    const uint32_t slot = lookup->slot_count && name ? *find_slot(lookup, name) : 0;
    return slot ? slot - 1 : BW_NOT_FOUND;
}

void bw_lookup_free(bw_lookup *lookup) {
    free(lookup->names.items);
    free(lookup->slots);
    *lookup = (bw_lookup){0};
}
