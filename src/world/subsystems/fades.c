// The bullets that are fading out, as a subsystem. They are saved, so that a world looks the same
// after a rollback, but are no part of the hash.
#include "world/subsystems/subsystem.h"

/// It is followed by its fades.
typedef struct saved_queue {
    bw_bullet_type_id type;
    uint32_t count;
} saved_queue;

static void save(bw_saver *saver) {
    bw_writer *const writer = &saver->writer;
    const bw_fades *const fades = &saver->world->bullets.fades;
    bw_write_word(writer, fades->fading.count);
    for (uint32_t i = bw_index_set_next(&fades->fading, 0); i != BW_NONE;
         i = bw_index_set_next(&fades->fading, i + 1)) {
        const bw_fade_queue *const queue = &fades->queues[i];
        saved_queue saved = {{i, queue->generation}, 0};
        for (uint32_t item = queue->head; item != BW_NONE; item = fades->next[item]) {
            saved.count++;
        }
        bw_write(writer, &saved, sizeof saved);
        for (uint32_t item = queue->head; item != BW_NONE; item = fades->next[item]) {
            bw_write(writer, &fades->items[item], sizeof(bw_fade));
        }
    }
}

static bool check(bw_checker *checker) {
    bw_reader *const reader = &checker->reader;
    uint32_t queues = 0;
    bool good = bw_read(reader, &queues, sizeof queues);
    for (uint32_t i = 0; good && i < queues; i++) {
        saved_queue saved;
        good = bw_read(reader, &saved, sizeof saved);
        for (uint32_t k = 0; good && k < saved.count; k++) {
            bw_fade fade;
            good = bw_read(reader, &fade, sizeof fade) &&
                   bw_expect(reader,
                             bw_fade_is_sound(&fade, checker->now) &&
                                 fade.id.index < checker->world->env.def.max_bullets,
                             "a fading bullet");
        }
    }
    return good;
}

/// Those of a type that is gone, and those that do not fit, are dropped.
static void load(bw_reader *reader, bw_world *world) {
    bw_fades_clear(&world->bullets.fades);
    for (uint32_t queues = bw_reread_word(reader); queues > 0; queues--) {
        saved_queue saved;
        bw_reread(reader, &saved, sizeof saved);
        for (uint32_t k = 0; k < saved.count; k++) {
            bw_fade fade;
            bw_reread(reader, &fade, sizeof fade);
            bw_fades_add(&world->bullets.fades, saved.type, &fade);
        }
    }
}

static void shift_fades(bw_world *world, bw_vec origin) {
    bw_fades *const fades = &world->bullets.fades;
    for (uint32_t i = bw_index_set_next(&fades->fading, 0); i != BW_NONE;
         i = bw_index_set_next(&fades->fading, i + 1)) {
        for (uint32_t item = fades->queues[i].head; item != BW_NONE; item = fades->next[item]) {
            bw_shift(&fades->items[item].position, origin);
        }
    }
}

static void carve(bw_world *world, bw_arena *arena) {
    bw_fades_carve(&world->bullets.fades, arena, &world->types, world->env.def.max_fading);
}

const bw_subsystem bw_fades_subsystem = {
    .carve = carve, .shift = shift_fades, .save = save, .check = check, .load = load};
