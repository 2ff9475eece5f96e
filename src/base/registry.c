// Creates, replaces and frees definitions.
#include "base/registry.h"

#include "base/storage/source.h"

#include <string.h>

void bw_registry_carve(bw_registry *registry, bw_arena *arena, bw_heap *heap,
                       const bw_definition_kind *kind, uint32_t capacity) {
    registry->heap = heap;
    registry->open_set = 0;
    registry->kind = kind;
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

static uint32_t *bucket_of(const bw_registry *registry, uint64_t key) {
    return &registry->buckets[(key >> 8) % (registry->ids.taken.capacity + 1)];
}

uint32_t bw_registry_next_keyed(const bw_registry *registry, uint64_t key, uint32_t after) {
    uint32_t entry = after == BW_NONE ? *bucket_of(registry, key) : registry->entries[after].chain;
    while (entry != BW_NONE && registry->entries[entry].key != key) {
        entry = registry->entries[entry].chain;
    }
    return entry;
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
    while (entry != BW_NONE && (registry->entries[entry].name == BW_NONE ||
                                strcmp(name_of(registry, entry), name) != 0)) {
        entry = registry->entries[entry].chain;
    }
    return entry;
}

static uint32_t first_named(const bw_registry *registry, const char *name) {
    return name != NULL ? next_named(registry, *bucket_of(registry, bw_hash_name(name)), name)
                        : BW_NONE;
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
    uint32_t *const bucket = bucket_of(registry, registry->entries[entry].key);
    registry->entries[entry].chain = *bucket;
    *bucket = entry;
}

static void unlink_entry(bw_registry *registry, uint32_t entry) {
    uint32_t *link = bucket_of(registry, registry->entries[entry].key);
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

/// Takes `size` bytes, followed by a copy of `text` and by `tail` bytes.
static uint32_t take_with_text(bw_heap *heap, bw_errors *errors, uint64_t size, const char *text,
                               uint64_t tail) {
    const uint64_t needed = size + text_size(text) + tail;
    const uint32_t offset = bw_heap_take(heap, needed);
    if (offset == BW_NONE) {
        bw_refuse_capacity(errors, "max_definition_bytes", heap->capacity, needed,
                           heap->capacity - heap->used);
        return BW_NONE;
    }
    memcpy(heap->bytes + offset + size, text, text_size(text));
    return offset;
}

static bw_handle find_or_add(bw_registry *registry, bw_errors *errors, const char *name,
                             uint64_t key) {
    const bw_handle found = find_replaced(registry, name);
    if (found.generation != 0 ||
        !bw_pool_check_room(&registry->ids, errors, registry->kind->capacity_name, 1)) {
        return found;
    }
    const uint32_t text =
        name != NULL ? take_with_text(registry->heap, errors, 0, name, 0) : BW_NONE;
    if (name != NULL && text == BW_NONE) {
        return found;
    }
    const uint32_t entry = bw_pool_take(&registry->ids);
    registry->entries[entry] = (bw_entry){key, 0, text, BW_NONE, BW_NONE, BW_NONE, false};
    link_first(registry, entry);
    return id_of(registry, entry);
}

bw_handle bw_registry_declare(bw_registry *registry, bw_errors *errors, const char *name) {
    const bw_handle id = find_or_add(registry, errors, name, bw_hash_name(name));
    if (id.generation != 0) {
        registry->entries[id.index].declared = true;
    }
    return id;
}

static uint32_t tail_size(const bw_revision *revision) {
    return revision->link_count * (uint32_t)sizeof(bw_def_link) + revision->source_size;
}

void bw_registry_release(bw_registry *registry, uint32_t version) {
    bw_revision *const revision = &registry->revisions[version];
    if (--revision->users == 0) {
        const uint32_t size =
            revision->size + text_size(bw_registry_name(registry, version)) + tail_size(revision);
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

/// Writes the links and the source of a def, or only measures them, and digests it.
static void describe(const bw_definition_kind *kind, const void *def, bw_writer *tail,
                     bw_revision *revision) {
    if (kind->digest != NULL) {
        revision->digest = tail->bytes != NULL ? kind->digest(def) : 0;
        return;
    }
    const bw_codec as_it_is = {.refer = NULL};
    bw_hash digest = {0};
    bw_source_digest(kind->table, def, &digest, tail);
    revision->digest = digest.state;
    revision->link_count = (uint32_t)(tail->used / sizeof(bw_def_link));
    bw_tagged_write(tail, &as_it_is, kind->table, def);
    revision->source_size = (uint32_t)(tail->used - revision->link_count * sizeof(bw_def_link));
}

static bw_identity nameless_identity(const bw_registry *registry, const bw_revision *revision,
                                     const unsigned char *links) {
    bw_hash key = {revision->digest};
    for (uint32_t i = 0; i < revision->link_count; i++) {
        const bw_def_link link = bw_link_at(links, i);
        if (bw_is_definition_id((bw_member_kind)link.kind)) {
            const bw_registry *const peer =
                registry->peers[bw_registry_index((bw_member_kind)link.kind)];
            bw_hash_word(&key, bw_registry_key(peer, (bw_handle){link.words[0], link.words[1]}));
        }
    }
    bw_identity identity = {.key = key.state << 1}; // That of a name is odd.
    for (uint32_t i = bw_registry_next_keyed(registry, identity.key, BW_NONE); i != BW_NONE;
         i = bw_registry_next_keyed(registry, identity.key, i)) {
        // The set that the open one is about to replace does not count.
        const bw_entry *const entry = &registry->entries[i];
        if (registry->open_set != 0 ? entry->staged != BW_NONE : entry->set == 0) {
            const uint32_t twin = entry->staged != BW_NONE ? entry->staged : entry->current;
            identity.twin = registry->revisions[twin].identity.twin + 1;
            break;
        }
    }
    return identity;
}

uint32_t bw_registry_create(bw_registry *registry, bw_errors *errors, const char *name,
                            const void *def, uint64_t size, bool staged) {
    if (!bw_pool_check_room(&registry->versions, errors, registry->kind->capacity_name, 1)) {
        return BW_NONE;
    }
    const char *const text = name != NULL ? name : "";
    bw_revision revision = {.size = (uint32_t)size, .users = 1};
    bw_writer tail = {NULL, 0};
    describe(registry->kind, def, &tail, &revision);
    revision.offset = take_with_text(registry->heap, errors, size, text, tail.used);
    if (revision.offset == BW_NONE) {
        return BW_NONE;
    }
    tail = (bw_writer){registry->heap->bytes + revision.offset + size + text_size(text), 0};
    describe(registry->kind, def, &tail, &revision);
    if (name != NULL) {
        revision.identity.key = bw_hash_name(name);
    } else {
        revision.identity = nameless_identity(registry, &revision, tail.bytes);
    }
    if (!registry->is_reviving) {
        revision.id = find_or_add(registry, errors, name, revision.identity.key);
    }
    if (!registry->is_reviving && revision.id.generation == 0) {
        bw_heap_release(registry->heap, revision.offset,
                        revision.size + text_size(text) + tail_size(&revision));
        return BW_NONE;
    }
    const uint32_t version = bw_pool_take(&registry->versions);
    if (!registry->is_reviving) {
        bw_entry *const entry = &registry->entries[revision.id.index];
        revision.identity.set = staged ? registry->open_set : entry->set;
        replace(registry, staged ? &entry->staged : &entry->current, version);
    }
    registry->revisions[version] = revision;
    return version;
}

static void remove_entry(bw_registry *registry, uint32_t index) {
    bw_entry *const entry = &registry->entries[index];
    replace(registry, &entry->current, BW_NONE);
    unlink_entry(registry, index);
    if (entry->name != BW_NONE) {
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
