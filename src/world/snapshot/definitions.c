// Digests definitions, and keeps their versions alive through a restore.
#include "world/snapshot/definitions.h"

#include "attacks/emitter_type.h"
#include "base/hash.h"

enum { KINDS = 4 };

/// The definitions of one kind, and how to digest a version. Pointers, whose width varies, and the
/// host's user data, which may be a pointer, stay out.
typedef struct kind {
    const bw_registry *registry;
    void (*digest)(bw_hash *hash, const void *data, uint32_t size);
    const char *noun;
} kind;

typedef struct saved_version {
    uint64_t digest;
    uint32_t version;
    uint32_t unused;
} saved_version;

static void digest_between(bw_hash *hash, const void *first, const void *end) {
    bw_hash_bytes(hash, first, (size_t)((const char *)end - (const char *)first));
}

static void digest_type(bw_hash *hash, const void *data, uint32_t size) {
    const bw_type *const type = data;
    digest_between(hash, &type->def.lifetime, type->def.reserved);
    digest_between(hash, type->children, (const char *)data + size);
}

static void digest_pattern(bw_hash *hash, const void *data, uint32_t size) {
    bw_hash_bytes(hash, data, size); // Its padding is zero, since it is filled field by field.
}

static void digest_emitter_type(bw_hash *hash, const void *data, uint32_t size) {
    const bw_emitter_type *const type = data;
    digest_between(hash, &type->def.phase_count, type->def.reserved);
    digest_between(hash, &type->load, (const char *)data + size);
}

static void digest_mesh(bw_hash *hash, const void *data, uint32_t size) {
    digest_between(hash, bw_mesh_triangles(data), (const char *)data + size);
}

static kind kind_at(const bw_world *world, int i) {
    const kind kinds[KINDS] = {{&world->types, digest_type, "a bullet type"},
                               {&world->patterns, digest_pattern, "a pattern"},
                               {&world->emitter_types, digest_emitter_type, "an emitter type"},
                               {&world->meshes, digest_mesh, "a mesh"}};
    return kinds[i];
}

/// A version never changes, so its digest is worked out once.
static uint64_t digest_of(const kind *of, uint32_t version) {
    bw_revision *const revision = &of->registry->revisions[version];
    if (revision->digest == 0) {
        bw_hash hash = {0};
        bw_hash_pair(&hash, revision->id.index, revision->id.generation);
        of->digest(&hash, bw_registry_data(of->registry, version), revision->size);
        revision->digest = hash.state != 0 ? hash.state : 1;
    }
    return revision->digest;
}

uint64_t bw_definitions_digest(const bw_world *world) {
    bw_hash hash = {0};
    for (int k = 0; k < KINDS; k++) {
        const kind of = kind_at(world, k);
        const bw_pool *const ids = &of.registry->ids;
        bw_hash_word(&hash, ids->taken.count);
        for (uint32_t i = bw_pool_next(ids, 0); i != BW_NONE; i = bw_pool_next(ids, i + 1)) {
            bw_hash_word(&hash, digest_of(&of, of.registry->entries[i].current));
        }
    }
    const bw_parameters *const parameters = &world->parameters;
    for (uint32_t i = 0; i < parameters->names.count; i++) {
        bw_hash_word(&hash, bw_hash_name(parameters->names.items[i].text));
        bw_hash_word(&hash, parameters->generations[i]);
    }
    return hash.state;
}

void bw_retired_save(bw_writer *writer, const bw_world *world) {
    for (int k = 0; k < KINDS; k++) {
        const kind of = kind_at(world, k);
        const bw_pool *const all = &of.registry->versions;
        bw_write_word(writer, all->taken.count - of.registry->ids.taken.count);
        for (uint32_t i = bw_pool_next(all, 0); i != BW_NONE; i = bw_pool_next(all, i + 1)) {
            if ((bw_reference_to(of.registry, i) & BW_RETIRED) != 0) {
                const saved_version saved = {digest_of(&of, i), i, 0};
                bw_write(writer, &saved, sizeof saved);
            }
        }
    }
}

static bool check_version(bw_reader *reader, const kind *of) {
    saved_version saved;
    if (!bw_read(reader, &saved, sizeof saved)) {
        return false;
    }
    if (!bw_index_set_has(&of->registry->versions.taken, saved.version) ||
        digest_of(of, saved.version) != saved.digest) {
        bw_refuse(reader->errors, BW_ERROR_DATA,
                  "snapshot uses a replaced version of %s, which this world does not have",
                  of->noun);
        return false;
    }
    return true;
}

bool bw_retired_check(bw_reader *reader, const bw_world *world) {
    bool good = true;
    for (int k = 0; good && k < KINDS; k++) {
        const kind of = kind_at(world, k);
        uint32_t count = 0;
        good = bw_read(reader, &count, sizeof count);
        for (uint32_t i = 0; good && i < count; i++) {
            good = check_version(reader, &of);
        }
    }
    return good;
}

static void for_each_version(bw_world *world, void (*act)(bw_registry *, uint32_t)) {
    bw_registry *const registries[KINDS] = {&world->types, &world->patterns, &world->emitter_types,
                                            &world->meshes};
    for (int k = 0; k < KINDS; k++) {
        const bw_pool *const all = &registries[k]->versions;
        for (uint32_t i = bw_pool_next(all, 0); i != BW_NONE; i = bw_pool_next(all, i + 1)) {
            act(registries[k], i);
        }
    }
}

void bw_definitions_hold(bw_world *world) {
    for_each_version(world, bw_registry_hold);
}

void bw_definitions_release(bw_world *world) {
    for_each_version(world, bw_registry_release);
}
