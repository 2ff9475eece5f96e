// The bullets that are fading out, as a subsystem. They are saved, so that a world looks the same
// after a rollback, but are no part of the hash.
#include "world/subsystems/subsystem.h"

/// It is followed by its fades.
typedef struct saved_queue {
    bw_bullet_type_id type;
    uint32_t count;
} saved_queue;

static const bw_member queue_members[] = {
    BW_SAVED(saved_queue, type),
    BW_SAVED(saved_queue, count),
};
static const bw_table queue_table = BW_TABLE("fading bullets", saved_queue, queue_members);

typedef struct saved_fade {
    bw_fade fade;
    bw_fade_look look;
} saved_fade;

#define OF_FADE(member) BW_SAVED(saved_fade, fade.member, .old_name = #member)

static const bw_member fade_members[] = {
    OF_FADE(died),
    OF_FADE(user_data),
    OF_FADE(id),
    OF_FADE(position),
    OF_FADE(velocity),
    BW_SAVED_AS(saved_fade, fade.rotation, BW_HOLDS_FLOATS, .old_name = "rotation"),
    OF_FADE(age),
    OF_FADE(scale),
    OF_FADE(color),
    OF_FADE(drifts),
    BW_SAVED(saved_fade, look.size),
    BW_SAVED(saved_fade, look.stretch),
    BW_SAVED(saved_fade, look.spin),
    BW_SAVED(saved_fade, look.fade_out),
    BW_SAVED(saved_fade, look.facing),
};
static const bw_table fade_table = BW_TABLE("a fading bullet", saved_fade, fade_members);

static void save(bw_saver *saver) {
    const bw_fades *const fades = &saver->world->bullets.fades;
    bw_save_word(saver, fades->fading.count);
    for (uint32_t i = bw_index_set_next(&fades->fading, 0); i != BW_NONE;
         i = bw_index_set_next(&fades->fading, i + 1)) {
        const bw_fade_queue *const queue = &fades->queues[i];
        saved_queue saved = {{i, queue->generation}, 0};
        for (uint32_t item = queue->head; item != BW_NONE; item = fades->next[item]) {
            saved.count++;
        }
        bw_save_item(saver, &queue_table, &saved);
        for (uint32_t item = queue->head; item != BW_NONE; item = fades->next[item]) {
            bw_save_item(saver, &fade_table,
                         &(saved_fade){fades->items[item], *bw_fades_look(fades, i, item)});
        }
    }
}

static bool check(bw_loader *loader) {
    uint32_t queues = 0;
    bool good = bw_read(&loader->reader, &queues, sizeof queues);
    for (uint32_t i = 0; good && i < queues; i++) {
        saved_queue saved;
        good = bw_check_item(loader, &queue_table, &saved);
        for (uint32_t k = 0; good && k < saved.count; k++) {
            saved_fade item;
            good = bw_check_item(loader, &fade_table, &item) &&
                   bw_expect(&loader->reader,
                             bw_fade_is_sound(&item.fade, loader->now) &&
                                 bw_fade_look_is_sound(&item.look),
                             fade_table.noun);
        }
    }
    return good;
}

/// Those of a type that is gone, and those that do not fit, are dropped.
static void load(bw_loader *loader) {
    bw_fades *const fades = &loader->world->bullets.fades;
    bw_fades_clear(fades);
    for (uint32_t queues = bw_reread_word(&loader->reader); queues > 0; queues--) {
        saved_queue saved;
        bw_load_item(loader, &queue_table, &saved);
        for (uint32_t k = 0; k < saved.count; k++) {
            saved_fade item;
            bw_load_item(loader, &fade_table, &item);
            bw_fades_add(fades, saved.type, &item.fade, item.look);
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

const bw_subsystem bw_fades_subsystem = {.name = "fades",
                                         .carve = carve,
                                         .shift = shift_fades,
                                         .save = save,
                                         .check = check,
                                         .load = load,
                                         .is_unhashed = true};
