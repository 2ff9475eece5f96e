// The definitions, as a subsystem. Its section is the catalog of those that the others use.
#include "world/storage/catalog.h"
#include "world/storage/defs.h"
#include "world/storage/matching.h"
#include "world/subsystems/subsystem.h"

/// A checkpoint has no catalog.
static void save(bw_saver *saver) {
    if (saver->purpose != BW_FOR_CHECKPOINT) {
        const uint64_t blob = bw_blob_begin(&saver->writer);
        bw_catalog_save(saver);
        bw_blob_end(&saver->writer, blob);
    }
}

static bool check(bw_loader *loader) {
    bw_loader catalog = *loader;
    return bw_read_blob(&loader->reader, &catalog.reader) && bw_catalog_match(&catalog) &&
           bw_expect(&catalog.reader, bw_left(&catalog.reader) == 0, "a list of definitions");
}

/// The check has done all that there is to do.
static void load(bw_loader *loader) {
    bw_reader catalog;
    if (loader->purpose != BW_FOR_CHECKPOINT) {
        (void)bw_read_blob(&loader->reader, &catalog);
    }
}

static void carve(bw_world *world, bw_arena *arena) {
    const bw_world_def *const def = &world->env.def;
    const uint32_t capacities[BW_REGISTRY_COUNT] = {def->max_bullet_types, def->max_patterns,
                                                    def->max_emitter_types, def->max_meshes};
    bw_storage *const storage = &world->storage;
    uint32_t total = 0;
    bw_heap_carve(&world->heap, arena, def->max_definition_bytes);
    for (size_t kind = 0; kind < BW_REGISTRY_COUNT; kind++) {
        bw_registry *const registry = bw_world_registry(world, kind);
        bw_registry_carve(registry, arena, &world->heap, &bw_definition_kinds[kind],
                          capacities[kind]);
        for (size_t peer = 0; peer < BW_REGISTRY_COUNT; peer++) {
            registry->peers[peer] = bw_world_registry(world, peer);
        }
        storage->numbers[kind] = bw_arena_take(arena, capacities[kind], sizeof(uint32_t));
        // A save may also list those that have gone, and need no room in the registry.
        const uint32_t listed = 2 * capacities[kind] + 16;
        storage->matches[kind] =
            (bw_matches){bw_arena_take(arena, listed, sizeof(bw_match)), listed, 0, 0};
        total += capacities[kind];
    }
    storage->order = bw_arena_take(arena, total, sizeof(uint64_t));
    storage->spare = bw_arena_take(arena, total, sizeof(uint64_t));
}

const bw_subsystem bw_definitions_subsystem = {.name = "definitions",
                                               .carve = carve,
                                               .save = save,
                                               .check = check,
                                               .load = load,
                                               .is_unhashed = true};
