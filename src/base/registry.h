// The definitions of one kind: their names, their versions and the sets that they belong to.
//
// An id names an entry, which points to its current version. What is in flight holds a version,
// which lives until its last user ends. Versions refer to other definitions only by id, so counts
// of users never form a cycle. A version's data holds no pointers.
//
// Each set has its own entry for a name. A bucket lists the entry that was committed last first.
//
// Other worlds know a definition by its identity, since its id depends on the order of loading.
#ifndef BW_BASE_REGISTRY_H
#define BW_BASE_REGISTRY_H

#include "base/heap.h"
#include "base/pool.h"

#include <string.h>

/// Bullet types, patterns, emitter types and meshes, in that order.
#define BW_REGISTRY_COUNT 4

/// The two words of any definition's id.
typedef struct bw_handle {
    uint32_t index, generation;
} bw_handle;

#define BW_HANDLE(id) ((bw_handle){(id).index, (id).generation})

typedef struct bw_identity {
    uint64_t set; ///< The hash of its set's name, or 0.
    /// The hash of its name. With no name, a digest of its def and of the keys that this refers to.
    uint64_t key;
    uint32_t twin; ///< How many of its set had that key before it.
} bw_identity;

typedef struct bw_entry {
    uint64_t key;     ///< As in its identity.
    uint64_t set;     ///< The hash of its set's name, or 0.
    uint32_t name;    ///< An offset in the heap, or BW_NONE.
    uint32_t chain;   ///< The next entry of its bucket.
    uint32_t current; ///< A version, or BW_NONE if it is new in the open set.
    uint32_t staged;  ///< The version that the open set will make current, or BW_NONE.
    bool declared;    ///< Whether the open set has promised to create it.
} bw_entry;

typedef struct bw_revision {
    bw_handle id;
    uint32_t offset; ///< Of its data in the heap. Its name, its links and its source follow that.
    uint32_t size;
    uint32_t users; ///< Its entry is one.
    uint32_t link_count, source_size;
    uint64_t digest; ///< See storage/source.h.
    bw_identity identity;
    bool is_revived; ///< It is from a save, and so older than any that is not.
} bw_revision;

typedef struct bw_definition_kind {
    const char *noun, *capacity_name;
    const struct bw_table *table; ///< Of its def.
    /// If set, this digests a def, and versions keep no source: their data is as good.
    uint64_t (*digest)(const void *def);
} bw_definition_kind;

typedef struct bw_registry {
    bw_heap *heap;
    const bw_definition_kind *kind;
    const struct bw_registry *peers[BW_REGISTRY_COUNT]; ///< Of every kind.
    /// A save's version is being made again. It gets no entry, and may refer to what has gone.
    bool is_reviving;
    uint64_t open_set; ///< The hash of the name of the set that is being defined, or 0.
    bw_pool ids;
    bw_entry *entries;
    uint32_t *buckets;
    bw_pool versions;
    bw_revision *revisions;
} bw_registry;

void bw_registry_carve(bw_registry *registry, bw_arena *arena, bw_heap *heap,
                       const bw_definition_kind *kind, uint32_t capacity);

/// A nonzero digest of a name.
uint64_t bw_hash_name(const char *name);

/// The id of `name`, which may be null, or a null id. Of several sets' it is the open set's, or
/// else the one that was committed last.
bw_handle bw_registry_find(const bw_registry *registry, const char *name);

/// The id that `name`, which may be null, has in `set`; or a null id.
bw_handle bw_registry_find_in(const bw_registry *registry, uint64_t set, const char *name);

/// Opens `set`, to which all that is declared or staged will belong.
static inline void bw_registry_begin(bw_registry *registry, uint64_t set) {
    registry->open_set = set;
}

/// The id that `name` has in the open set, or will have once that creates it. Null if refused.
bw_handle bw_registry_declare(bw_registry *registry, bw_errors *errors, const char *name);

/// Makes a version of a checked def, with `size` zeroed bytes for the caller to fill, or returns
/// BW_NONE. It replaces the current version of `name` at once, or if `staged`, when the open set is
/// committed.
uint32_t bw_registry_create(bw_registry *registry, bw_errors *errors, const char *name,
                            const void *def, uint64_t size, bool staged);

/// The next entry with a key after the entry `after`, or the first if that is BW_NONE; or BW_NONE.
uint32_t bw_registry_next_keyed(const bw_registry *registry, uint64_t key, uint32_t after);

/// Checks that the open set has created all that it declared.
bool bw_registry_check_complete(const bw_registry *registry, bw_errors *errors);

/// Makes the staged versions current and members of `set`, whose other members are removed.
/// Returns how many were removed.
uint32_t bw_registry_commit(bw_registry *registry, uint64_t set);

/// Drops the staged versions, and the entries that were new.
void bw_registry_cancel(bw_registry *registry);

/// Ends one use of a version, which is freed if that was the last.
void bw_registry_release(bw_registry *registry, uint32_t version);

static inline void bw_registry_hold(bw_registry *registry, uint32_t version) {
    registry->revisions[version].users++;
}

/// The current version of an id, or BW_NONE.
BW_INLINE uint32_t bw_registry_current(const bw_registry *registry, bw_handle id) {
    return bw_pool_has(&registry->ids, id.index, id.generation)
               ? registry->entries[id.index].current
               : BW_NONE;
}

/// As bw_registry_current, but refuses a stale id that the host passed as `name`.
static inline uint32_t bw_registry_require(const bw_registry *registry, bw_errors *errors,
                                           const char *name, bw_handle id) {
    const uint32_t version = bw_registry_current(registry, id);
    if (version == BW_NONE) {
        bw_refuse_id(errors, name, id.index, id.generation);
    }
    return version;
}

/// Checks an id that another definition refers to, which may so far be only declared.
static inline bool bw_registry_check_reference(const bw_registry *registry, bw_errors *errors,
                                               const char *name, bw_handle id) {
    return registry->is_reviving ||
           bw_pool_check_id(&registry->ids, errors, name, id.index, id.generation);
}

BW_INLINE void *bw_registry_data(const bw_registry *registry, uint32_t version) {
    return registry->heap->bytes + registry->revisions[version].offset;
}

/// The id of a version; null for BW_NONE.
BW_INLINE bw_handle bw_registry_id(const bw_registry *registry, uint32_t version) {
    return version == BW_NONE ? (bw_handle){0, 0} : registry->revisions[version].id;
}

/// Puts versions in order of age, the oldest lowest. It is below 2^33.
static inline uint64_t bw_registry_age_rank(const bw_registry *registry, uint32_t version) {
    return (uint64_t)!registry->revisions[version].is_revived << 32 |
           registry->versions.generations[version];
}

/// A version's name, which is empty if it has none.
static inline const char *bw_registry_name(const bw_registry *registry, uint32_t version) {
    return (const char *)bw_registry_data(registry, version) + registry->revisions[version].size;
}

/// A version's links, at any alignment. Its source follows them.
static inline const unsigned char *bw_registry_links(const bw_registry *registry,
                                                     uint32_t version) {
    const char *const name = bw_registry_name(registry, version);
    return (const unsigned char *)name + strlen(name) + 1;
}

/// The key of an id, or 0 if that is stale.
static inline uint64_t bw_registry_key(const bw_registry *registry, bw_handle id) {
    return bw_pool_has(&registry->ids, id.index, id.generation) ? registry->entries[id.index].key
                                                                : 0;
}

#endif
