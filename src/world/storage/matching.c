// Matches listed definitions by name, or else by content, and revives those that a save carries.
#include "world/storage/matching.h"

#include "base/storage/report.h"
#include "world/storage/catalog.h"
#include "world/storage/defs.h"
#include "world/storage/references.h"

/// A definition of a catalog, and the registry that it is looked for in.
typedef struct wanted {
    bw_listed listed;
    char name[BW_MAX_NAME + 1];
    bw_reader def;
    bool is_current;
    uint32_t kind;
    bw_registry *registry;
    const bw_world *world;
} wanted;

void bw_describe_definition(char *text, size_t size, const bw_registry *registry, const char *name,
                            bw_handle id) {
    if (name[0] != '\0') {
        (void)snprintf(text, size, "%s \"%s\"", registry->kind->noun, name);
    } else {
        (void)snprintf(text, size, "nameless %s {%u, %u}", registry->kind->noun, id.index,
                       id.generation);
    }
}

static bool read_wanted(bw_loader *loader, uint32_t kind, wanted *it) {
    bw_reader name;
    it->kind = kind;
    it->registry = bw_world_registry(loader->world, kind);
    it->world = loader->world;
    it->def = (bw_reader){.at = NULL};
    return bw_check_item(loader, &bw_listed_table, &it->listed) &&
           bw_read_blob(&loader->reader, &name) && bw_blob_to_name(name, it->name) &&
           (loader->purpose != BW_FOR_SAVE || bw_read_blob(&loader->reader, &it->def));
}

static bool is_alike(const wanted *it, uint32_t version) {
    return it->registry->revisions[version].identity.key == it->listed.identity.key &&
           bw_version_digest(it->world, it->registry, version, &it->world->storage.saved_groups) ==
               it->listed.digest;
}

static bool has_set(const bw_world *world, uint64_t set) {
    for (size_t kind = 0; kind < BW_REGISTRY_COUNT; kind++) {
        const bw_registry *const registry = world->types.peers[kind];
        const bw_pool *const ids = &registry->ids;
        for (uint32_t i = bw_pool_next(ids, 0); i != BW_NONE; i = bw_pool_next(ids, i + 1)) {
            if (registry->entries[i].set == set) {
                return true;
            }
        }
    }
    return false;
}

/// Another set's definition stands in only if its own set is missing, as when a file has moved.
static uint32_t find_named(const wanted *it) {
    const uint64_t set = it->listed.identity.set;
    bw_handle id = bw_registry_find_in(it->registry, set, it->name);
    if (id.generation == 0 && (set == 0 || !has_set(it->world, set))) {
        id = bw_registry_find(it->registry, it->name);
    }
    return bw_registry_current(it->registry, id);
}

/// Of the nameless definitions that are alike, the one of the same set and place among its twins
/// is best.
static uint32_t likeness(const wanted *it, uint32_t version) {
    const bw_identity own = it->registry->revisions[version].identity;
    return is_alike(it, version) ? 1u + (own.set == it->listed.identity.set ? 2u : 0u) +
                                       (own.twin == it->listed.identity.twin ? 1u : 0u)
                                 : 0u;
}

static uint32_t find_nameless(const wanted *it) {
    const bw_registry *const registry = it->registry;
    const uint64_t key = it->listed.identity.key;
    uint32_t best = bw_registry_current(registry, it->listed.id);
    uint32_t most = best != BW_NONE ? likeness(it, best) : 0;
    for (uint32_t i = bw_registry_next_keyed(registry, key, BW_NONE); most < 4 && i != BW_NONE;
         i = bw_registry_next_keyed(registry, key, i)) {
        const uint32_t own = likeness(it, registry->entries[i].current);
        best = own > most ? registry->entries[i].current : best;
        most = bw_max_u32(own, most);
    }
    return most > 0 ? best : BW_NONE;
}

/// The oldest replaced version that is alike and has been matched as often as `claims` says.
static uint32_t find_replaced_version(const wanted *it, uint32_t claims) {
    const bw_pool *const all = &it->registry->versions;
    uint32_t best = BW_NONE;
    for (uint32_t i = bw_pool_next(all, 0); i != BW_NONE; i = bw_pool_next(all, i + 1)) {
        if (it->world->storage.numbers[it->kind][i] == claims &&
            !bw_version_is_current(it->registry, i) &&
            it->registry->revisions[i].identity.set == it->listed.identity.set && is_alike(it, i) &&
            (best == BW_NONE ||
             bw_registry_age_rank(it->registry, i) < bw_registry_age_rank(it->registry, best))) {
            best = i;
        }
    }
    return best;
}

/// A version that flies as the listed one did, or BW_NONE.
static uint32_t find_version(const wanted *it, uint32_t current) {
    const uint32_t alike = current != BW_NONE && is_alike(it, current) ? current : BW_NONE;
    if (it->is_current) {
        return alike;
    }
    const uint32_t unclaimed = find_replaced_version(it, 0);
    return unclaimed != BW_NONE ? unclaimed
           : alike != BW_NONE   ? alike
                                : find_replaced_version(it, 1);
}

/// A stale id of its own, for a definition that has gone.
static bw_handle make_stale_id(bw_pool *ids) {
    const uint32_t gap = bw_index_set_next_gap(&ids->taken, 0);
    ids->last_generation = bw_next_generation(ids->last_generation);
    return (bw_handle){gap != BW_NONE ? gap : 0, ids->last_generation};
}

/// Refuses a snapshot whose definition the world lacks, or tells the host that loads a save.
static bool tell_missing(bw_loader *loader, const wanted *it, bool has_name) {
    char what[BW_DESCRIPTION_SIZE];
    bw_describe_definition(what, sizeof what, it->registry, it->name, it->listed.id);
    if (loader->purpose != BW_FOR_SAVE) {
        bw_refuse(loader->reader.errors, BW_ERROR_DATA, "snapshot uses %s%s, which %s",
                  it->is_current ? "" : "a replaced version of ", what,
                  it->is_current && has_name ? "is different in this world"
                                             : "this world does not have");
    } else if (it->is_current) {
        bw_report_add(&loader->world->storage.report, what, !has_name);
    }
    return loader->purpose == BW_FOR_SAVE;
}

static bool match_one(bw_loader *loader, const wanted *it, bw_matches *matches) {
    const uint32_t current = it->name[0] != '\0' ? find_named(it) : find_nameless(it);
    bw_match match = {.saved = it->listed.id, .version = find_version(it, current)};
    if (match.version != BW_NONE) {
        loader->world->storage.numbers[it->kind][match.version] = 1;
    } else if (!tell_missing(loader, it, current != BW_NONE)) {
        return false;
    }
    match.id = bw_registry_id(it->registry, match.version != BW_NONE ? match.version : current);
    if (match.id.generation == 0) {
        const bw_match *const older = bw_match_of(matches, match.saved);
        match.id = older != NULL ? older->id : make_stale_id(&it->registry->ids);
    }
    matches->items[matches->count++] = match;
    return true;
}

static bool match_kind(bw_loader *loader, uint32_t kind) {
    bw_matches *const matches = &loader->world->storage.matches[kind];
    const bw_registry *const registry = bw_world_registry(loader->world, kind);
    const bw_pool *const all = &registry->versions;
    for (uint32_t i = bw_pool_next(all, 0); i != BW_NONE; i = bw_pool_next(all, i + 1)) {
        loader->world->storage.numbers[kind][i] = 0;
    }
    uint32_t count = 0;
    bool good = bw_read(&loader->reader, &count, sizeof count) &&
                bw_read(&loader->reader, &matches->replaced, sizeof matches->replaced) &&
                (count <= matches->capacity ||
                 bw_check_room(loader, registry->kind->capacity_name, count, all->taken.capacity));
    for (uint32_t i = 0; good && i < count; i++) {
        wanted it = {.is_current = i >= matches->replaced};
        good = read_wanted(loader, kind, &it) && match_one(loader, &it, matches);
    }
    return good;
}

/// What a def that is being read points to. It lies in the heap, each piece behind a link.
typedef struct pieces {
    bw_heap *heap;
    bw_errors *errors;
    uint32_t last, last_size;
} pieces;

static void *take_piece(void *context, uint64_t size) {
    pieces *const all = context;
    const uint32_t offset = bw_heap_take(all->heap, BW_HEAP_UNIT + size);
    if (offset == BW_NONE) {
        bw_refuse_capacity(all->errors, "max_definition_bytes", all->heap->capacity, size,
                           all->heap->capacity - all->heap->used);
        return NULL;
    }
    const uint32_t link[] = {all->last, all->last_size};
    memcpy(all->heap->bytes + offset, link, sizeof link);
    all->last = offset;
    all->last_size = (uint32_t)(BW_HEAP_UNIT + size);
    return all->heap->bytes + offset + BW_HEAP_UNIT;
}

static void free_pieces(pieces *all) {
    while (all->last != BW_NONE) {
        const pieces old = *all;
        all->last = bw_word_at(old.heap->bytes + old.last, 0);
        all->last_size = bw_word_at(old.heap->bytes + old.last, 1);
        bw_heap_release(old.heap, old.last, old.last_size);
    }
}

static void set_reviving(bw_world *world, bool is_reviving) {
    for (size_t kind = 0; kind < BW_REGISTRY_COUNT; kind++) {
        bw_world_registry(world, kind)->is_reviving = is_reviving;
    }
}

static bool revive(bw_loader *loader, wanted *it, bw_match *match) {
    bw_errors why = {.call = NULL};
    pieces taken = {&loader->world->heap, &why, BW_NONE, 0};
    const bw_codec codec = {loader->codec.refer, loader->world, take_piece, &taken};
    bw_any_def def;
    memset(&def, 0, sizeof def);
    it->def.errors = &why;
    if (bw_tagged_read(&it->def, &codec, it->registry->kind->table, &def)) {
        set_reviving(loader->world, true);
        match->version = bw_def_create(loader->world, &why, it->kind,
                                       it->name[0] != '\0' ? it->name : NULL, &def);
        set_reviving(loader->world, false);
    }
    free_pieces(&taken);
    match->is_revived = match->version != BW_NONE;
    if (match->is_revived) {
        it->registry->revisions[match->version].id = match->id;
        it->registry->revisions[match->version].identity = it->listed.identity;
        it->registry->revisions[match->version].is_revived = true;
    } else {
        char what[BW_DESCRIPTION_SIZE];
        bw_describe_definition(what, sizeof what, it->registry, it->name, it->listed.id);
        bw_refuse(loader->reader.errors,
                  why.last.code == BW_ERROR_CAPACITY ? BW_ERROR_CAPACITY : BW_ERROR_DATA,
                  "the save's own %s: %s", what, why.last.message);
    }
    return match->is_revived;
}

/// A def may refer to any that are listed, so this waits until all have their ids.
static bool revive_kind(bw_loader *loader, uint32_t kind) {
    const bw_matches *const matches = &loader->world->storage.matches[kind];
    loader->reader.at += 2 * sizeof(uint32_t);
    for (uint32_t i = 0; i < matches->count; i++) {
        bw_match *const match = &matches->items[i];
        wanted it;
        if (!read_wanted(loader, kind, &it) ||
            (match->version == BW_NONE && bw_left(&it.def) > 0 && !revive(loader, &it, match))) {
            return false;
        }
    }
    return true;
}

bool bw_catalog_match(bw_loader *loader) {
    bw_loader again = *loader;
    bool good = true;
    for (uint32_t kind = 0; good && kind < BW_REGISTRY_COUNT; kind++) {
        good = match_kind(loader, kind);
    }
    for (uint32_t kind = 0; good && loader->purpose == BW_FOR_SAVE && kind < BW_REGISTRY_COUNT;
         kind++) {
        good = revive_kind(&again, kind);
    }
    return good;
}

void bw_matches_release(bw_world *world) {
    for (size_t kind = 0; kind < BW_REGISTRY_COUNT; kind++) {
        bw_matches *const matches = &world->storage.matches[kind];
        for (; matches->count > 0; matches->count--) {
            if (matches->items[matches->count - 1].is_revived) {
                bw_registry_release(bw_world_registry(world, kind),
                                    matches->items[matches->count - 1].version);
            }
        }
    }
}
