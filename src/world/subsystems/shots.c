// What shootable bullets remember of those that have hit them, as a subsystem. Its section has each
// bullet's, the latest first, in the order of their slots. They lie in the pool of passages.
#include "world/subsystems/subsystem.h"

typedef struct shot {
    bw_ticks due;
    uint32_t slot;
    bw_bullet_id shooter;
} shot;

static const bw_member shot_members[] = {
    BW_SAVED(shot, due, .high = (double)BW_NEVER),
    BW_SAVED_AS(shot, slot, BW_HOLDS_SLOT),
    BW_SAVED(shot, shooter),
};
static const bw_table shot_table = BW_TABLE("a shot", shot, shot_members);

/// Counts the shots whose bullets live, and saves them unless `saver` is null.
static uint32_t list_shots(const bw_bullets *bullets, bw_saver *saver) {
    const bw_passages *const passages = &bullets->passages;
    uint32_t count = 0;
    for (uint32_t slot = passages->shots > 0 ? bw_index_set_next(&passages->owners, 0) : BW_NONE;
         slot != BW_NONE; slot = bw_index_set_next(&passages->owners, slot + 1)) {
        for (uint32_t i = passages->heads[slot]; i != BW_NONE; i = passages->items[i].next) {
            const bw_passage *const passage = &passages->items[i];
            const bool is_shot = bw_passage_is_shot(passage, &bullets->rows);
            if (is_shot && saver != NULL) {
                bw_save_item(saver, &shot_table,
                             &(shot){passage->due, slot, bw_passage_shooter(passage)});
            }
            count += is_shot ? 1 : 0;
        }
    }
    return count;
}

static void save(bw_saver *saver) {
    bw_save_word(saver, list_shots(&saver->world->bullets, NULL));
    (void)list_shots(&saver->world->bullets, saver);
}

static bool check(bw_loader *loader) {
    const bw_storage *const storage = &loader->world->storage;
    uint32_t count = 0;
    bool good = bw_read(&loader->reader, &count, sizeof count) &&
                bw_check_room(loader, "max_passages", (uint64_t)count + storage->passages,
                              loader->world->env.def.max_passages);
    for (uint32_t i = 0; good && i < count; i++) {
        shot item;
        good = bw_check_item(loader, &shot_table, &item) &&
               bw_expect(&loader->reader,
                         item.slot < storage->slot_count && bw_bit(storage->slots, item.slot) &&
                             item.shooter.index < storage->slot_count,
                         shot_table.noun);
    }
    return good;
}

static void load(bw_loader *loader) {
    bw_passages *const passages = &loader->world->bullets.passages;
    bw_passage *last = NULL;
    for (uint32_t left = bw_reread_word(&loader->reader); left > 0; left--) {
        shot item = {.due = 0};
        bw_load_item(loader, &shot_table, &item);
        const uint32_t count = passages->count;
        bw_passage *const passage =
            bw_passages_note_shot(passages, item.slot, item.shooter, item.due);
        if (passages->count == count) {
            continue;
        }
        if (last != NULL && last->slot == item.slot) {
            bw_passages_demote(passages, item.slot, last);
        }
        last = passage;
    }
}

const bw_subsystem bw_shots_subsystem = {
    .name = "shots", .save = save, .check = check, .load = load};
