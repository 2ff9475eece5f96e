// Writes and restores snapshots.
#include "world/snapshot.h"
#include "world/subsystems/definitions.h"

/// "bwsn", as a little-endian word.
#define MAGIC 0x6E737762u

static uint64_t settings_digest(const bw_world_def *def) {
    bw_hash hash = {0};
    bw_hash_bytes(&hash, def, offsetof(bw_world_def, simd)); // The capacities and the policy.
    bw_hash_word(&hash, def->max_passages);
    bw_hash_vec3(&hash, def->forward);
    bw_hash_vec3(&hash, def->up);
    return hash.state;
}

static bw_snapshot_header header_of(bw_world *world) {
    return (bw_snapshot_header){settings_digest(&world->env.def), bw_definitions_digest(world)};
}

void bw_snapshot_seal(bw_simd simd, void *snapshot, size_t size) {
    bw_envelope_seal(snapshot, size, MAGIC, BW_KERNEL_FOR(simd, bw_checksum));
}

uint64_t bw_snapshot_write(bw_world *world, unsigned char *bytes) {
    const bw_snapshot_header header = header_of(world);
    bw_saver saver = {{bytes, sizeof(bw_envelope)}, world, &world->snapshot_scratch};
    bw_write(&saver.writer, &header, sizeof header);
    bw_sections_save(&saver);
    if (bytes != NULL) {
        bw_snapshot_seal(world->env.simd, bytes, (size_t)saver.writer.used);
    }
    return saver.writer.used;
}

static bool check_header(bw_reader *reader, bw_snapshot_header own) {
    bw_snapshot_header header;
    if (!bw_read(reader, &header, sizeof header)) {
        return false;
    }
    if (header.settings != own.settings) {
        bw_refuse(reader->errors, BW_ERROR_DATA,
                  "snapshot is of a world with other capacities, axes or when_full");
    } else if (header.definitions != own.definitions) {
        bw_refuse(reader->errors, BW_ERROR_DATA, "snapshot is of a world with other definitions");
    }
    return header.settings == own.settings && header.definitions == own.definitions;
}

bool bw_snapshot_restore(bw_world *world, const void *snapshot, size_t size) {
    bw_reader reader;
    if (!bw_envelope_open(&reader, &world->errors, snapshot, size, MAGIC, "a world",
                          BW_KERNEL_FOR(world->env.simd, bw_checksum)) ||
        !check_header(&reader, header_of(world))) {
        return false;
    }
    bw_checker checker = {.reader = reader, .world = world, .scratch = &world->snapshot_scratch};
    if (!bw_sections_check(&checker)) {
        return false;
    }
    bw_sections_load(&reader, world);
    world->stats = (bw_stats){.moved = 0};
    return true;
}
