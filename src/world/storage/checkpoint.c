// Writes checkpoints and rolls back to them.
#include "world/storage/checkpoint.h"

#include "world/storage/catalog.h"
#include "world/storage/matching.h"
#include "world/storage/references.h"
#include "world/subsystems/subsystem.h"

typedef struct header {
    uint64_t world; ///< Its address.
    uint64_t size;
    uint32_t version_counts[BW_REGISTRY_COUNT];
} header;

/// A version that is in flight.
typedef struct held_version {
    bw_handle place, id;
} held_version;

static uint32_t list_versions(bw_writer *writer, const bw_registry *registry) {
    const bw_pool *const all = &registry->versions;
    uint32_t count = 0;
    for (uint32_t i = bw_pool_next(all, 0); i != BW_NONE; i = bw_pool_next(all, i + 1)) {
        if (bw_version_is_in_flight(registry, i)) {
            const held_version held = {bw_pool_id(all, i), bw_registry_id(registry, i)};
            bw_write(writer, &held, sizeof held);
            count++;
        }
    }
    return count;
}

uint64_t bw_checkpoint_write(bw_world *world, unsigned char *bytes) {
    bw_saver saver = bw_saver_for(world, BW_FOR_CHECKPOINT);
    saver.writer = (bw_writer){bytes, sizeof(header)};
    header head = {.world = (uintptr_t)world};
    for (size_t kind = 0; kind < BW_REGISTRY_COUNT; kind++) {
        head.version_counts[kind] = list_versions(&saver.writer, bw_world_registry(world, kind));
    }
    for (size_t i = 0; i < bw_subsystem_count; i++) {
        if (bw_subsystems[i]->copy != NULL) {
            bw_copier copier = {.writer = saver.writer};
            bw_subsystems[i]->copy(&copier, world);
            saver.writer = copier.writer;
        } else if (bw_subsystems[i]->save != NULL) {
            bw_subsystems[i]->save(&saver);
        }
    }
    head.size = saver.writer.used;
    bw_write(&(bw_writer){bytes, 0}, &head, sizeof head);
    return head.size;
}

static bool check_version(bw_reader *reader, const bw_registry *registry) {
    held_version held;
    bw_reread(reader, &held, sizeof held);
    if (bw_pool_has(&registry->versions, held.place.index, held.place.generation)) {
        return true;
    }
    const uint32_t current = bw_registry_current(registry, held.id);
    char what[BW_DESCRIPTION_SIZE];
    bw_describe_definition(what, sizeof what, registry,
                           current != BW_NONE ? bw_registry_name(registry, current) : "", held.id);
    bw_refuse(reader->errors, BW_ERROR_DATA,
              "checkpoint uses a version of %s that has since been freed", what);
    return false;
}

static bool check_header(bw_reader *reader, const bw_world *world) {
    const size_t size = bw_left(reader);
    header head;
    bool good = bw_read(reader, &head, sizeof head);
    if (good && head.world != (uintptr_t)world) {
        bw_refuse(reader->errors, BW_ERROR_DATA, "checkpoint is not one of this world");
        return false;
    }
    if (good && head.size != size) {
        bw_refuse(reader->errors, BW_ERROR_DATA,
                  "size is %.0f, but the checkpoint was %.0f bytes long", (double)size,
                  (double)head.size);
        return false;
    }
    for (size_t kind = 0; good && kind < BW_REGISTRY_COUNT; kind++) {
        for (uint32_t i = 0; good && i < head.version_counts[kind]; i++) {
            good = check_version(reader, world->types.peers[kind]);
        }
    }
    return good;
}

bool bw_checkpoint_read(bw_world *world, const void *bytes, size_t size) {
    if (!bw_check_pointer(&world->errors, "checkpoint", bytes)) {
        return false;
    }
    bw_loader loader = bw_loader_for(
        world, BW_FOR_CHECKPOINT,
        (bw_reader){bytes, (const unsigned char *)bytes + size, &world->errors, "checkpoint"});
    if (!check_header(&loader.reader, world)) {
        return false;
    }
    bw_definitions_hold(world);
    for (size_t i = 0; i < bw_subsystem_count; i++) {
        if (bw_subsystems[i]->copy != NULL) {
            bw_copier copier = {.reader = loader.reader, .start = bytes};
            bw_subsystems[i]->copy(&copier, world);
            loader.reader = copier.reader;
        } else if (bw_subsystems[i]->load != NULL) {
            bw_subsystems[i]->load(&loader);
        }
    }
    bw_world_resume(world);
    return true;
}
