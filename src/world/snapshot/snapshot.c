// The entry points of snapshot.h: a header, the retired definitions, and then each section.
#include "base/hash.h"
#include "world/call.h"
#include "world/snapshot/definitions.h"
#include "world/snapshot/header.h"
#include "world/snapshot/sections.h"

#define SEALED_FROM offsetof(bw_snapshot_header, settings)

/// Each may refer to those before it.
static const bw_section *const sections[] = {
    &bw_clock_section, &bw_events_section,  &bw_targets_section, &bw_emitters_section,
    &bw_beams_section, &bw_bullets_section, &bw_attacks_section};

static uint32_t words_for(uint32_t bits) {
    return bits / 32 + 1;
}

void bw_snapshot_scratch_carve(bw_snapshot_scratch *scratch, bw_arena *arena,
                               const bw_world_def *def) {
    const uint32_t most =
        bw_max_u32(bw_max_u32(def->max_attacks, def->max_targets + def->max_parts),
                   bw_max_u32(def->max_emitters, def->max_beams));
    scratch->order = bw_arena_take(arena, def->max_attacks, sizeof(uint64_t));
    scratch->spare = bw_arena_take(arena, def->max_attacks, sizeof(uint64_t));
    scratch->seen = bw_arena_take(arena, words_for(most), sizeof(uint32_t));
    scratch->slots = bw_arena_take(arena, words_for(def->max_bullets), sizeof(uint32_t));
    scratch->leaders = bw_arena_take(arena, words_for(def->max_emitters), sizeof(uint32_t));
}

void bw_unsee(uint32_t *seen, uint32_t count) {
    memset(seen, 0, words_for(count) * sizeof(uint32_t));
}

static uint64_t settings_digest(const bw_world_def *def) {
    bw_hash hash = {0};
    bw_hash_bytes(&hash, def, offsetof(bw_world_def, simd)); // The capacities and the policy.
    bw_hash_vec3(&hash, def->forward);
    bw_hash_vec3(&hash, def->up);
    return hash.state;
}

static uint64_t checksum_of(bw_simd simd, const unsigned char *snapshot, size_t size) {
    return BW_KERNEL_FOR(simd, bw_checksum)(snapshot + SEALED_FROM, size - SEALED_FROM);
}

void bw_snapshot_seal(bw_simd simd, void *snapshot, size_t size) {
    bw_snapshot_header header;
    memcpy(&header, snapshot, sizeof header);
    header.size = size;
    header.checksum = checksum_of(simd, snapshot, size);
    memcpy(snapshot, &header, sizeof header);
}

/// Writes all but the seal to `bytes`, or only measures if that is null.
static uint64_t save(const bw_world *world, unsigned char *bytes) {
    bw_writer writer = {bytes, 0};
    const bw_snapshot_header header = {.magic = BW_SNAPSHOT_MAGIC,
                                       .version = bw_version(),
                                       .settings = settings_digest(&world->def),
                                       .definitions = bw_definitions_digest(world)};
    bw_write(&writer, &header, sizeof header);
    bw_retired_save(&writer, world);
    for (size_t i = 0; i < BW_COUNT_OF(sections); i++) {
        sections[i]->save(&writer, world);
    }
    return writer.used;
}

/// The size of a snapshot, or 0 if that is more than `capacity`.
static size_t measure(bw_world *world, size_t capacity) {
    const uint64_t size = save(world, NULL);
    if (size > capacity) {
        bw_refuse(&world->errors, BW_ERROR_CAPACITY,
                  "capacity is %.0f, but the snapshot needs %.0f bytes", (double)capacity,
                  (double)size);
        return 0;
    }
    return (size_t)size;
}

static bool begin(bw_call *call, bw_world *world, const char *name) {
    return bw_call_begin(call, world, name, BW_CHANGES) &&
           bw_guest_allows(&world->guest, &world->errors, true, "snapshots");
}

size_t bw_world_snapshot_size(bw_world *world) {
    bw_call call;
    const size_t size = begin(&call, world, __func__) ? measure(world, SIZE_MAX) : 0;
    (void)bw_call_end(&call, true);
    return size;
}

size_t bw_world_snapshot(bw_world *world, void *buffer, size_t capacity) {
    bw_call call;
    const bool good =
        begin(&call, world, __func__) && bw_check_array(&world->errors, "buffer", buffer, capacity);
    const size_t size = good ? measure(world, capacity) : 0;
    if (size > 0) {
        (void)save(world, buffer);
        bw_snapshot_seal(world->simd, buffer, size);
    }
    (void)bw_call_end(&call, true);
    return size;
}

static bool check_header(bw_world *world, const unsigned char *snapshot, size_t size) {
    bw_errors *const errors = &world->errors;
    bw_snapshot_header header;
    if (size < sizeof header) {
        bw_refuse(errors, BW_ERROR_DATA, "size is %.0f, which is too short for a snapshot",
                  (double)size);
        return false;
    }
    memcpy(&header, snapshot, sizeof header);
    if (header.magic != BW_SNAPSHOT_MAGIC) {
        bw_refuse(errors, BW_ERROR_DATA, "snapshot does not begin as a snapshot does");
    } else if (header.version != bw_version()) {
        bw_refuse(errors, BW_ERROR_DATA, "snapshot is of version %u of the library, and this is %u",
                  header.version, bw_version());
    } else if (header.size != size) {
        bw_refuse(errors, BW_ERROR_DATA, "size is %.0f, but the snapshot was %.0f bytes long",
                  (double)size, (double)header.size);
    } else if (header.checksum != checksum_of(world->simd, snapshot, size)) {
        bw_refuse(errors, BW_ERROR_DATA, "snapshot is damaged: its checksum is wrong");
    } else if (header.settings != settings_digest(&world->def)) {
        bw_refuse(errors, BW_ERROR_DATA,
                  "snapshot is of a world with other capacities, axes or when_full");
    } else if (header.definitions != bw_definitions_digest(world)) {
        bw_refuse(errors, BW_ERROR_DATA, "snapshot is of a world with other definitions");
    } else {
        return true;
    }
    return false;
}

static bool check_sections(const bw_world *world, bw_reader reader) {
    bw_audit audit = {.reader = reader, .world = world};
    for (size_t i = 0; i < BW_COUNT_OF(sections); i++) {
        if (!sections[i]->check(&audit)) {
            return false;
        }
    }
    return bw_expect(&audit.reader, audit.reader.at == audit.reader.end, "an ending");
}

static bool restore(bw_world *world, const unsigned char *snapshot, size_t size) {
    if (!bw_check_pointer(&world->errors, "snapshot", snapshot) ||
        !check_header(world, snapshot, size)) {
        return false;
    }
    bw_reader reader = {snapshot + sizeof(bw_snapshot_header), snapshot + size, &world->errors};
    if (!bw_retired_check(&reader, world) || !check_sections(world, reader)) {
        return false;
    }
    bw_definitions_hold(world);
    for (size_t i = 0; i < BW_COUNT_OF(sections); i++) {
        sections[i]->load(&reader, world);
    }
    bw_definitions_release(world);
    world->stats = (bw_stats){.moved = 0};
    return true;
}

bw_result bw_world_restore(bw_world *world, const void *snapshot, size_t size) {
    bw_call call;
    const bool good = begin(&call, world, __func__) && restore(world, snapshot, size);
    return bw_call_end(&call, good);
}
