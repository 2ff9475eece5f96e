// Finds and writes the definitions that a world's state uses.
#include "world/storage/catalog.h"

#include "base/sort.h"
#include "base/storage/source.h"
#include "world/storage/defs.h"
#include "world/storage/references.h"
#include "world/subsystems/subsystem.h"

/// Enough for the index of any version.
#define VERSION_BITS 24

static const bw_member listed_members[] = {
    BW_SAVED_AS(bw_listed, id, BW_HOLDS_BYTES),
    BW_SAVED(bw_listed, identity.set),
    BW_SAVED(bw_listed, identity.key),
    BW_SAVED(bw_listed, identity.twin),
    BW_SAVED(bw_listed, digest),
};
const bw_table bw_listed_table = BW_TABLE("a definition", bw_listed, listed_members);

static bw_handle id_in(bw_def_link link) {
    return (bw_handle){link.words[0], link.words[1]};
}

uint64_t bw_version_digest(const bw_world *world, const bw_registry *registry, uint32_t version,
                           const bw_group_map *groups) {
    const unsigned char *const links = bw_registry_links(registry, version);
    bw_hash hash = {registry->revisions[version].digest};
    for (uint32_t i = 0; i < registry->revisions[version].link_count; i++) {
        const bw_def_link link = bw_link_at(links, i);
        const bw_member_kind kind = (bw_member_kind)link.kind;
        uint64_t word = link.words[0];
        if (bw_is_definition_id(kind)) {
            word = bw_registry_key(registry->peers[bw_registry_index(kind)], id_in(link));
        } else if (kind == BW_HOLDS_PARAMETER_ID) {
            // An id that a def does not use has not been checked.
            const bw_names *const names = &world->parameters.names;
            word = word < names->count ? bw_hash_name(names->items[word].text) : 0;
        } else if (kind == BW_HOLDS_GROUPS && groups != NULL) {
            word = bw_groups_mapped(groups, link.words[0]);
        }
        bw_hash_word(&hash, word);
    }
    return hash.state;
}

static void number_versions(const bw_world *world, uint32_t in_flight) {
    for (size_t kind = 0; kind < BW_REGISTRY_COUNT; kind++) {
        const bw_registry *const registry = world->types.peers[kind];
        const bw_pool *const all = &registry->versions;
        for (uint32_t i = bw_pool_next(all, 0); i != BW_NONE; i = bw_pool_next(all, i + 1)) {
            world->storage.numbers[kind][i] = bw_version_is_in_flight(registry, i) ? in_flight : 0;
        }
    }
}

void bw_catalog_begin(const bw_world *world) {
    number_versions(world, 1);
}

void bw_catalog_clear(const bw_world *world) {
    number_versions(world, 0);
}

static void follow_links(const bw_world *world) {
    uint32_t *const *const numbers = world->storage.numbers;
    uint64_t *const stack = world->storage.order;
    size_t count = 0;
    for (uint64_t kind = 0; kind < BW_REGISTRY_COUNT; kind++) {
        const bw_pool *const all = &world->types.peers[kind]->versions;
        for (uint32_t i = bw_pool_next(all, 0); i != BW_NONE; i = bw_pool_next(all, i + 1)) {
            if (numbers[kind][i] != 0) {
                stack[count++] = kind << 32 | i;
            }
        }
    }
    while (count > 0) {
        const uint32_t from = (uint32_t)stack[--count];
        const bw_registry *const registry = world->types.peers[stack[count] >> 32];
        const unsigned char *const links = bw_registry_links(registry, from);
        for (uint32_t i = 0; i < registry->revisions[from].link_count; i++) {
            const bw_def_link link = bw_link_at(links, i);
            if (!bw_is_definition_id((bw_member_kind)link.kind)) {
                continue;
            }
            const uint64_t kind = bw_registry_index((bw_member_kind)link.kind);
            const uint32_t version = bw_registry_current(registry->peers[kind], id_in(link));
            if (version != BW_NONE && numbers[kind][version] == 0) {
                numbers[kind][version] = 1;
                stack[count++] = kind << 32 | version;
            }
        }
    }
}

/// Some bits that tell of a bullet type.
typedef uint32_t trait_fn(const bw_type *type);

/// The union of a trait over all types, or over those that are numbered.
static uint32_t union_of(const bw_world *world, trait_fn *trait, bool of_all) {
    const bw_pool *const all = &world->types.versions;
    const uint32_t *const numbers = world->storage.numbers[bw_registry_index(BW_HOLDS_TYPE)];
    uint32_t bits = 0;
    for (uint32_t i = bw_pool_next(all, 0); i != BW_NONE; i = bw_pool_next(all, i + 1)) {
        bits |= of_all || numbers[i] != 0 ? trait(bw_type_at(&world->types, i)) : 0;
    }
    return bits;
}

static uint32_t union_in_use(const bw_world *world, trait_fn *trait) {
    const uint32_t most = union_of(world, trait, true);
    if (most == 0) {
        return 0;
    }
    bw_catalog_begin(world);
    if (union_of(world, trait, false) == most) {
        return most;
    }
    // Measuring these sections finds what waiting shots and fields name.
    bw_saver saver = bw_saver_for(world, BW_FOR_SNAPSHOT);
    bw_emitters_subsystem.save(&saver);
    bw_fields_subsystem.save(&saver);
    follow_links(world);
    return union_of(world, trait, false);
}

static uint32_t reacts(const bw_type *type) {
    return type->reacts;
}

bool bw_catalog_may_react(const bw_world *world) {
    return union_in_use(world, reacts) != 0;
}

static uint32_t shootable_group(const bw_type *type) {
    return type->traits.shootable.group;
}

uint32_t bw_catalog_shootable_groups(const bw_world *world) {
    return union_in_use(world, shootable_group);
}

_Static_assert(BW_MAX_PARAMETERS <= 64, "each has a bit");

static uint64_t bits_at(const uint8_t *indices, uint32_t count) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        bits |= (uint64_t)1 << indices[i];
    }
    return bits;
}

/// Those of its formulas, but for looks, and of its variations and its phases' conditions.
static uint64_t parameters_of(const bw_world *world, const bw_registry *registry,
                              uint32_t version) {
    if (registry == &world->types) {
        const bw_type *const type = bw_type_at(registry, version);
        return bits_at(type->parameters, type->simulated_count);
    }
    if (registry == &world->patterns) {
        const bw_pattern *const pattern = bw_registry_data(registry, version);
        return bits_at(pattern->parameters, pattern->parameter_count);
    }
    if (registry != &world->emitter_types) {
        return 0;
    }
    const bw_emitter_type *const type = bw_emitter_type_at(registry, version);
    uint64_t bits = type->parameters;
    for (uint32_t i = 0; i < type->def.phase_count; i++) {
        const bw_phase *const phase = &type->phases[i];
        bits |= phase->until != BW_UNTIL_NONE ? (uint64_t)1 << phase->parameter.index : 0;
    }
    return bits;
}

uint64_t bw_catalog_parameters(const bw_world *world) {
    uint64_t bits = 0;
    follow_links(world);
    for (size_t kind = 0; kind < BW_REGISTRY_COUNT; kind++) {
        const bw_registry *const registry = world->types.peers[kind];
        const bw_pool *const all = &registry->versions;
        for (uint32_t i = bw_pool_next(all, 0); i != BW_NONE; i = bw_pool_next(all, i + 1)) {
            bits |= world->storage.numbers[kind][i] != 0 ? parameters_of(world, registry, i) : 0;
        }
    }
    return bits;
}

/// Puts the numbered versions of a kind into `order`.
static bw_matches sort_kind(const bw_world *world, size_t kind) {
    const bw_storage *const storage = &world->storage;
    const bw_registry *const registry = world->types.peers[kind];
    const bw_pool *const all = &registry->versions;
    const bw_pool *const ids = &registry->ids;
    bw_matches listed = {.count = 0};
    for (uint32_t i = bw_pool_next(all, 0); i != BW_NONE; i = bw_pool_next(all, i + 1)) {
        if (!bw_version_is_current(registry, i)) {
            storage->order[listed.count++] = bw_registry_age_rank(registry, i) << VERSION_BITS | i;
        }
    }
    listed.replaced = listed.count;
    if (listed.replaced > 1) {
        bw_sort(storage->order, storage->spare, listed.replaced);
    }
    for (uint32_t i = 0; i < listed.replaced; i++) {
        storage->order[i] %= 1u << VERSION_BITS;
    }
    for (uint32_t i = bw_pool_next(ids, 0); i != BW_NONE; i = bw_pool_next(ids, i + 1)) {
        if (storage->numbers[kind][registry->entries[i].current] != 0) {
            storage->order[listed.count++] = registry->entries[i].current;
        }
    }
    return listed;
}

void bw_catalog_close(const bw_world *world) {
    follow_links(world);
    for (size_t kind = 0; kind < BW_REGISTRY_COUNT; kind++) {
        for (uint32_t i = sort_kind(world, kind).count; i > 0; i--) {
            world->storage.numbers[kind][(uint32_t)world->storage.order[i - 1]] = i;
        }
    }
}

static void save_version(bw_saver *saver, const bw_registry *registry, uint32_t version) {
    const bw_revision *const revision = &registry->revisions[version];
    const char *const name = bw_registry_name(registry, version);
    const bw_listed listed = {revision->id, revision->identity,
                              bw_version_digest(saver->world, registry, version, NULL)};
    bw_save_item(saver, &bw_listed_table, &listed);
    bw_write_blob(&saver->writer, name, strlen(name));
    if (saver->purpose == BW_FOR_SAVE) {
        const uint64_t blob = bw_blob_begin(&saver->writer);
        if (bw_version_is_in_flight(registry, version)) {
            bw_def_write(&saver->writer, registry, version);
        }
        bw_blob_end(&saver->writer, blob);
    }
}

void bw_catalog_save(bw_saver *saver) {
    const bw_world *const world = saver->world;
    for (size_t kind = 0; kind < BW_REGISTRY_COUNT; kind++) {
        const bw_matches listed = sort_kind(world, kind);
        bw_save_word(saver, listed.count);
        bw_save_word(saver, listed.replaced);
        for (uint32_t i = 0; i < listed.count; i++) {
            save_version(saver, world->types.peers[kind], (uint32_t)world->storage.order[i]);
        }
    }
}
