// The definitions, as a subsystem. A snapshot holds only their digests.
#include "world/subsystems/definitions.h"

#include "base/hash.h"
#include "emitters/emitter_type.h"

#define GROUP_COUNT 32u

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
    const bw_pattern *const pattern = data;
    (void)size;
    // Its padding is zero, since it is filled field by field.
    bw_hash_bytes(hash, data, pattern->palettes);
}

static void digest_emitter_type(bw_hash *hash, const void *data, uint32_t size) {
    const bw_emitter_type *const type = data;
    digest_between(hash, &type->def.phase_count, type->def.reserved);
    digest_between(hash, &type->load, (const char *)data + size);
}

static void digest_mesh(bw_hash *hash, const void *data, uint32_t size) {
    digest_between(hash, bw_mesh_triangles(data), (const char *)data + size);
}

static kind kind_at(const bw_world *world, size_t i) {
    const kind kinds[BW_REGISTRY_COUNT] = {
        {&world->types, digest_type, "a bullet type"},
        {&world->patterns, digest_pattern, "a pattern"},
        {&world->emitter_types, digest_emitter_type, "an emitter type"},
        {&world->meshes, digest_mesh, "a mesh"}};
    return kinds[i];
}

static uint64_t digest_of(const kind *of, uint32_t version) {
    return of->registry->revisions[version].digest;
}

/// A version never changes, so its digest is worked out once.
static void digest_versions(bw_registry *registry, const kind *of) {
    const bw_pool *const all = &registry->versions;
    for (uint32_t i = bw_pool_next(all, 0); i != BW_NONE; i = bw_pool_next(all, i + 1)) {
        bw_revision *const revision = &registry->revisions[i];
        if (revision->digest == 0) {
            bw_hash hash = {0};
            bw_hash_pair(&hash, revision->id.index, revision->id.generation);
            of->digest(&hash, bw_registry_data(registry, i), revision->size);
            revision->digest = hash.state != 0 ? hash.state : 1;
        }
    }
}

uint64_t bw_definitions_digest(bw_world *world) {
    bw_hash hash = {0};
    for (size_t k = 0; k < BW_REGISTRY_COUNT; k++) {
        const kind of = kind_at(world, k);
        digest_versions(bw_world_registry(world, k), &of);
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

/// Lists the versions that have been replaced, each with its digest.
static void save(bw_saver *saver) {
    bw_writer *const writer = &saver->writer;
    const bw_world *const world = saver->world;
    for (size_t k = 0; k < BW_REGISTRY_COUNT; k++) {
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

/// Checks that the world still has each version of such a list.
static bool check(bw_checker *checker) {
    bw_reader *const reader = &checker->reader;
    const bw_world *const world = checker->world;
    bool good = true;
    for (size_t k = 0; good && k < BW_REGISTRY_COUNT; k++) {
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
    for (size_t k = 0; k < BW_REGISTRY_COUNT; k++) {
        const bw_pool *const all = &bw_world_registry(world, k)->versions;
        for (uint32_t i = bw_pool_next(all, 0); i != BW_NONE; i = bw_pool_next(all, i + 1)) {
            act(bw_world_registry(world, k), i);
        }
    }
}

void bw_definitions_hold(bw_world *world) {
    for_each_version(world, bw_registry_hold);
}

void bw_definitions_release(bw_world *world) {
    for_each_version(world, bw_registry_release);
}

static void load(bw_reader *reader, bw_world *world) {
    (void)world;
    for (size_t k = 0; k < BW_REGISTRY_COUNT; k++) {
        const uint32_t count = bw_reread_word(reader);
        reader->at += count * sizeof(saved_version);
    }
}

static void carve(bw_world *world, bw_arena *arena) {
    const bw_world_def *const def = &world->env.def;
    bw_heap *const heap = &world->heap;
    bw_heap_carve(heap, arena, def->max_definition_bytes);
    bw_registry_carve(&world->types, arena, heap, "max_bullet_types", def->max_bullet_types);
    bw_registry_carve(&world->patterns, arena, heap, "max_patterns", def->max_patterns);
    bw_registry_carve(&world->emitter_types, arena, heap, "max_emitter_types",
                      def->max_emitter_types);
    bw_registry_carve(&world->meshes, arena, heap, "max_meshes", def->max_meshes);
    world->groups = (bw_names){bw_arena_take(arena, GROUP_COUNT, sizeof(bw_name)), 0, GROUP_COUNT};
    world->parameters.names =
        (bw_names){bw_arena_take(arena, BW_MAX_PARAMETERS, sizeof(bw_name)), 0, BW_MAX_PARAMETERS};
}

const bw_subsystem bw_definitions_subsystem = {
    .carve = carve, .save = save, .check = check, .load = load};
