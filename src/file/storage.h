// Memory for the file library: a store that is freed whole, growing arrays, and look-up by name.
#ifndef BW_FILE_STORAGE_H
#define BW_FILE_STORAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// What a search returns when it finds nothing.
#define BW_NOT_FOUND UINT32_MAX

/// Allocations that end together. All zero is an empty store.
typedef struct bw_store {
    struct bw_store_chunk *chunks;
    size_t size; ///< The bytes that have been taken.
} bw_store;

/// Zeroed room for `count` items, or null if memory ran out. A count of 0 still succeeds.
void *bw_store_take(bw_store *store, size_t count, size_t item_size);

/// A terminated copy of `length` bytes, or null.
char *bw_store_text(bw_store *store, const char *text, size_t length);

void bw_store_free(bw_store *store);

/// An array that grows. All zero is an empty list, and `items` is freed with free().
typedef struct bw_array {
    void *items;
    size_t count, capacity;
} bw_array;

/// Appends copies of `count` items. False if memory ran out.
bool bw_array_add(bw_array *list, const void *items, size_t count, size_t item_size);

/// Names, numbered in the order in which they were added. It keeps the pointers, not copies.
typedef struct bw_lookup {
    bw_array names;  ///< Of `const char *`.
    uint32_t *slots; ///< Open addressing: a name's number plus one, or 0.
    size_t slot_count;
} bw_lookup;

/// The number of `name`, which is added if it is new. BW_NOT_FOUND if memory ran out.
uint32_t bw_lookup_add(bw_lookup *lookup, const char *name);

/// The number of `name`, or BW_NOT_FOUND.
uint32_t bw_lookup_find(const bw_lookup *lookup, const char *name);

const char *bw_lookup_name(const bw_lookup *lookup, size_t number);

uint32_t bw_lookup_count(const bw_lookup *lookup);

void bw_lookup_free(bw_lookup *lookup);

/// A digest of `size` bytes, for hash tables.
uint64_t bw_digest_bytes(const void *bytes, size_t size);

#endif
