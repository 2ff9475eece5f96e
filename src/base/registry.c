// Creates, replaces and frees definitions.
#include "base/registry.h"

#include "base/hash.h"

#include <string.h>

void bw_registry_carve(bw_registry *registry, bw_arena *arena, bw_heap *heap,
                       const char *capacity_name, uint32_t capacity) {
    registry->heap = heap;
    registry->open_set = 0;
    registry->capacity_name = capacity_name;
    bw_pool_carve(&registry->ids, arena, capacity);
    bw_pool_carve(&registry->versions, arena, capacity);
    registry->entries = bw_arena_take(arena, capacity, sizeof(bw_entry));
    registry->revisions = bw_arena_take(arena, capacity, sizeof(bw_revision));
    registry->buckets = bw_arena_take(arena, capacity + 1, sizeof(uint32_t));
    if (registry->buckets != NULL) {
        memset(registry->buckets, 0xFF, (capacity + 1) * sizeof(uint32_t));
    }
}

uint64_t bw_hash_name(const char *name) {
    bw_hash hash = {0};
    bw_hash_bytes(&hash, name, strlen(name));
    return hash.state << 1 | 1u;
}

static uint32_t *bucket_of(const bw_registry *registry, const char *name) {
    return &registry->buckets[(bw_hash_name(name) >> 8) % (registry->ids.taken.capacity + 1)];
}

static const char *name_of(const bw_registry *registry, uint32_t entry) {
    const uint32_t offset = registry->entries[entry].name;
    return offset == BW_NONE ? "" : (const char *)registry->heap->bytes + offset;
}

static uint32_t text_size(const char *text) {
    return (uint32_t)strlen(text) + 1;
}

/// The first entry called `name` from `entry` on along its bucket, or BW_NONE.
static uint32_t next_named(const bw_registry *registry, uint32_t entry, const char *name) {
    while (entry != BW_NONE && strcmp(name_of(registry, entry), name) != 0) {
        entry = registry->entries[entry].chain;
    }
    return entry;
}

static uint32_t first_named(const bw_registry *registry, const char *name) {
    return name != NULL ? next_named(registry, *bucket_of(registry, name), name) : BW_NONE;
}

static bw_handle id_of(const bw_registry *registry, uint32_t entry) {
    return entry == BW_NONE ? (bw_handle){0, 0}
                            : (bw_handle){entry, registry->ids.generations[entry]};
}

/// An entry that the open set has declared or staged counts as its own already.
static uint64_t set_of(const bw_registry *registry, const bw_entry *entry) {
    return entry->declared || entry->staged != BW_NONE ? registry->open_set : entry->set;
}

bw_handle bw_registry_find_in(const bw_registry *registry, uint64_t set, const char *name) {
    uint32_t entry = first_named(registry, name);
    while (entry != BW_NONE && set_of(registry, &registry->entries[entry]) != set) {
        entry = next_named(registry, registry->entries[entry].chain, name);
    }
    return id_of(registry, entry);
}

bw_handle bw_registry_find(const bw_registry *registry, const char *name) {
    const bw_handle own = bw_registry_find_in(registry, registry->open_set, name);
    return own.generation != 0 ? own : id_of(registry, first_named(registry, name));
}

static void link_first(bw_registry *registry, uint32_t entry) {
    uint32_t *const bucket = bucket_of(registry, name_of(registry, entry));
    registry->entries[entry].chain = *bucket;
    *bucket = entry;
}

static void unlink_entry(bw_registry *registry, uint32_t entry) {
    uint32_t *link = bucket_of(registry, name_of(registry, entry));
    while (*link != entry) {
        link = &registry->entries[*link].chain;
    }
    *link = registry->entries[entry].chain;
}

/// The entry that a new definition called `name` replaces. A set replaces its own, or one that is
/// in no set, but never another set's.
static bw_handle find_replaced(const bw_registry *registry, const char *name) {
    if (registry->open_set == 0) {
        return bw_registry_find(registry, name);
    }
    const bw_handle own = bw_registry_find_in(registry, registry->open_set, name);
    return own.generation != 0 ? own : bw_registry_find_in(registry, 0, name);
}

/// Takes `size` bytes followed by a copy of `text`.
static uint32_t take_with_text(bw_heap *heap, bw_errors *errors, uint64_t size, const char *text) {
    const uint32_t offset = bw_heap_take(heap, size + text_size(text));
    if (offset == BW_NONE) {
        bw_refuse_capacity(errors, "max_definition_bytes", heap->capacity, size + text_size(text),
                           heap->capacity - heap->used);
        return BW_NONE;
    }
    memcpy(heap->bytes + offset + size, text, text_size(text));
    return offset;
}

static bw_handle find_or_add(bw_registry *registry, bw_errors *errors, const char *name) {
    const bw_handle found = find_replaced(registry, name);
    if (found.generation != 0 ||
        !bw_pool_check_room(&registry->ids, errors, registry->capacity_name, 1)) {
        return found;
    }
    const uint32_t text = name != NULL ? take_with_text(registry->heap, errors, 0, name) : BW_NONE;
    if (name != NULL && text == BW_NONE) {
        return found;
    }
    const uint32_t entry = bw_pool_take(&registry->ids);
    registry->entries[entry] = (bw_entry){0, text, BW_NONE, BW_NONE, BW_NONE, false};
    if (name != NULL) {
        link_first(registry, entry);
    }
    return id_of(registry, entry);
}

bw_handle bw_registry_declare(bw_registry *registry, bw_errors *errors, const char *name) {
    const bw_handle id = find_or_add(registry, errors, name);
    if (id.generation != 0) {
        registry->entries[id.index].declared = true;
    }
    return id;
}

void bw_registry_release(bw_registry *registry, uint32_t version) {
    bw_revision *const revision = &registry->revisions[version];
    if (--revision->users == 0) {
        const uint32_t size = revision->size + text_size(bw_registry_name(registry, version));
        bw_heap_release(registry->heap, revision->offset, size);
        bw_pool_release(&registry->versions, version);
    }
}

static void replace(bw_registry *registry, uint32_t *holder, uint32_t version) {
    if (*holder != BW_NONE) {
        bw_registry_release(registry, *holder);
    }
    *holder = version;
}

uint32_t bw_registry_create(bw_registry *registry, bw_errors *errors, const char *name,
                            uint64_t size, bool staged) {
    if (!bw_pool_check_room(&registry->versions, errors, registry->capacity_name, 1)) {
        return BW_NONE;
    }
    const char *const text = name != NULL ? name : "";
    const uint32_t offset = take_with_text(registry->heap, errors, size, text);
    if (offset == BW_NONE) {
        return BW_NONE;
    }
    const bw_handle id = find_or_add(registry, errors, name);
    if (id.generation == 0) {
        bw_heap_release(registry->heap, offset, (uint32_t)size + text_size(text));
        return BW_NONE;
    }
    const uint32_t version = bw_pool_take(&registry->versions);
    registry->revisions[version] = (bw_revision){id, offset, (uint32_t)size, 1, 0};
    bw_entry *const entry = &registry->entries[id.index];
    replace(registry, staged ? &entry->staged : &entry->current, version);
    return version;
}

static void remove_entry(bw_registry *registry, uint32_t index) {
    bw_entry *const entry = &registry->entries[index];
    replace(registry, &entry->current, BW_NONE);
    if (entry->name != BW_NONE) {
        unlink_entry(registry, index);
        bw_heap_release(registry->heap, entry->name, text_size(name_of(registry, index)));
    }
    bw_pool_release(&registry->ids, index);
}

bool bw_registry_check_complete(const bw_registry *registry, bw_errors *errors) {
    const bw_pool *const ids = &registry->ids;
    for (uint32_t i = bw_pool_next(ids, 0); i != BW_NONE; i = bw_pool_next(ids, i + 1)) {
        const bw_entry *const entry = &registry->entries[i];
        if (entry->current == BW_NONE && entry->staged == BW_NONE) {
            bw_refuse(errors, BW_ERROR_ARGUMENT, "\"%s\" was declared but never created",
                      name_of(registry, i));
            return false;
        }
    }
    return true;
}

uint32_t bw_registry_commit(bw_registry *registry, uint64_t set) {
    const bw_pool *const ids = &registry->ids;
    uint32_t removed = 0;
    for (uint32_t i = bw_pool_next(ids, 0); i != BW_NONE; i = bw_pool_next(ids, i + 1)) {
        bw_entry *const entry = &registry->entries[i];
        if (entry->staged != BW_NONE) {
            replace(registry, &entry->current, entry->staged);
            entry->staged = BW_NONE;
            entry->set = set;
            if (entry->name != BW_NONE) {
                unlink_entry(registry, i);
                link_first(registry, i);
            }
        } else if (entry->set == set && !entry->declared) {
            remove_entry(registry, i);
            removed++;
        }
        entry->declared = false;
    }
    registry->open_set = 0;
    return removed;
}

void bw_registry_cancel(bw_registry *registry) {
    const bw_pool *const ids = &registry->ids;
    for (uint32_t i = bw_pool_next(ids, 0); i != BW_NONE; i = bw_pool_next(ids, i + 1)) {
        bw_entry *const entry = &registry->entries[i];
        replace(registry, &entry->staged, BW_NONE);
        entry->declared = false;
        if (entry->current == BW_NONE) {
            remove_entry(registry, i);
        }
    }
    registry->open_set = 0;
}
