// Writes and reads snapshots and saves.
#include "world/storage/snapshot.h"

#include "world/storage/catalog.h"
#include "world/storage/matching.h"
#include "world/storage/references.h"
#include "world/subsystems/subsystem.h"

// "bwsn" and "bwsv", as little-endian words.
#define SNAPSHOT_MAGIC 0x6E737762u
#define SAVE_MAGIC 0x76737762u

static bw_format format_for(bw_simd simd, bw_purpose purpose) {
    return purpose == BW_FOR_SAVE
               ? (bw_format){"a world", SAVE_MAGIC, true, bw_fnv}
               : (bw_format){"a world", SNAPSHOT_MAGIC, false, BW_KERNEL_FOR(simd, bw_checksum)};
}

void bw_snapshot_seal(bw_simd simd, bw_purpose purpose, void *bytes, size_t size) {
    const bw_format format = format_for(simd, purpose);
    bw_envelope_seal(&format, bytes, size);
}

static void save_section(bw_saver *saver, const bw_subsystem *subsystem) {
    if (subsystem->save != NULL) {
        const uint64_t chunk = bw_section_begin(saver, subsystem->name);
        subsystem->save(saver);
        bw_section_end(saver, chunk);
    }
}

uint64_t bw_snapshot_write(const bw_world *world, bw_purpose purpose, unsigned char *bytes) {
    bw_saver saver = bw_saver_for(world, purpose);
    saver.writer = (bw_writer){bytes, sizeof(bw_envelope)};
    if (bytes == NULL) {
        bw_catalog_begin(world);
    }
    for (size_t i = 0; i < bw_subsystem_count; i++) {
        // Measuring the other sections finds the definitions that they name.
        if (bytes != NULL || bw_subsystems[i] != &bw_definitions_subsystem) {
            save_section(&saver, bw_subsystems[i]);
        }
    }
    if (bytes == NULL) {
        bw_catalog_close(world);
        save_section(&saver, &bw_definitions_subsystem);
    } else {
        bw_snapshot_seal(world->env.simd, purpose, bytes, (size_t)saver.writer.used);
    }
    return saver.writer.used;
}

/// Points a save's loader at a section. One that is absent reads as zeros: no items, or blank ones.
static bool find_section(bw_loader *loader, bw_chunks *sections, const char *name) {
    static const unsigned char zeros[64];
    const bool is_there = bw_chunks_find(sections, name, &loader->reader);
    if (!is_there) {
        loader->reader = sections->all;
        loader->reader.at = zeros;
        loader->reader.end = zeros + sizeof zeros;
    }
    return is_there;
}

static bool check_ending(const bw_reader *reader) {
    return bw_expect(reader, bw_left(reader) == 0, "an ending");
}

static bool check_sections(bw_loader loader) {
    const bool is_save = loader.purpose == BW_FOR_SAVE;
    bw_chunks sections;
    bool good = !is_save || bw_chunks_open(&sections, loader.reader);
    for (size_t i = 0; good && i < bw_subsystem_count; i++) {
        const bw_subsystem *const subsystem = bw_subsystems[i];
        if (subsystem->check != NULL) {
            const bool has_end = is_save && find_section(&loader, &sections, subsystem->name);
            good = subsystem->check(&loader) && (!has_end || check_ending(&loader.reader));
        }
    }
    return good && (is_save ? bw_chunks_close(&sections, "a world") : check_ending(&loader.reader));
}

static void load_sections(bw_loader loader) {
    bw_chunks sections;
    const bool is_save = loader.purpose == BW_FOR_SAVE && bw_chunks_open(&sections, loader.reader);
    bw_definitions_hold(loader.world);
    for (size_t i = 0; i < bw_subsystem_count; i++) {
        if (bw_subsystems[i]->load != NULL) {
            if (is_save) {
                (void)find_section(&loader, &sections, bw_subsystems[i]->name);
            }
            bw_subsystems[i]->load(&loader);
        }
    }
    bw_world_resume(loader.world);
}

/// The counts of all that a check adds to a world, to make sense of what it reads.
typedef struct additions {
    uint32_t groups, parameters, parameter_generation;
    uint32_t generations[BW_REGISTRY_COUNT];
} additions;

static additions additions_of(const bw_world *world) {
    additions now = {
        world->groups.count, world->parameters.names.count, world->parameters.last_generation, {0}};
    for (size_t kind = 0; kind < BW_REGISTRY_COUNT; kind++) {
        now.generations[kind] = world->types.peers[kind]->ids.last_generation;
    }
    return now;
}

static void take_back(bw_world *world, const additions *before) {
    world->groups.count = before->groups;
    world->parameters.names.count = before->parameters;
    world->parameters.last_generation = before->parameter_generation;
    for (size_t kind = 0; kind < BW_REGISTRY_COUNT; kind++) {
        bw_world_registry(world, kind)->ids.last_generation = before->generations[kind];
    }
}

bool bw_snapshot_read(bw_world *world, bw_purpose purpose, const void *bytes, size_t size) {
    const bw_format format = format_for(world->env.simd, purpose);
    bw_reader reader;
    if (!bw_envelope_open(&format, &reader, &world->errors, bytes, size)) {
        return false;
    }
    const additions before = additions_of(world);
    world->storage.report = (bw_load_report){.changed = 0};
    world->storage.renumbering = (bw_renumbering){NULL, 0};
    const bool good = check_sections(bw_loader_for(world, purpose, reader));
    if (good) {
        load_sections(bw_loader_for(world, purpose, reader));
    }
    bw_matches_release(world);
    if (!good) {
        take_back(world, &before);
    }
    return good;
}
