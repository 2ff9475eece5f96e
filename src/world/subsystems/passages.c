// What bullets remember of targets, as a subsystem. Its section has each bullet's, the latest
// first, in the order of their slots.
#include "world/subsystems/subsystem.h"

static const bw_member passage_members[] = {
    BW_SAVED(bw_passage, due, .high = (double)BW_NEVER),
    BW_SAVED_AS(bw_passage, slot, BW_HOLDS_SLOT),
    BW_SAVED_AS(bw_passage, piece, BW_HOLDS_PIECE),
    BW_SAVED(bw_passage, generation, .low = 1, .high = UINT32_MAX),
    BW_SAVED(bw_passage, flags, .high = BW_PASSAGE_SHOT - 1),
    BW_SAVED(bw_passage, margin, .high = BW_MAX_MAGNITUDE),
};
static const bw_table passage_table = BW_TABLE("a passage", bw_passage, passage_members);

static void save(bw_saver *saver) {
    const bw_passages *const passages = &saver->world->bullets.passages;
    bw_save_word(saver, passages->count - passages->shots);
    for (uint32_t slot = bw_index_set_next(&passages->owners, 0); slot != BW_NONE;
         slot = bw_index_set_next(&passages->owners, slot + 1)) {
        for (uint32_t i = passages->heads[slot]; i != BW_NONE; i = passages->items[i].next) {
            if (passages->items[i].flags != BW_PASSAGE_SHOT) {
                bw_save_item(saver, &passage_table, &passages->items[i]);
            }
        }
    }
}

/// Whether a passage names a piece that this world has no room for, and that has therefore gone.
static bool is_beyond(const bw_world *world, const bw_passage *passage) {
    return passage->piece >= world->targets.moving.capacity;
}

/// Makes the pieces of the passages from `first` up to `end` unseen.
static void unsee_pieces(bw_loader first, const unsigned char *end) {
    while (first.reader.at < end) {
        bw_passage passage;
        bw_load_item(&first, &passage_table, &passage);
        if (!is_beyond(first.world, &passage)) {
            bw_bit_clear(first.world->storage.seen, passage.piece);
        }
    }
}

static bool check(bw_loader *loader) {
    const bw_world *const world = loader->world;
    const bw_storage *const storage = &world->storage;
    const uint32_t pieces = world->targets.moving.capacity;
    uint32_t count = 0;
    bool good = bw_read(&loader->reader, &count, sizeof count) &&
                bw_check_room(loader, "max_passages", count, world->env.def.max_passages);
    loader->world->storage.passages = count;
    bw_unsee(storage->seen, pieces); // It holds the pieces of one bullet...
    bw_loader first = *loader;       // ...whose passages begin here.
    for (uint32_t i = 0, slot = 0; good && i < count; i++) {
        const unsigned char *const start = loader->reader.at;
        bw_passage passage;
        if (!bw_check_item(loader, &passage_table, &passage)) {
            return false;
        }
        if (passage.slot > slot) {
            unsee_pieces(first, start);
            first.reader.at = start;
            slot = passage.slot;
        }
        good = passage.slot == slot && slot < storage->slot_count && bw_bit(storage->slots, slot) &&
               (is_beyond(world, &passage) || bw_see(storage->seen, pieces, passage.piece));
        good = bw_expect(&loader->reader, good, passage_table.noun);
    }
    return good;
}

static void load(bw_loader *loader) {
    bw_passages *const passages = &loader->world->bullets.passages;
    bw_passages_clear(passages);
    bw_passage *last = NULL;
    for (uint32_t left = bw_reread_word(&loader->reader); left > 0; left--) {
        bw_passage saved = {.next = BW_NONE};
        bw_load_item(loader, &passage_table, &saved);
        if (is_beyond(loader->world, &saved)) {
            continue;
        }
        bw_passage *const passage = bw_passages_add(passages, saved.slot, saved.piece);
        if (passage->next != BW_NONE && last != NULL) {
            bw_passages_demote(passages, saved.slot, last);
        }
        saved.chain = passage->chain;
        *passage = saved;
        last = passage;
    }
}

static void carve(bw_world *world, bw_arena *arena) {
    const bw_world_def *const def = &world->env.def;
    bw_passages_carve(&world->bullets.passages, arena, def->max_passages, def->max_bullets);
}

static const char *validate(const bw_world *world) {
    return bw_passages_validate(&world->bullets.passages, &world->bullets.rows.ring.taken);
}

const bw_subsystem bw_passages_subsystem = {.name = "passages",
                                            .carve = carve,
                                            .validate = validate,
                                            .save = save,
                                            .check = check,
                                            .load = load};
