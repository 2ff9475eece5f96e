// What bullets remember of targets, as a subsystem. A snapshot has each bullet's, the latest first.
#include "world/subsystems/subsystem.h"

typedef struct saved_passage {
    bw_ticks due;
    uint32_t slot, piece, generation, flags;
    float margin;
    uint32_t zero;
} saved_passage;

/// Writes every passage, to a hash unless that is null, and else to a snapshot.
static void write_all(const bw_passages *passages, bw_hash *hash, bw_writer *writer) {
    for (uint32_t slot = bw_index_set_next(&passages->owners, 0); slot != BW_NONE;
         slot = bw_index_set_next(&passages->owners, slot + 1)) {
        for (uint32_t i = passages->heads[slot]; i != BW_NONE; i = passages->items[i].next) {
            const bw_passage *const item = &passages->items[i];
            const saved_passage saved = {
                item->due, slot, item->piece, item->generation, item->flags, item->margin, 0};
            if (hash != NULL) {
                bw_hash_bytes(hash, &saved, sizeof saved);
            } else {
                bw_write(writer, &saved, sizeof saved);
            }
        }
    }
}

static void hash_passages(bw_hash *hash, const bw_world *world) {
    write_all(&world->bullets.passages, hash, NULL);
}

static void save(bw_saver *saver) {
    bw_write_word(&saver->writer, saver->world->bullets.passages.count);
    write_all(&saver->world->bullets.passages, NULL, &saver->writer);
}

static saved_passage read_at(const unsigned char *records, size_t index) {
    saved_passage saved;
    memcpy(&saved, records + index * sizeof saved, sizeof saved);
    return saved;
}

static bool check(bw_checker *checker) {
    bw_reader *const reader = &checker->reader;
    const bw_world_def *const def = &checker->world->env.def;
    const uint32_t pieces = def->max_targets + def->max_parts;
    uint32_t *const seen = checker->scratch->seen; // The pieces of one bullet.
    uint32_t count = 0;
    bool good = bw_read(reader, &count, sizeof count) &&
                bw_expect(reader, count <= def->max_passages, "a count of passages");
    const unsigned char *const records = reader->at;
    bw_unsee(seen, pieces);
    for (uint32_t i = 0, first = 0; good && i < count; i++) {
        saved_passage saved;
        if (!bw_read(reader, &saved, sizeof saved)) {
            return false;
        }
        for (; read_at(records, first).slot < saved.slot; first++) {
            bw_bit_clear(seen, read_at(records, first).piece);
        }
        good = saved.slot == read_at(records, first).slot && saved.slot < def->max_bullets &&
               bw_bit(checker->scratch->slots, saved.slot) && bw_see(seen, pieces, saved.piece) &&
               saved.generation != 0 && saved.zero == 0 &&
               bw_is_between((double)saved.margin, 0.0, BW_MAX_MAGNITUDE) &&
               bw_ticks_between(saved.due, 0, BW_NEVER);
        good = bw_expect(reader, good, "a passage");
    }
    return good;
}

static void load(bw_reader *reader, bw_world *world) {
    bw_passages *const passages = &world->bullets.passages;
    while (passages->count > 0) {
        bw_passages_forget(passages, bw_index_set_next(&passages->owners, 0));
    }
    const uint32_t count = bw_reread_word(reader);
    for (uint32_t i = count; i-- > 0;) {
        const saved_passage saved = read_at(reader->at, i);
        bw_passage *const passage = bw_passages_add(passages, saved.slot, saved.piece);
        passage->due = saved.due;
        passage->generation = saved.generation;
        passage->flags = saved.flags;
        passage->margin = saved.margin;
    }
    reader->at += count * sizeof(saved_passage);
}

static void carve(bw_world *world, bw_arena *arena) {
    const bw_world_def *const def = &world->env.def;
    bw_passages_carve(&world->bullets.passages, arena, def->max_passages, def->max_bullets);
}

static const char *validate(const bw_world *world) {
    return bw_passages_validate(&world->bullets.passages, &world->bullets.rows.ring.taken);
}

const bw_subsystem bw_passages_subsystem = {.carve = carve,
                                            .hash = hash_passages,
                                            .validate = validate,
                                            .save = save,
                                            .check = check,
                                            .load = load};
