// Edits snapshots and saves as a forger would, and plays on from those that a world accepts.
#include "forgery.h"

#include "validation.h"
#include "world/storage/snapshot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BULLETS = 200, FRAMES_APART = 37, FRAMES_AFTER = 3 };

static void keep_original(const forgery *forger, original *kept, const everything *scene,
                          bw_world *world) {
    kept->scene = *scene;
    kept->size = (forger->of_saves ? bw_world_save : bw_world_snapshot)(world, kept->bytes,
                                                                        sizeof kept->bytes);
}

static bw_load_report report; ///< Of the last load.

static bw_result go_back(const forgery *forger, bw_world *world, const void *bytes, size_t size) {
    return forger->of_saves ? bw_world_load(world, bytes, size, &report)
                            : bw_world_restore(world, bytes, size);
}

forgery *forgery_open(bool of_saves) {
    forgery *const forger = calloc(1, sizeof *forger);
    bw_world_def def = everything_world_def();
    def.max_bullets = BULLETS;
    def.max_attacks = 24;
    def.max_nodes = BULLETS + 20;
    def.max_emitters = def.max_targets = def.max_parts = def.max_beams = 16;
    const size_t size = bw_world_memory_size(&def);
    for (int i = 0; forger != NULL && i < 3; i++) {
        forger->of_saves = of_saves;
        forger->memories[i] = malloc(size);
        forger->worlds[i] = validated(bw_world_init(&def, forger->memories[i], size));
    }
    everything scene;
    bool good = forger != NULL && everything_define(&scene, forger->worlds[1]) &&
                everything_begin(&scene, forger->worlds[0]);
    for (int i = 0; good && i < FORGERY_ORIGINALS; i++) {
        for (int frame = 0; frame < FRAMES_APART; frame++) {
            everything_step(&scene, forger->worlds[0]);
            everything_act(&scene, forger->worlds[0]);
        }
        keep_original(forger, &forger->originals[i], &scene, forger->worlds[0]);
        good = forger->originals[i].size > 0;
    }
    if (!good) {
        forgery_close(forger);
    }
    return good ? forger : NULL;
}

void forgery_close(forgery *forger) {
    for (int i = 0; forger != NULL && i < 3; i++) {
        free(forger->memories[i]);
    }
    free(forger);
}

/// An edit is an operation, three bytes that say where, and a word.
static void edit(unsigned char *bytes, size_t size, const uint8_t *script) {
    // Small counts, the ends of each integer type, and the high words of floats and doubles that
    // are huge, infinite or NaN.
    static const uint32_t edges[] = {
        0,           1,           2,           15,          31,          BULLETS - 1,
        0x00FFFFFFu, 0x0FFFFFFFu, 0x1FFFFFFFu, 0x7FFFFFFFu, 0x80000000u, 0xE0000000u,
        0xFFFFFFFFu, 0x4E6E6B28u, 0x53680000u, 0x61000000u, 0x71000000u, 0xF1000000u,
        0x7F7FFFFFu, 0x7F800000u, 0x41CDCD64u, 0x408F0000u, 0x7FF00000u, 0xBF800000u};
    const size_t places = size - sizeof(uint32_t) + 1;
    // The small sections come first, and get their share of the edits.
    const size_t where = (size_t)script[1] << 16 | (size_t)script[2] << 8 | script[3];
    unsigned char *const at = bytes + where % (places >> (script[0] / 8 % 4));
    uint32_t word = 0;
    uint32_t old = 0;
    memcpy(&word, script + 4, sizeof word);
    memcpy(&old, at, sizeof old);
    switch (script[0] % 8) {
    case 0:
        break;
    case 1:
        word = old ^ 1u << word % 32;
        break;
    case 2:
        word = old + word % 5 - 2;
        break;
    case 3:
        memcpy(&word, bytes + word % places, sizeof word);
        break;
    default:
        word = edges[word % (sizeof edges / sizeof edges[0])];
    }
    memcpy(at, &word, sizeof word);
}

/// Reads a world in each way that a host can.
static void look_at(bw_world *world) {
    static float matrices[BULLETS][16];
    bw_view view = bw_view_default();
    view.interpolation = 0.5f;
    view.oldest_first = true;
    bw_world_write_instances(world, &view, matrices, BULLETS);
    bw_filter all = bw_filter_default();
    all.include_inactive = true;
    bw_bullet_id bullets[BULLETS];
    const size_t count = bw_bullets_find(world, &all, bullets, NULL, BULLETS);
    for (size_t i = 0; i < count; i += 16) {
        bw_bullet_state state;
        bw_bullet_get(world, bullets[i], &state);
    }
    bw_emitter_id emitters[16];
    for (size_t i = bw_emitters_list(world, emitters, 16); i-- > 0;) {
        bw_emitter_state state;
        bw_emitter_get(world, emitters[i], &state);
    }
    bw_beam_id beams[16];
    for (size_t i = bw_beams_list(world, beams, 16); i-- > 0;) {
        bw_beam_state state;
        bw_beam_get(world, beams[i], &state);
    }
}

static uint64_t play_on(everything scene, bw_world *world) {
    for (int frame = 0; frame < FRAMES_AFTER; frame++) {
        everything_step(&scene, world);
        everything_act(&scene, world);
    }
    return bw_world_hash(world);
}

static const char *judge_accepted(const forgery *forger, const original *from) {
    static original again;
    // A forged digest can make a definition seem gone here, and yet be found from the next save.
    const bool may_differ = forger->of_saves && report.removed > 0;
    keep_original(forger, &again, &from->scene, forger->worlds[0]);
    if (go_back(forger, forger->worlds[1], again.bytes, again.size) != BW_OK) {
        return bw_world_last_error(forger->worlds[1])->message;
    }
    look_at(forger->worlds[0]);
    const uint64_t hash = play_on(from->scene, forger->worlds[0]);
    look_at(forger->worlds[0]);
    return play_on(from->scene, forger->worlds[1]) == hash || may_differ
               ? NULL
               : "two worlds drifted apart";
}

const char *forgery_try(forgery *forger, const uint8_t *script, size_t size) {
    static original before;
    static original after;
    bw_world *const world = forger->worlds[0];
    const original *const from = &forger->originals[size > 0 ? script[0] % FORGERY_ORIGINALS : 0];
    unsigned char *const forged = malloc(from->size); // So that a sanitizer sees where it ends.
    if (forged == NULL) {
        return "out of memory";
    }
    memcpy(forged, from->bytes, from->size);
    for (size_t i = 1; i + FORGERY_EDIT_BYTES <= size; i += FORGERY_EDIT_BYTES) {
        edit(forged, from->size, script + i);
    }
    bw_snapshot_seal(BW_SIMD_SCALAR, forger->of_saves ? BW_FOR_SAVE : BW_FOR_SNAPSHOT, forged,
                     from->size);
    if (forger->of_saves && go_back(forger, forger->worlds[2], forged, from->size) == BW_OK) {
        bw_world_step(forger->worlds[2], 0.05);
        look_at(forger->worlds[2]);
    }

    keep_original(forger, &before, &from->scene, world);
    const bw_result result = go_back(forger, world, forged, from->size);
    free(forged);
    if (result == BW_OK) {
        forger->accepted++;
        return judge_accepted(forger, from);
    }
    forger->refused++;
    keep_original(forger, &after, &from->scene, world);
    if (after.size != before.size || memcmp(after.bytes, before.bytes, after.size) != 0) {
        return "a refusal changed the world";
    }
    return result == BW_ERROR_DATA || (forger->of_saves && result == BW_ERROR_CAPACITY)
               ? NULL
               : "a refusal has the wrong code";
}

void forgery_fuzz(bool of_saves, const uint8_t *script, size_t size) {
    static forgery *forger = NULL;
    if (forger == NULL) {
        forger = forgery_open(of_saves);
    }
    const char *const fault = forger != NULL ? forgery_try(forger, script, size) : "no scene";
    if (fault != NULL) {
        (void)fprintf(stderr, "%s\n", fault);
        abort();
    }
}
